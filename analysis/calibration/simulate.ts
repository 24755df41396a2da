// One run of a calibration: a table simulated from known parameters, and the ranks of these among a fit's draws.
import { compilePointwise } from "../../compiler/density/pointwise.ts";
import { type Distribution, distributionOf } from "../../compiler/families/distribution.ts";
import type { Model } from "../../compiler/model/model.ts";
import type { Random } from "../../core/random.ts";
import { compileForCpu } from "../../runtime/backends/cpu.ts";
import type { Draws } from "../fit.ts";
import { drawsByName } from "../named-draws.ts";
import { RowEvaluator } from "../row-evaluator.ts";

/** The truth is ranked among this many draws, far enough apart to be nearly independent. */
export const RANKED_DRAWS = 99;
export const LOG_LIKELIHOOD = "log likelihood";

export type Truth = (name: string) => number;

/**
 * A flagged row's value serves as its limit, and the row stays flagged only if the new value lies beyond that. The limits
 * do not depend on the new values, so the censoring is ignorable, as the likelihood assumes.
 */
function staysCensored(value: number, row: number, { response, data }: Model): boolean {
  const [flag, limit] = [data.get("cens")?.values[row], response.values[row]];
  if (flag === -1) return value <= limit;
  return value > limit && (flag === 1 || (flag === 2 && value <= (data.get("y2")?.values[row] as number)));
}

export class Simulator {
  private readonly model: Model;
  private readonly distribution: Distribution;
  private readonly parameters: RowEvaluator;
  private readonly likelihood: RowEvaluator;
  /** What `likelihood` reads, into which each run's response and flags are copied. */
  private readonly current: Model;

  constructor(model: Model) {
    this.model = model;
    this.distribution = distributionOf(model);
    this.current = this.copy();
    const evaluator = (count: number, wanted: "parameters" | "logLikelihood"): RowEvaluator => {
      const { kernels, inputs } = compilePointwise(this.current, count, wanted);
      return new RowEvaluator({ compiled: compileForCpu(kernels, 1), inputs }, () => new Float64Array(count));
    };
    this.parameters = evaluator(1, "parameters");
    this.likelihood = evaluator(1 + RANKED_DRAWS, "logLikelihood");
  }

  private copy(): Model {
    const { response, data } = this.model;
    return {
      ...this.model,
      response: { ...response, values: response.values.slice() },
      data: new Map([...data].map(([name, column]) => [name, { ...column, values: column.values.slice() }])),
    };
  }

  /** Nothing, if a response overflows or is rounded out of the support. Choosing runs by their data keeps ranks uniform. */
  simulate(truth: Truth, random: Random): Model | undefined {
    const { model, distribution, parameters } = this;
    parameters.load((name) => Float64Array.of(truth(name)));
    const simulated = this.copy();
    const columns = [...simulated.data.values()];
    const flags = distribution.hidesValues ? simulated.data.get("cens")?.values : undefined;
    const valuesAt = (row: number): number[] => [...parameters.at(row), ...columns.map(({ values }) => values[row])];
    for (let row = 0; row < model.rows.count; row++) {
      const value = distribution.draw(random, valuesAt(row));
      if (flags && staysCensored(value, row, model)) continue;
      if (flags) flags[row] = 0;
      simulated.response.values[row] = value;
      if (!Number.isFinite(distribution.logDensity(value, valuesAt(row)))) return undefined;
    }
    return simulated;
  }

  /** The log likelihood shows faults that no one parameter does, such as ignoring the data (Modrák et al. 2023). */
  ranks(quantities: readonly string[], simulated: Model, truth: Truth, draws: Draws): number[] {
    const { current, likelihood } = this;
    const allOf = drawsByName(draws);
    const truthThenDraws = (name: string): Float64Array => {
      const all = allOf(name);
      return new Float64Array(1 + RANKED_DRAWS).map((_, at) =>
        at === 0 ? truth(name) : all[Math.floor(((at - 0.5) * all.length) / RANKED_DRAWS)],
      );
    };
    current.response.values.set(simulated.response.values);
    for (const [name, { values }] of simulated.data) current.data.get(name)?.values.set(values);
    likelihood.load(truthThenDraws);
    const total = new Float64Array(1 + RANKED_DRAWS);
    for (let row = 0; row < current.rows.count; row++) {
      const terms = likelihood.at(row);
      for (let at = 0; at < total.length; at++) total[at] += terms[at];
    }
    return quantities.map((name) => {
      const values = name === LOG_LIKELIHOOD ? total : truthThenDraws(name);
      return values.filter((value) => value < values[0]).length;
    });
  }
}

/** Every parameter that varies, but of each set of levels or spline weights only the first and the last. */
export function rankedQuantities({ predictors }: Model, prior: Draws): string[] {
  const sets = predictors.flatMap(({ blocks, bases }) => [
    ...blocks.flatMap(({ effects }) => effects.map(({ levelNames }) => levelNames)),
    ...bases.map(({ columns }) => columns.map(({ name }) => name)),
  ]);
  const [inSets, ends] = [new Set(sets.flat()), new Set(sets.flatMap((names) => [names[0], names[names.length - 1]]))];
  const drawsOf = drawsByName(prior);
  const varies = (name: string): boolean => drawsOf(name).some((value, _, all) => value !== all[0]);
  return [...[...prior.names.filter((name) => !inSets.has(name)), ...ends].filter(varies), LOG_LIKELIHOOD];
}
