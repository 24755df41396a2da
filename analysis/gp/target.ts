// The posterior of an exact process's parameters, with the function integrated out, as a target for the sampler.
import { isSd } from "../../compiler/gp/covariance.ts";
import { compileGpPosterior } from "../../compiler/gp/posterior.ts";
import type { Total } from "../../compiler/model/model.ts";
import { dot } from "../../core/linear-algebra.ts";
import type { CpuModule, CpuProgram } from "../../runtime/backends/cpu.ts";
import { CpuTarget } from "../../runtime/backends/cpu-target.ts";
import type { Board } from "../../runtime/backends/team.ts";
import type { Draws } from "../fit.ts";
import { drawsByName } from "../named-draws.ts";
import type { GpProblem } from "./fit.ts";
import { Marginal } from "./marginal.ts";
import { ordinaryFit, typicalVariances } from "./space.ts";

interface GpModule extends CpuModule {
  readonly problem: GpProblem;
}

/** The target of any compiled posterior, for one thread. */
export function targetOf(compiled: CpuModule & Partial<GpModule>, thread: number, board?: Board): CpuTarget {
  const { problem } = compiled;
  return problem ? new GpTarget({ ...compiled, problem }, thread) : new CpuTarget(compiled, thread, board);
}

/** The Monte Carlo error of a prediction is then under a tenth of its latent SD. */
const SETTINGS_KEPT = 128;

class GpTarget extends CpuTarget {
  private readonly marginal: Marginal;
  private readonly args: CpuProgram;
  private readonly slopes: Float64Array;
  private readonly variances: Float64Array;
  private readonly coefficients: Float64Array;

  constructor(compiled: GpModule, thread: number) {
    super(compiled, thread);
    const { length } = compiled.problem.covariance.parameters;
    this.marginal = new Marginal(compiled.problem);
    this.args = this.kernels.program("arguments");
    this.slopes = this.kernels.vector("slopes");
    this.variances = this.args.result.subarray(0, length);
    this.coefficients = this.args.result.subarray(length);
  }

  override evaluate(): number {
    this.args.run();
    const isUsable = this.args.result.every(Number.isFinite);
    const logLikelihood = isUsable ? this.marginal.evaluate(this.variances, this.coefficients) : Number.NaN;
    this.slopes.set(this.marginal.gradient);
    return logLikelihood + super.evaluate();
  }
}

export function compilePosteriorOf(
  problem: GpProblem,
  totals: readonly Total[],
): ReturnType<typeof compileGpPosterior> {
  const { covariance, rows } = problem;
  const typical = typicalVariances(problem);
  const { coefficients, free } = ordinaryFit(problem);
  const noise = typical[typical.length - 1];
  return compileGpPosterior(covariance, totals, [
    ...covariance.parameters.map((parameter, at) => {
      const start = isSd(parameter) ? Math.sqrt(typical[at]) : typical[at];
      return { start, scale: start };
    }),
    ...rows.design.map(({ values }, at) => ({
      start: coefficients[free.indexOf(at)] ?? 0,
      scale: Math.sqrt((noise * rows.count) / (dot(values, values) || rows.count)),
    })),
  ]);
}

/** Draws spread evenly over all chains, with the intercept moved back to the columns' centres. */
export function settingsFrom({ covariance }: GpProblem, draws: Draws): Float64Array[] {
  const { parameters, coefficients, hasIntercept } = covariance;
  const columns = [...parameters, ...coefficients].map(({ name }) => drawsByName(draws)(name));
  const total = draws.chains * draws.perChain;
  const count = Math.min(SETTINGS_KEPT, total);
  return Array.from({ length: count }, (_, at) => {
    const setting = Float64Array.from(columns, (column) => column[Math.floor((at * total) / count)]);
    for (let slope = 1; hasIntercept && slope < coefficients.length; slope++) {
      setting[parameters.length] += coefficients[slope].centre * setting[parameters.length + slope];
    }
    return setting;
  });
}
