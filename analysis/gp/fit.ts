// What fitting an exact Gaussian process gives. Apart from `model` it is plain data, and enough to predict from.
import type { Covariance } from "../../compiler/gp/covariance.ts";
import type { GpRows } from "../../compiler/gp/rows.ts";
import type { SearchMethod } from "../../grammar/sections/search-methods.ts";
import type { Draws, Estimate, FitBase, SamplingRecord, Summary } from "../fit.ts";

/** A covariance with the rows on which it is conditioned. */
export interface GpProblem {
  readonly covariance: Covariance;
  readonly rows: GpRows;
  readonly response: Float64Array;
}

export interface SearchRecord {
  readonly method: SearchMethod;
  /** The log marginal likelihood that each refined start reached, highest first. */
  readonly optima: readonly number[];
  /** How many rows the starts were compared on. In a long table, only the best is then refined on all rows. */
  readonly rows: number;
  readonly evaluations: number;
}

export interface GpFit extends FitBase {
  readonly kind: "gp";
  readonly problem: GpProblem;
  /**
   * The parameter values that predictions average over, each in the order of `covariance.parameters` and then the
   * coefficients: the optimum under `ml`, and some of the draws under `hmc`.
   */
  readonly settings: readonly Float64Array[];
  /** Under `ml` only coefficients have a standard error and an interval. */
  readonly summaries: ReadonlyMap<string, Estimate | Summary>;
  /** Under `ml`. Nothing is searched when every hyperparameter is held constant. */
  readonly logMarginalLikelihood?: number;
  readonly search?: SearchRecord;
  /** Under `hmc`. */
  readonly draws?: Draws;
  readonly sampling?: SamplingRecord;
}

export type EstimatedGp = Omit<GpFit, "model">;
