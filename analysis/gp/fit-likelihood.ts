// Fits an exact process under `method: ml`: the search, the estimates by name, and the verdict.
import { covarianceOf, isSd, reportedMixes } from "../../compiler/gp/covariance.ts";
import { rowsOf } from "../../compiler/gp/rows.ts";
import type { Model, Total } from "../../compiler/model/model.ts";
import { withCommas } from "../../core/digits.ts";
import { dot } from "../../core/linear-algebra.ts";
import { refuse } from "../../core/problem.ts";
import type { ModelSpec } from "../../grammar/spec.ts";
import type { Check, Estimate } from "../fit.ts";
import { verdictOf } from "../verdict.ts";
import type { Optimum } from "./climber.ts";
import type { GpFit, GpProblem, SearchRecord } from "./fit.ts";
import { type ClimbAll, search } from "./search.ts";
import { ordinaryFit, type SearchSpace, spaceOf } from "./space.ts";

export const NORMAL_95 = 1.959963984540054;
/** In nats: the gain still promised at which a climb has not converged, and the gap within which optima are the same. */
const [LARGEST_PROMISE, SAME_OPTIMUM] = [0.01, 0.2];
/** With fewer rows than this for each hyperparameter, their best values partly fit the noise. */
const FEWEST_ROWS_EACH = 5;
const FEW_ROWS = "Rows";

export const problemOf = (model: Model): GpProblem => ({
  covariance: covarianceOf(model),
  rows: rowsOf(model),
  response: model.response.values,
});

export async function fitByLikelihood(
  entry: ModelSpec,
  model: Model,
  seed: number,
  climbAll: ClimbAll,
): Promise<GpFit> {
  const started = performance.now();
  const problem = problemOf(model);
  const { span } = entry.formula;
  const { collinear, free } = ordinaryFit(problem);
  if (collinear !== undefined) {
    const { name } = problem.covariance.coefficients[free[collinear]];
    refuse(span, `${name} cannot be estimated, because the terms before it explain its column.`, "Remove that term.");
  }
  if (free.length >= model.rows.count) {
    refuse(
      span,
      "The terms beside gp() have a coefficient for every row.",
      "Remove some, or make them inputs of gp().",
    );
  }
  const space = spaceOf(problem);
  const { best, record } =
    (await search(problem, space, { ...entry.search, seed }, climbAll)) ??
    refuse(
      span,
      "The covariance of the rows is too nearly singular to compute with: the noise is tiny beside the kernel.",
      "Raise sigma or leave it free. With the kernel dot, which has no amplitude, rescale the response or use linear.",
    );
  const { parameters } = problem.covariance;
  const values = best.variances.map((value, at) => (isSd(parameters[at]) ? Math.sqrt(value) : value));
  return {
    kind: "gp",
    model,
    problem,
    settings: [Float64Array.of(...values, ...best.coefficients)],
    summaries: new Map([
      ...coefficientEstimates(problem, model.predictors[0].totals, best),
      ...parameters.map(({ name }, at) => [name, estimateOf(values[at], Number.NaN)] as const),
    ]),
    verdict: verdictOf(checksOf(space, best, record, model.rows.count)),
    logMarginalLikelihood: best.height,
    search: record,
    seconds: (performance.now() - started) / 1000,
  };
}

const estimateOf = (estimate: number, se: number): Estimate => ({
  estimate,
  se,
  lower: estimate - NORMAL_95 * se,
  upper: estimate + NORMAL_95 * se,
});

function coefficientEstimates(
  { covariance }: GpProblem,
  totals: readonly Total[],
  best: Optimum,
): (readonly [string, Estimate])[] {
  return [...reportedMixes(covariance, totals)].map(([name, mix]) => {
    const se = Math.hypot(...best.errorAxes.map((axis) => dot(mix, axis)));
    return [name, estimateOf(dot(mix, best.coefficients), se || Number.NaN)];
  });
}

function checksOf({ axes }: SearchSpace, best: Optimum, record: SearchRecord | undefined, rows: number): Check[] {
  if (!record) return [{ name: "Optimiser", severity: "pass", finding: "Every hyperparameter is held constant." }];
  const noise = axes.find(({ least }) => least > 0);
  const isNoiseless = noise !== undefined && best.variances[noise.position] < 100 * noise.least;
  const checks = [
    isNoiseless ? NOISELESS : convergenceOf(best),
    ...(record.optima.length > 1 ? [agreementOf(record)] : []),
  ];
  if (rows < FEWEST_ROWS_EACH * axes.length) {
    checks.push({
      name: FEW_ROWS,
      severity: "warning",
      finding: `${withCommas(axes.length)} hyperparameters were tuned on only ${withCommas(rows)} rows, so the fit may follow noise and its intervals be too narrow.`,
      advice: "Judge it on held-out rows with `validate`, or use `method: hmc`, whose priors shrink idle inputs.",
    });
  }
  return checks;
}

/** Rounding then limits how well the top can be found, so this stands in for the check of convergence. */
const NOISELESS: Check = {
  name: "Noise",
  severity: "warning",
  finding: "sigma fell to about its lower limit, so the process passes through every row and claims no noise.",
  advice: "Unless the response is exact, remove repeated rows, use fewer inputs, or use `method: hmc`.",
};

/** The findings that whoever reads a prediction's interval has to know, without the report at hand. */
export const intervalCautions = ({ verdict }: Pick<GpFit, "verdict">): string[] =>
  verdict.checks.filter(({ name }) => name === FEW_ROWS || name === NOISELESS.name).map(({ finding }) => finding);

function convergenceOf({ promise }: Optimum): Check {
  const name = "Optimiser";
  if (promise < LARGEST_PROMISE) return { name, severity: "pass", finding: "The best start converged to a maximum." };
  return {
    name,
    severity: "failure",
    finding: `The optimiser stopped where the log marginal likelihood could still rise by about ${promise.toPrecision(2)}.`,
    advice: "Simplify the kernel, hold sigma at a larger constant, or use `method: hmc`.",
  };
}

function agreementOf({ optima }: SearchRecord): Check {
  const name = "Search";
  const reached = optima.filter((height) => height > optima[0] - SAME_OPTIMUM).length;
  const finding = `${reached} of ${optima.length} starts reached the best optimum`;
  if (reached > 1) return { name, severity: "pass", finding: `${finding}.` };
  return {
    name,
    severity: "warning",
    finding: `Only ${finding}, and the next is lower by ${(optima[0] - optima[1]).toPrecision(2)}. Another seed may find a higher one, with other relevances.`,
    advice: `Search longer with \`search: {starts: ${Math.min(1000, 4 * optima.length)}}\`, or average over the optima with \`method: hmc\`.`,
  };
}
