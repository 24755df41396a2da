// From a model's `errors`, or the default, to a covariance with its small-sample factor and degrees of freedom.
import type { Grouping, Model } from "../../../compiler/model/model.ts";
import { scale, solveLowerVector, solveTransposed } from "../../../core/linear-algebra.ts";
import type { ErrorsSpec } from "../../../grammar/sections/errors.ts";
import { levelsInUse } from "../absorb/terms.ts";
import type { Design } from "../design.ts";
import type { ErrorChoices } from "../fit.ts";
import { crossProducts } from "../row-loops.ts";
import { gradientOf, rowsUsed, type Solution } from "../solution.ts";
import { clusterMeat, partitionOf, unnestedRank } from "./clusters.ts";
import { conleySums } from "./conley.ts";
import { Covariance, scoreColumns, VANISHING_SHARE } from "./covariance.ts";
import type { Places } from "./neighbours.ts";

const MOST_PROFILES = 6;

export interface Errors {
  readonly choices: ErrorChoices;
  readonly covariance: Covariance;
}

/** The groupings that `errors` names, or else the panel's units. */
export function clustersOf({ clusters, panel }: Model): readonly Grouping[] {
  return clusters ?? (panel ? [{ name: panel.unitName, levels: panel.units, index: panel.unit }] : []);
}

export function errorsOf(design: Design, solution: Solution, asked: ErrorsSpec | undefined): Errors {
  const { model, terms } = design;
  const n = rowsUsed(design, solution);
  const df = solution.leastSquares ? n - solution.rank : Infinity;
  const robustFactor = n / Math.max(1, n - solution.rank);
  const scaled = (matrix: Float64Array[], factor: number) => matrix.map((row) => scale(row, factor));
  const robustMeat = () => scaled(crossProducts(scoreColumns(solution)), robustFactor);
  const sandwich = (meat: Float64Array[], choices: ErrorChoices): Errors => {
    const covariance = new Covariance(solution, { meat, robustMeat });
    return { choices: { ...choices, repairs: covariance.repairs }, covariance };
  };

  if (asked?.type === "conley") {
    const { meat, choices } = conley(design, solution, asked);
    return sandwich(meat, { ...choices, df, factor: 1 });
  }
  if (asked ? asked.type === "iid" : !model.panel) {
    return { choices: { type: "iid", df, factor: 1 }, covariance: new Covariance(solution) };
  }
  if (asked?.type === "robust") {
    return sandwich(robustMeat(), { type: "robust", df, factor: robustFactor });
  }

  const groupings = clustersOf(model);
  const partitions = groupings.map(partitionOf);
  const by = groupings.map((own) => ({
    name: own.name,
    count: levelsInUse(partitionOf(own), solution.limits?.isUsed),
  }));
  const fewest = Math.max(2, Math.min(...by.map(({ count }) => count)));
  const countsNested = asked?.type === "cluster" && asked.countsNested;
  const { rank, nested } = unnestedRank(solution, countsNested ? [] : terms, partitions);
  const factor = (fewest / (fewest - 1)) * ((n - 1) / Math.max(1, n - rank));
  const meat = scaled(clusterMeat(solution, partitions), factor);
  return sandwich(meat, { type: "cluster", by, rank, nested, df: fewest - 1, factor });
}

function conley({ model, names }: Design, solution: Solution, asked: Extract<ErrorsSpec, { type: "conley" }>) {
  const { type, km, lags, spaceKernel, timeKernel } = asked;
  const { factor, unbounded } = solution;
  const lost = new Set(unbounded.flatMap(({ column, on }) => [column, ...on].map(({ parameter }) => names[parameter])));
  const shown = model.predictors
    .flatMap(({ slopes }) => slopes)
    .map(({ coefficient: { name } }) => ({ name, gradient: gradientOf(solution, [names.indexOf(name)]) }))
    .filter(({ name, gradient }) => !lost.has(name) && gradient.some((part) => part !== 0))
    .slice(0, MOST_PROFILES);
  const combinations = shown.map(({ gradient }) => solveTransposed(factor, solveLowerVector(factor, gradient)));
  const sums = conleySums(scoreColumns(solution), model.panel as Places, asked, combinations);
  const errors = sums.variances.map((variances, at) => ({
    name: shown[at].name,
    se: variances.map((variance) =>
      variance > VANISHING_SHARE * Math.abs(variances[0]) ? Math.sqrt(variance) : Number.NaN,
    ),
  }));
  const profile = { km: sums.km, errors };
  return { meat: sums.meat, choices: { type, km, lags, spaceKernel, timeKernel, pairs: sums.pairs, profile } };
}
