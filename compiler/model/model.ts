// A model as plain data: the formula resolved against a table. It can be posted to a worker.
import type { StoredEncodings } from "../../core/encodings.ts";
import type { Panel } from "../../core/panel.ts";
import type { FamilySpec, Method } from "../../grammar/spec.ts";
import type { LinkName, Range } from "../families/links.ts";
import type { DistributionName } from "../families/prior-distributions.ts";
import type { GpSpectrum, GpTerm } from "../gp/process.ts";
import type { Form } from "./variable.ts";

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
  /** Uncentred, one per row used. An intercept's are all 1. Other columns and the table may share the array. */
  readonly values: Float64Array;
  /** For a column made from a term. */
  readonly term?: {
    readonly label: string;
    /** What is multiplied, such as `x` and `[period = 2]`. */
    readonly parts: readonly string[];
    /** The `poly()`, `bins()` and `hinge()` among them. */
    readonly shapes?: readonly { readonly form: Form; readonly input: string }[];
  };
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

/** A column whose coefficient differs by level. */
export interface LevelEffect extends DesignColumn {
  /** The reported name of each level's coefficient, such as `r_region[Bay,TA]` or `fe_region[Bay,Intercept]`. */
  readonly levelNames: readonly string[];
}

export interface VaryingEffect extends LevelEffect {
  readonly sd: Parameter;
  /**
   * The column's mean, if the priors of the block's intercept SD and correlations apply there and not at 0. Those
   * parameters and the deviations are still reported for the uncentred column.
   */
  readonly centre?: number;
}

/** A trend's `values` are measured from the middle of the fitted rows, so a level's intercept is its value there. */
export interface FixedEffect extends LevelEffect {
  /** The prior and bounds of every level's coefficient, under a name such as `fe_region__Intercept`. It has no draws. */
  readonly each: Parameter;
}

/** How the effects of periods follow each other. Times count steps. */
export interface Process {
  /** The correlation of an `ar1` between periods one step apart; `sd` is then the stationary SD. A random walk has none. */
  readonly correlation?: Parameter;
  /** Of the grouping's levels, rising. */
  readonly times: readonly number[];
  /** The periods that the model was built on, which new ones follow on from. */
  readonly fitted: { readonly times: readonly number[]; readonly levelNames: readonly string[] };
}

/** Partially pooled effects that vary together by one grouping. */
export interface PooledBlock {
  readonly isFixed?: false;
  readonly grouping: Grouping;
  readonly effects: readonly VaryingEffect[];
  /** Absent for one effect or for `||`. `names` follow the pairs (0,1), (0,2), (1,2), (0,3) and so on. */
  readonly correlation?: { readonly eta: number; readonly isDefault: boolean; readonly names: readonly string[] };
  /** For `ar1()` and `rw()`, which have one effect. Without it the levels are independent. */
  readonly process?: Process;
  /** For the bends of `s(x)|g`, whose effects are the weights of a spline and share one `sd`. */
  readonly isCurve?: true;
}

/** An `fe()` term. Its effects are the intercept, and then the trend if it has one. */
export interface FixedBlock {
  readonly isFixed: true;
  readonly grouping: Grouping;
  readonly effects: readonly FixedEffect[];
  readonly correlation?: undefined;
  readonly process?: undefined;
  readonly isCurve?: undefined;
}

export type Block = PooledBlock | FixedBlock;

export interface BasisColumn extends DesignColumn {
  /** The reported name of its weight, such as `w_s(x)[3]`. */
  readonly name: string;
}

/** A penalised curve or surface: columns whose weights are independent and normal, with mean 0. */
export interface Basis {
  /** As in `s(x)`. */
  readonly label: string;
  /** The smoothest first. */
  readonly columns: readonly BasisColumn[];
  /** All positive. `start` is a rough guess. */
  readonly hyperparameters: readonly { readonly parameter: Parameter; readonly start: number }[];
  /** For a Gaussian process, whose spectrum gives each weight its SD. Otherwise the one hyperparameter is the SD of all. */
  readonly gp?: { readonly term: GpTerm; readonly spectrum: GpSpectrum };
}

/** A sum of coefficients that is reported beside them, such as the cumulative effect of distributed lags. */
export type Total = { readonly name: string; readonly of: readonly string[]; readonly input: string } & Summed;

export type Summed =
  { readonly kind: "lags"; readonly lags: readonly number[] } | { readonly kind: "means"; readonly by: string };

/** How a predictor moves away from its average over the rows when one input is set to each of some values. */
export interface EffectCurve {
  readonly input: string;
  /** The labels of the terms that move. */
  readonly terms: readonly string[];
  /** For a curve by group, as in `region = Bay`, with the positions of the rows that it averages over. */
  readonly level?: { readonly label: string; readonly rows: Int32Array };
  /** For distributed lags the points are lags, and the input is raised by `rise` in every period up to each. */
  readonly rise?: number;
  readonly points: Float64Array;
  /** For period effects the points are times. Each has a label, and a parameter that adds to the move. */
  readonly periods?: { readonly labels: readonly string[]; readonly names: readonly string[] };
  /** At each point, the move is the sum of each named parameter times its value here. */
  readonly contrasts: readonly { readonly name: string; readonly values: Float64Array }[];
}

/** The linear predictor of one family parameter. */
export interface Predictor {
  readonly parameter: string;
  readonly link: LinkName;
  /** The parameter's own, onto which the link's range is moved. */
  readonly bounds?: Range;
  /** Where the predictor is expected to lie, and the size of a large change in it. The search for a start begins there. */
  readonly scale: { readonly location: number; readonly unit: number };
  /**
   * Its prior applies where the slopes' columns are at their centres; its name reports the uncentred value. Under `ml`,
   * an `fe()` absorbs it, and it is absent.
   */
  readonly intercept?: Parameter;
  readonly slopes: readonly Slope[];
  /** The sum of all offsets, labelled with their expressions. */
  readonly offset?: DesignColumn;
  readonly blocks: readonly Block[];
  /** Exact Gaussian processes, which have a fitter of their own. An approximate one is among the `bases`. */
  readonly gps: readonly GpTerm[];
  readonly bases: readonly Basis[];
  readonly totals: readonly Total[];
  /** Of the nonlinear, lagged and dependent terms. A model that is replayed or cut down has none. */
  readonly curves: readonly EffectCurve[];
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
  /** The record in the file of each row used, counted from 0. */
  readonly records: Int32Array;
  readonly dropped: readonly DroppedRow[];
}

export interface Model {
  readonly name: string;
  /** As typed. */
  readonly formula: string;
  readonly family: FamilySpec;
  /** Under `ml`, every prior is `flat` or `constant`. */
  readonly method: Method;
  readonly rows: Rows;
  readonly response: DesignColumn;
  /** The family's data arguments by name, each labelled with its expression. */
  readonly data: ReadonlyMap<string, DesignColumn>;
  /** All above 0. Each multiplies its row's log likelihood. */
  readonly weights?: DesignColumn;
  /** The one or two groupings that `errors` names. A grouping that a block has too is the same object. */
  readonly clusters?: readonly Grouping[];
  /** Aligned with the rows used. */
  readonly panel?: Panel;
  /** The first belongs to the family's first parameter. */
  readonly predictors: readonly Predictor[];
  /** The family's parameters without a predictor, each named as the family names it. */
  readonly scalars: readonly Parameter[];
  /** All that was learned from the table, by its expressions and by this model. */
  readonly encodings: StoredEncodings;
  /** What the user should know about how the data were read, in full sentences. */
  readonly notes: readonly string[];
}
