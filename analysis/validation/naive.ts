// The naive forecast: a held-out value is like the training values, whatever its predictors say.
import { numbers } from "../../core/numbers.ts";
import { HALF_LOG_TWO_PI } from "../../core/special.ts";
import { meanOf, varianceOf } from "../moments.ts";
import { SortedSample } from "./sample-scores.ts";
import type { RowScore } from "./tally.ts";

/** What a log score is the log of: a probability, or a density on the line, above 0, or between 0 and 1. */
export type Measure = "discrete" | "real" | "positive" | "unit";

/** The ends of a density's range, where a family that admits them has a probability, as a hurdle has at 0. */
export const atomsOf = (measure: Measure): number[] =>
  measure === "unit" ? [0, 1] : measure === "positive" ? [0] : [];

type LogDensity = (y: number) => number;

/** A negative binomial this close to the Poisson stands for it. */
const LARGEST_SHAPE = 1e6;

function normalDensity(values: Float64Array): LogDensity {
  const mean = meanOf(values, 0, values.length);
  const sd = Math.sqrt(varianceOf(values) * (1 + 1 / values.length));
  return (y) => -0.5 * ((y - mean) / sd) ** 2 - Math.log(sd) - HALF_LOG_TWO_PI;
}

function lognormalDensity(values: Float64Array): LogDensity {
  const ofLog = normalDensity(values.map(Math.log));
  return (y) => ofLog(Math.log(y)) - Math.log(y);
}

function logitNormalDensity(values: Float64Array): LogDensity {
  const logit = (y: number): number => Math.log(y / (1 - y));
  const ofLogit = normalDensity(values.map(logit));
  return (y) => ofLogit(logit(y)) - Math.log(y * (1 - y));
}

/** An end that no training value reaches gets half a row, so that it is not impossible. */
function withAtoms(
  values: Float64Array,
  atoms: readonly number[],
  densityOf: (values: Float64Array) => LogDensity,
): LogDensity {
  const inner = values.filter((value) => !atoms.includes(value));
  const counts = atoms.map((atom) => values.filter((value) => value === atom).length || 0.5);
  const total = counts.reduce((sum, count) => sum + count, inner.length);
  const density = densityOf(inner);
  return (y) =>
    atoms.includes(y) ? Math.log(counts[atoms.indexOf(y)] / total) : Math.log(inner.length / total) + density(y);
}

/**
 * The observed frequencies, which leave to a negative binomial with the same moments the share of values that were
 * seen only once (Good 1953). So a count that was never seen has a probability.
 */
function countProbability(values: Float64Array): LogDensity {
  const { lgamma } = numbers;
  const frequencies = new Map<number, number>();
  for (const value of values) frequencies.set(value, (frequencies.get(value) ?? 0) + 1);
  const singles = [...frequencies.values()].filter((frequency) => frequency === 1).length;
  const unseen = (singles + 1) / (values.length + 1);
  const mean = Math.max(meanOf(values, 0, values.length), 0.5 / values.length);
  const excess = varianceOf(values) - mean;
  const shape = excess > 0 ? Math.min(LARGEST_SHAPE, mean ** 2 / excess) : LARGEST_SHAPE;
  return (y) => {
    const ways = lgamma(y + shape) - lgamma(shape) - lgamma(y + 1);
    const smooth = y < 0 ? -Infinity : ways - shape * Math.log1p(mean / shape) - y * Math.log1p(shape / mean);
    const seen = ((1 - unseen) * (frequencies.get(y) ?? 0)) / values.length;
    return seen > 0 ? Math.log(seen + unseen * Math.exp(smooth)) : Math.log(unseen) + smooth;
  };
}

const DENSITIES: Record<Measure, (values: Float64Array) => LogDensity> = {
  discrete: countProbability,
  real: normalDensity,
  positive: lognormalDensity,
  unit: logitNormalDensity,
};

export class NaiveForecast {
  readonly mean: number;
  private readonly sample: SortedSample;
  private readonly logDensity: LogDensity;

  constructor(training: Float64Array, measure: Measure) {
    this.mean = meanOf(training, 0, training.length);
    this.sample = new SortedSample().take(training);
    this.logDensity = withAtoms(training, atomsOf(measure), DENSITIES[measure]);
  }

  score(y: number): RowScore {
    return this.sample.score(y, this.logDensity(y));
  }
}
