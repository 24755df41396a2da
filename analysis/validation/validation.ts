// What validation by refitting gives, as plain data.
import type { Scheme } from "../../grammar/sections/validation.ts";
import type { Estimate } from "../fit.ts";
import type { SplitDrivers, SubsetDrivers } from "../gp/drivers.ts";
import type { Tally } from "./tally.ts";

export type SchemeKind = Scheme["kind"];

/** The model, and the simple forecasts that it should beat. */
export const FORECASTERS = ["model", "naive", "unit", "linear"] as const;
export type Forecaster = (typeof FORECASTERS)[number];

/** The model's forecasts of held-out rows. */
export interface HeldOutRows {
  /** Each row's line or observation number in the file. */
  readonly numbers: Int32Array;
  readonly observed: Float64Array;
  readonly expected: Float64Array;
  /** The ends of the 95% predictive interval. */
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly logScore: Float64Array;
  readonly crps: Float64Array;
}

export interface Fold {
  /** What was held out, as in "Bay" or "2007-01 to 2007-12". */
  readonly label: string;
  /**
   * `failed`: the refit gave no estimates, or failed its checks and is scored all the same, since leaving out the hard
   * folds would flatter the model. `unpredictable`: none of the held-out rows can be predicted.
   */
  readonly status: "scored" | "failed" | "unpredictable";
  /** Among the rows that the model uses. */
  readonly heldOut: number;
  /** Why the refit failed, or why some rows were not scored, in full sentences. */
  readonly reasons: readonly string[];
  /** All on the same rows. */
  readonly tallies: Partial<Record<Forecaster, Tally>>;
  /** Left out when there would be too many. */
  readonly rows?: HeldOutRows;
  readonly drivers?: SplitDrivers;
}

/** One model under one scheme on one subset. */
export interface ValidationRun {
  readonly model: string;
  /** Scores compare only between runs with the same response, and both in probabilities or both in densities. */
  readonly response: string;
  readonly isDiscrete: boolean;
  readonly subset: string;
  /** Whether the subset has every row. */
  readonly isWhole: boolean;
  /** Of the subset. */
  readonly rows: number;
  readonly scheme: SchemeKind;
  /** As in "10-fold cross-validation". */
  readonly title: string;
  readonly folds: readonly Fold[];
  /** How this model was scored, where that is not plain, in full sentences. */
  readonly notes: readonly string[];
}

/** A model fitted to all rows of a named subset. */
export interface SubsetFit {
  readonly model: string;
  readonly subset: string;
  readonly rows: number;
  /** Without the effects of single levels. Empty if the fit gave none. */
  readonly estimates: ReadonlyMap<string, Estimate>;
  readonly failure?: string;
  readonly drivers?: SubsetDrivers;
}

export interface Validation {
  /** By scheme, then subset, then model. */
  readonly runs: readonly ValidationRun[];
  /** By model, then subset. Empty unless the spec names subsets. */
  readonly subsetFits: readonly SubsetFit[];
}
