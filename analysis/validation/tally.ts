// Running totals of one forecaster's errors and scores, which add up across folds without the rows.

/** The central intervals whose coverage is counted. */
export const COVERAGE_LEVELS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95] as const;

/** How one observed value stands against a predictive distribution. */
export interface RowScore {
  readonly logScore: number;
  readonly crps: number;
  /** The ends of the 95% interval. */
  readonly lower: number;
  readonly upper: number;
  /** The probability of a smaller value, and of one that is no larger. */
  readonly below: number;
  readonly upTo: number;
}

export interface Tally {
  count: number;
  meanObserved: number;
  meanExpected: number;
  /** Sums of squares and of products about those means. */
  squaresObserved: number;
  squaresExpected: number;
  products: number;
  squaredError: number;
  absoluteError: number;
  /** These are NaN for a forecaster that gives only a point. */
  logScore: number;
  crps: number;
  inside: number;
  readonly covered: Float64Array;
}

export const emptyTally = (): Tally => ({
  count: 0,
  meanObserved: 0,
  meanExpected: 0,
  squaresObserved: 0,
  squaresExpected: 0,
  products: 0,
  squaredError: 0,
  absoluteError: 0,
  logScore: 0,
  crps: 0,
  inside: 0,
  covered: new Float64Array(COVERAGE_LEVELS.length),
});

/** Takes in `count` rows with these means (Chan, Golub and LeVeque 1979), which no large common offset can upset. */
function addMeans(tally: Tally, count: number, observed: number, expected: number): void {
  const [stepObserved, stepExpected] = [observed - tally.meanObserved, expected - tally.meanExpected];
  const share = count / (tally.count + count);
  const weight = tally.count * share;
  tally.squaresObserved += weight * stepObserved * stepObserved;
  tally.squaresExpected += weight * stepExpected * stepExpected;
  tally.products += weight * stepObserved * stepExpected;
  tally.meanObserved += share * stepObserved;
  tally.meanExpected += share * stepExpected;
  tally.count += count;
}

/**
 * The share of the observed value's probability that lies in a central interval (Czado, Gneiting and Held 2009).
 * For a right forecast it averages to the level, also for counts, whose plain intervals must cover too much.
 */
function shareWithin(level: number, { below, upTo }: RowScore): number {
  const [from, to] = [(1 - level) / 2, (1 + level) / 2];
  if (upTo === below) return +(below >= from && below < to);
  return Math.max(0, Math.min(upTo, to) - Math.max(below, from)) / (upTo - below);
}

export function addRow(tally: Tally, observed: number, expected: number, score?: RowScore): void {
  addMeans(tally, 1, observed, expected);
  tally.squaredError += (expected - observed) ** 2;
  tally.absoluteError += Math.abs(expected - observed);
  tally.logScore += score?.logScore ?? NaN;
  tally.crps += score?.crps ?? NaN;
  const isRanked = score !== undefined && !Number.isNaN(score.below);
  tally.inside += isRanked ? +(observed >= score.lower && observed <= score.upper) : NaN;
  for (let at = 0; at < COVERAGE_LEVELS.length; at++) {
    tally.covered[at] += isRanked ? shareWithin(COVERAGE_LEVELS[at], score) : NaN;
  }
}

const SUMS = [
  ...["squaresObserved", "squaresExpected", "products", "squaredError", "absoluteError"],
  ...["logScore", "crps", "inside"],
] as Exclude<keyof Tally, "covered">[];

export function pooled(tallies: readonly Tally[]): Tally {
  const total = emptyTally();
  for (const tally of tallies) {
    addMeans(total, tally.count, tally.meanObserved, tally.meanExpected);
    for (const key of SUMS) total[key] += tally[key];
    for (const [at, covered] of tally.covered.entries()) total.covered[at] += covered;
  }
  return total;
}

const adjustedCoverage = (level: (typeof COVERAGE_LEVELS)[number]) => (t: Tally) =>
  t.covered[COVERAGE_LEVELS.indexOf(level)] / t.count;

/** Keyed as in results.json. A figure that the rows do not define is NaN. */
export const METRICS = {
  log_score: (t) => t.logScore / t.count,
  crps: (t) => t.crps / t.count,
  coverage_95: (t) => t.inside / t.count,
  adjusted_coverage_50: adjustedCoverage(0.5),
  adjusted_coverage_80: adjustedCoverage(0.8),
  adjusted_coverage_95: adjustedCoverage(0.95),
  r2: (t) => (t.products / t.squaresObserved) * (t.products / t.squaresExpected),
  explained: (t) => (t.squaresObserved > 0 ? 1 - t.squaredError / t.squaresObserved : NaN),
  mean_error: (t) => t.meanExpected - t.meanObserved,
  abs_mean_error: (t) => Math.abs(t.meanExpected - t.meanObserved),
  mae: (t) => t.absoluteError / t.count,
  rmse: (t) => Math.sqrt(t.squaredError / t.count),
} satisfies Record<string, (tally: Tally) => number>;

export type Metric = keyof typeof METRICS;
