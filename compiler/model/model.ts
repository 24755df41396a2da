// A model as plain data: the formula resolved against a table. It can be posted to a worker.
import type { FamilySpec } from "../../grammar/spec.ts";
import type { LinkName } from "../families/links.ts";
import type { DistributionName } from "../families/prior-distributions.ts";

export type Prior = { readonly isDefault: boolean } & (
  | { readonly kind: "distribution"; readonly name: DistributionName; readonly args: readonly number[] }
  | { readonly kind: "flat" }
  | { readonly kind: "constant"; readonly value: number }
);

/** One number with a prior. Its bounds are its own, narrowed to the prior's support; they may be infinite. */
export interface Parameter {
  /** As reported: `b_TA`, `sd_region__TA`, `shape`. */
  readonly name: string;
  readonly prior: Prior;
  readonly lower: number;
  readonly upper: number;
}

export interface DesignColumn {
  /** As in parameter names: `Intercept`, `TA`, `period2`, `zBase:Trt`. */
  readonly label: string;
  /** Uncentred, one per row used. An intercept's are all 1. */
  readonly values: Float64Array;
  /** For a column made from a term: the term's label, and what is multiplied, such as `x` and `[period = 2]`. */
  readonly term?: { readonly label: string; readonly parts: readonly string[] };
}

export interface Slope extends DesignColumn {
  readonly coefficient: Parameter;
  /** The column's mean. It is 0 without an intercept, and under a prior on `b_Intercept`, the uncentred value. */
  readonly centre: number;
}

/** Blocks on the same grouping share one such object. Every level has at least one row. */
export interface Grouping {
  readonly name: string;
  readonly levels: readonly string[];
  readonly index: Int32Array;
}

export interface VaryingEffect extends DesignColumn {
  readonly sd: Parameter;
  /**
   * The column's mean, if the priors of the block's intercept SD and correlations apply there and not at 0. Those
   * parameters and the deviations are still reported for the uncentred column.
   */
  readonly centre?: number;
  /** The reported name of each level's deviation, such as `r_region[Bay,TA]`. */
  readonly levelNames: readonly string[];
}

/** Effects that vary together by one grouping. */
export interface Block {
  readonly grouping: Grouping;
  readonly effects: readonly VaryingEffect[];
  /** Absent for one effect or for `||`. `names` follow the pairs (0,1), (0,2), (1,2), (0,3) and so on. */
  readonly correlation?: { readonly eta: number; readonly isDefault: boolean; readonly names: readonly string[] };
}

/** The linear predictor of one family parameter. */
export interface Predictor {
  readonly parameter: string;
  readonly link: LinkName;
  /** Where the predictor is expected to lie, and the size of a large change in it. The search for a start begins there. */
  readonly scale: { readonly location: number; readonly unit: number };
  /** Its prior applies where the slopes' columns are at their centres; its name reports the uncentred value. */
  readonly intercept?: Parameter;
  readonly slopes: readonly Slope[];
  /** The sum of all offsets, labelled with their expressions. */
  readonly offset?: DesignColumn;
  readonly blocks: readonly Block[];
}

export interface DroppedRow {
  /** Its line or observation number in the file. */
  readonly number: number;
  readonly missing: readonly string[];
}

export interface Rows {
  readonly count: number;
  readonly unit: "line" | "observation" | "row";
  /** The line or observation number of each row used. */
  readonly numbers: Int32Array;
  readonly dropped: readonly DroppedRow[];
}

export interface Model {
  readonly name: string;
  /** As typed. */
  readonly formula: string;
  readonly family: FamilySpec;
  readonly rows: Rows;
  readonly response: DesignColumn;
  /** The family's data arguments by name, each labelled with its expression. */
  readonly data: ReadonlyMap<string, DesignColumn>;
  /** The first belongs to the family's first parameter. */
  readonly predictors: readonly Predictor[];
  /** The family's parameters without a predictor, each named as the family names it. */
  readonly scalars: readonly Parameter[];
  /** What the user should know about how the data were read, in full sentences. */
  readonly notes: readonly string[];
}
