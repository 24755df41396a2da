// What checking a fit gives, as plain data.
import type { GroupEffects } from "../group-effects.ts";
import type { PredictiveStatistic } from "../predictive-statistics.ts";

/** A test rejects below this p-value. */
export const TEST_LEVEL = 0.05;
/** The share of rows that a right model leaves beyond the outlier limits, half at each end. */
export const OUTLIER_SHARE = 0.002;

export const isOutlier = (uniform: number): boolean => Math.min(uniform, 1 - uniform) < OUTLIER_SHARE / 2;

/** Quantile residuals. Every array follows `rows`. */
export interface Residuals {
  /** The distribution that a row is held against: the fit's without that row, one posterior draw's, or the estimates'. */
  readonly kind: "loo" | "draw" | "estimates";
  /** Positions among the model's rows, rising. */
  readonly rows: Int32Array;
  /** Uniform under a right model. */
  readonly uniforms: Float64Array;
  /** The same as normal scores. */
  readonly scores: Float64Array;
  /** For estimates whose many fixed effects bend the scores' shape: the scores at a draw of those estimates. */
  readonly scoresAtDraw?: Float64Array;
  /** Where each residual was drawn within the step that the distribution function takes at the response. */
  readonly jitters: Float64Array;
  /** The rank of each row's expected response, from 0 to 1. */
  readonly ranks: Float64Array;
}

export type TestName =
  "uniformity" | "normality" | "dispersion" | "zeros" | "outliers" | "predictions" | "time" | "space";

export interface ResidualTest {
  readonly name: TestName;
  readonly statistic: number;
  /** What a right model gives on average, where the test has a direction. */
  readonly expected?: number;
  readonly p: number;
}

export const rejects = ({ p }: ResidualTest): boolean => !(p >= TEST_LEVEL);

/** The correlation of residuals among pairs of rows that are about `apart` periods, or kilometres, from each other. */
export interface PairCorrelation {
  readonly apart: number;
  readonly pairs: number;
  readonly correlation: number;
  /** Its standard error if there were no dependence. */
  readonly se: number;
}

export interface Dependence {
  readonly tests: readonly ResidualTest[];
  readonly byLag: readonly PairCorrelation[];
  /** Empty without coordinates. */
  readonly byDistance: readonly PairCorrelation[];
}

export interface RegressorPair {
  readonly labels: readonly [string, string];
  readonly raw: number;
  /** After the fixed effects. Without any it is `raw`. */
  readonly within: number;
  /** In each level of the grouping, or NaN where one of the two does not vary. */
  readonly byLevel: Float64Array;
}

export interface Regressors {
  /** Each with the share of its variance that the fixed effects leave, and its variance inflation factor among the rest. */
  readonly columns: readonly { readonly label: string; readonly shareLeft: number; readonly inflation: number }[];
  /** Those that the fixed effects explain entirely. */
  readonly lost: readonly string[];
  /** How many more the model has. */
  readonly leftOut: number;
  /** As in `fe(region)`. */
  readonly absorbed: readonly string[];
  readonly grouping?: { readonly name: string; readonly levels: readonly string[] };
  /** The strongest first. */
  readonly pairs: readonly RegressorPair[];
}

/** How far a parameter's posterior moves when the priors, or the likelihood, are raised to a power. */
export interface Sensitivity {
  readonly name: string;
  readonly prior: number;
  readonly likelihood: number;
  /** The move of the posterior mean, in posterior SDs, if the priors counted twice. It is extrapolated. */
  readonly shift: number;
  readonly diagnosis?: "conflict" | "weak likelihood";
}

/** Leave-one-out terms, with those of high Pareto k from fits without their row. */
export interface RefittedLoo {
  readonly elpd: number;
  readonly elpdSe: number;
  readonly pointwise: Float64Array;
  readonly rows: readonly number[];
  /** The rows of high Pareto k that keep their approximation, by the reason. */
  readonly remaining: Readonly<Record<"beyondLimit" | "failed" | "aloneInLevel", number>>;
}

export interface Checks {
  /** The seed of the simulations and of the jitters. */
  readonly seed: number;
  readonly residuals: Residuals;
  readonly tests: readonly ResidualTest[];
  /** Only in a panel. */
  readonly dependence?: Dependence;
  /** Empty where the fit has no replicates. */
  readonly statistics: readonly PredictiveStatistic[];
  /** Whether the statistics are of simulations rounded to whole numbers. */
  readonly isRounded: boolean;
  readonly regressors?: Regressors;
  /** Set if a user's density does not sum or integrate to one. It keeps the model out of every comparison of scores. */
  readonly normalisationFault?: string;
  /** The rest belong to sampled fits, and the last two are made on request. */
  readonly groups?: readonly GroupEffects[];
  readonly sensitivity?: readonly Sensitivity[];
  readonly priorStatistics?: readonly PredictiveStatistic[];
  readonly refitted?: RefittedLoo;
}
