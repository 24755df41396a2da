// What least squares or maximum likelihood gives, as plain data.
import type { LinkName, Range } from "../../compiler/families/links.ts";
import type { Estimate, FitBase } from "../fit.ts";

/**
 * A term left out as collinear, or one with no finite estimate, is NaN throughout. A constant has `se` 0. A parameter
 * at a bound has that bound as its estimate, and NaN for the rest.
 */
export interface MlEstimate extends Estimate {
  /** estimate / se and its two-sided p-value. Only coefficients have them. */
  readonly statistic: number;
  readonly p: number;
}

/** Keyed as in results.json. */
export interface MlStats {
  /** The rows used, which leaves out the `separated` ones. */
  readonly n: number;
  /** K: the rank of the design on those rows, absorbed effects included. */
  readonly rank: number;
  readonly df_residual: number;
  readonly log_lik: number;
  /** It counts the effects of separated rows too, so it compares with any fit to all of the model's rows. */
  readonly aic: number;
  /** Least squares only. The last two need an absorbed effect. */
  readonly r2?: number;
  readonly r2_adjusted?: number;
  readonly r2_within?: number;
  readonly r2_within_adjusted?: number;
  readonly iterations: number;
}

export type Kernel = "uniform" | "bartlett";

/** Standard errors at a range of Conley cutoffs. They are NaN where the variance is not positive. */
export interface CutoffProfile {
  readonly km: Float64Array;
  readonly errors: readonly { readonly name: string; readonly se: Float64Array }[];
}

/** How the standard errors were computed. */
export type ErrorChoices = {
  /** Of the t distribution behind intervals and p-values. Infinity stands for the normal. */
  readonly df: number;
  /** The small-sample factor on the covariance. */
  readonly factor: number;
  /** How many negative eigenvalues of the covariance were repaired. */
  readonly repairs?: number;
} & (
  | { readonly type: "iid" | "robust" }
  | {
      readonly type: "cluster";
      readonly by: readonly { readonly name: string; readonly count: number }[];
      /** K′, and the absorbed terms that it leaves out. */
      readonly rank: number;
      readonly nested: readonly string[];
    }
  | {
      readonly type: "conley";
      readonly km: number;
      readonly lags: number;
      readonly spaceKernel: Kernel;
      readonly timeKernel: Kernel;
      /** Of rows in one period within the cutoff. */
      readonly pairs: number;
      readonly profile: CutoffProfile;
    }
);

/** Levels of one `fe()` term whose effect is infinite, as that of a group with no events. */
export interface InfiniteLevels {
  /** As in `fe(region)`. */
  readonly term: string;
  readonly labels: readonly string[];
  /** The names of their intercepts in the draws. */
  readonly names: readonly string[];
}

/** Rows that the model predicts with certainty, in the limit of an infinite effect. They add 0 to the log likelihood. */
export interface Separated {
  /** Positions among the rows of the fit's model, which still holds them. */
  readonly rows: Int32Array;
  readonly levels: readonly InfiniteLevels[];
}

/** One `fe()` term's design. */
export interface AbsorbedTerm {
  /** The position of its predictor. */
  readonly channel: number;
  readonly size: number;
  readonly index: Int32Array;
  readonly trend?: Float64Array;
}

/** Values by row for each channel: the predictors, and then the parameters without one. An absent entry is all 0. */
export type Channels = readonly (Float64Array | undefined)[];

/** Minus the second derivative of each row's log likelihood, by pair of channels. A number holds for every row. */
export type Curvature = readonly (readonly (Float64Array | number)[])[];

/** The sampling distribution of the absorbed effects. A vector of levels has each term's intercepts, then its trends. */
export interface AbsorbedLevels {
  readonly terms: readonly AbsorbedTerm[];
  readonly names: readonly (readonly string[])[];
  readonly estimates: Float64Array;
  /** How far the levels fall for a unit rise in each coordinate. */
  readonly shifts: readonly Float64Array[];
  readonly curvature: Curvature;
  /** One normal of this `variance` for each row, times its `scores` or else the root of its curvature, is its noise. */
  readonly noise: { readonly variance: number; readonly scores?: Channels };
  /** Under robust errors that same normal moves the coordinates, by their `scores` and their information's `factor`. */
  readonly influence?: { readonly scores: readonly Float64Array[]; readonly factor: readonly Float64Array[] };
  /** Positions of the levels that stand in for an infinite effect. */
  readonly infinite: Int32Array;
}

/** How a value on the scale of a link becomes a parameter, as `inverseLink` takes it. */
export interface Transform {
  readonly link: LinkName;
  readonly bounds?: Range;
}

export interface ScalarScale extends Transform {
  /** Toward the lower (−1) or upper (1) bound, if the data hardly tell the parameter from it. */
  readonly lean?: -1 | 1;
}

/** The estimates vary along coordinates in which the design is well conditioned. */
export interface SamplingDistribution {
  /** The coefficients, and then the parameters without a predictor, on the scales of their links. */
  readonly names: readonly string[];
  readonly estimates: Float64Array;
  /** How far those move for a unit rise in each coordinate. */
  readonly moves: readonly Float64Array[];
  /** Directions in the coordinates, each of which moves by an independent standard normal. */
  readonly root: readonly Float64Array[];
  /** The map from each of the last entries to its parameter. */
  readonly scalars: readonly ScalarScale[];
  /** The positions of the elements of each ordered vector. */
  readonly ordered: readonly (readonly number[])[];
  /** In least squares, the last entry moves by `slope` × log(true variance / estimated variance). */
  readonly variance?: { readonly slope: number; readonly df: number };
  /** A generic direction of the coefficients and levels along which the likelihood is flat, if a term was left out. */
  readonly flat?: { readonly coefficients: Float64Array; readonly levels: Float64Array };
  readonly levels?: AbsorbedLevels;
}

export interface InfluentialRow {
  /** Its position among the rows of the fit's model. */
  readonly row: number;
  /** The slope that it moves most, and the estimate with the row less that without it, in standard errors. */
  readonly name: string;
  readonly shift: number;
}

export interface MlFit extends FitBase {
  readonly kind: "ml";
  readonly isLeastSquares: boolean;
  /** Coefficients, their totals and the family's parameters. Absorbed levels are only in the draws. */
  readonly summaries: ReadonlyMap<string, MlEstimate>;
  readonly stats: MlStats;
  readonly errors: ErrorChoices;
  readonly separated: Separated;
  /** Each absorbed term, with the number of its levels among the rows used. */
  readonly absorbed: readonly { readonly term: string; readonly levels: number }[];
  /** Why a parameter lacks an estimate or an error, in a few words. The verdict has the full sentences. */
  readonly remarks: ReadonlyMap<string, string>;
  /** The few rows that move a slope most, largest first. A run without a report finds none. */
  readonly influential: readonly InfluentialRow[];
  readonly distribution: SamplingDistribution;
}

/** All that a saved fit holds. */
export type MlEstimated = Omit<MlFit, "model">;
