// Compares statistics of the observed response with the same statistics of responses simulated from the fit.
import type { Model } from "../compiler/model/model.ts";
import type { Support } from "../grammar/spec.ts";
import type { Replicates } from "./fit.ts";
import { type Interval, intervalOf } from "./interval.ts";
import { meanOf, squaresAbout } from "./moments.ts";

export type StatisticName = "zeros" | "mean" | "sd" | "minimum" | "maximum";

export interface PredictiveStatistic {
  readonly name: StatisticName;
  readonly observed: number;
  readonly simulated: Interval;
  /** The share of simulations above the observed value, with ties counted as half. */
  readonly shareAbove: number;
  /** Where the simulations lie, when their 95% range misses the observed value. */
  readonly miss?: "high" | "low";
}

/** Rounding alone can make this share of a continuous response exactly 0. */
const CHANCE_SHARE_OF_ZEROS = 0.01;

export const isDiscrete = (support: Support): boolean => support === "count" || support === "binary";

/** The observed response on the rows that were simulated. */
export function observedResponse(model: Model, { rows }: Replicates): Float64Array {
  return new Float64Array(rows.length).map((_, i) => model.response.values[rows[i]]);
}

export function predictiveStatistics(
  observed: Float64Array,
  simulated: readonly Float64Array[],
  support: Support,
): PredictiveStatistic[] {
  const actual = statisticsOf(observed);
  const replicated = simulated.map(statisticsOf);
  return informativeStatistics(support, actual.zeros > CHANCE_SHARE_OF_ZEROS).map((name) => {
    const values = Float64Array.from(replicated, (statistics) => statistics[name]);
    const interval = intervalOf(values);
    const value = actual[name];
    return {
      name,
      observed: value,
      simulated: interval,
      shareAbove:
        values.reduce((sum, other) => sum + (other === value ? 0.5 : Number(other > value)), 0) / values.length,
      // Simulations that overflowed give NaN, which must not count as a match.
      miss: value > interval.upper ? "low" : value >= interval.lower ? undefined : "high",
    };
  });
}

function informativeStatistics(support: Support, hasZeros: boolean): StatisticName[] {
  // The share of zeros fixes a binary response's SD and maximum.
  if (support === "binary") return ["zeros", "mean"];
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
