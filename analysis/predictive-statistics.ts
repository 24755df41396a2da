// Compares statistics of the observed response with the same statistics of responses simulated from the fit.
import { isDiscrete } from "../compiler/families/support.ts";
import type { Model } from "../compiler/model/model.ts";
import type { Support } from "../grammar/spec.ts";
import type { UserStatistic } from "./checks/user-statistics.ts";
import type { Replicates } from "./fit.ts";
import { type Interval, intervalOf } from "./interval.ts";
import { meanOf, squaresAbout } from "./moments.ts";

export { isDiscrete };

export const STATISTIC_NAMES = ["zeros", "mean", "sd", "minimum", "maximum"] as const;
export type StatisticName = (typeof STATISTIC_NAMES)[number];

export interface PredictiveStatistic {
  /** One of ours, unless it has a user's `expression`. */
  readonly name: string;
  readonly expression?: string;
  readonly observed: number;
  /** In each simulation that gives it a value. */
  readonly values: Float64Array;
  readonly simulated: Interval;
  /** The share of simulations above the observed value, with ties counted as half. */
  readonly shareAbove: number;
  /** Where the simulations lie, when their 95% range misses the observed value. */
  readonly miss?: "high" | "low";
}

/** Rounding alone can make this share of a continuous response exactly 0. */
const CHANCE_SHARE_OF_ZEROS = 0.01;

/** The observed response on the rows that were simulated. */
export function observedResponse(model: Model, { rows }: Pick<Replicates, "rows">): Float64Array {
  return new Float64Array(rows.length).map((_, i) => model.response.values[rows[i]]);
}

/** A continuous draw is never exactly 0, so where the data are whole numbers, simulations are rounded to the nearest. */
export const needsRounding = (observed: Float64Array, support: Support): boolean =>
  !isDiscrete(support) && observed.every(Number.isInteger);

export function predictiveStatistics(
  observed: Float64Array,
  simulated: readonly Float64Array[],
  support: Support,
  ofUser: readonly UserStatistic[] = [],
): PredictiveStatistic[] {
  const scratch = needsRounding(observed, support) ? new Float64Array(observed.length) : undefined;
  const measure = (response: Float64Array) => ({
    ours: statisticsOf(response),
    theirs: ofUser.map((statistic) => statistic.of(response)),
  });
  const actual = measure(observed);
  const replicated = simulated.map((response) => measure(scratch ? roundInto(scratch, response) : response));
  const ours = informativeStatistics(support, actual.ours.zeros > CHANCE_SHARE_OF_ZEROS).map((name) => {
    // Only simulations that overflowed give NaN, which must not count as a match.
    const values = Float64Array.from(replicated, ({ ours }) => (Number.isNaN(ours[name]) ? Infinity : ours[name]));
    return { name, ...compare(actual.ours[name], values) };
  });
  const theirs = ofUser.map(({ name, expression }, at) => {
    const values = Float64Array.from(replicated, ({ theirs }) => theirs[at]).filter((value) => !Number.isNaN(value));
    return { name, expression, ...compare(actual.theirs[at], values) };
  });
  return [...ours, ...theirs];
}

function compare(observed: number, values: Float64Array): Omit<PredictiveStatistic, "name"> {
  const simulated = values.length > 0 ? intervalOf(values) : { mean: Number.NaN, lower: Number.NaN, upper: Number.NaN };
  const above = values.reduce((sum, other) => sum + (other === observed ? 0.5 : Number(other > observed)), 0);
  const miss = observed > simulated.upper ? "low" : observed < simulated.lower ? "high" : undefined;
  return { observed, values, simulated, shareAbove: above / values.length, miss };
}

function roundInto(rounded: Float64Array, values: Float64Array): Float64Array {
  for (let row = 0; row < values.length; row++) rounded[row] = Math.floor(values[row] + 0.5);
  return rounded;
}

function informativeStatistics(support: Support, hasZeros: boolean): StatisticName[] {
  // The share of zeros fixes a binary response's SD and maximum.
  if (support === "binary") return ["zeros", "mean"];
  if (support === "ordinal") return ["mean", "sd"];
  if (support === "count") return ["zeros", "mean", "sd", "maximum"];
  return [...(hasZeros ? (["zeros"] as const) : []), "mean", "sd", "minimum", "maximum"];
}

function statisticsOf(values: Float64Array): Record<StatisticName, number> {
  const mean = meanOf(values, 0, values.length);
  let zeros = 0;
  let minimum = Infinity;
  let maximum = -Infinity;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    zeros += Number(value === 0);
    if (value < minimum) minimum = value;
    if (value > maximum) maximum = value;
  }
  const sd = Math.sqrt(squaresAbout(mean, values, 0, values.length) / Math.max(1, values.length - 1));
  return { zeros: zeros / values.length, mean, sd, minimum, maximum };
}
