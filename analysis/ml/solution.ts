// What either solver hands on: the optimum, and what its standard errors are made from.
import { countNonzero } from "./absorb/terms.ts";
import type { Coordinate, Dependence, Position } from "./basis.ts";
import type { Design } from "./design.ts";
import type { Curvature, MlStats, SamplingDistribution } from "./fit.ts";

/** Where the rows that separation took to a limit went. */
export interface Limits {
  /** For each channel and row: −1 or 1 at the lower or upper limit, and otherwise 0. */
  readonly directions: readonly Int8Array[];
  /** For each channel: the predictor that stands in for each limit. */
  readonly values: readonly (readonly [lower: number, upper: number])[];
  /** 0 for a row that is certain there, and so has left the fit. */
  readonly isUsed: Uint8Array;
}

export interface Solution extends Position {
  readonly coordinates: readonly Coordinate[];
  /** The lower Cholesky factor of the coordinates' information, at a dispersion of 1. */
  readonly factor: readonly Float64Array[];
  readonly scores: readonly Float64Array[];
  readonly curvature: Curvature;
  /** The residual variance in least squares, and otherwise 1. */
  readonly dispersion: number;
  readonly logLikelihood: number;
  /** Of the predictors, on the rows that inform them, and on those that did before any reached a limit. */
  readonly rank: number;
  readonly fullRank: number;
  /** For each channel, the part of `rank` that its absorbed terms make. */
  readonly absorbedRanks: readonly number[];
  /** Columns that the others explain on all rows, and those that they explain only once the limits are reached. */
  readonly collinear: readonly Dependence[];
  readonly unbounded: readonly Dependence[];
  /** For each channel, the rows that say anything about it, unless all do. */
  readonly informative: readonly (Uint8Array | undefined)[];
  readonly limits?: Limits;
  /** For each channel of a bounded parameter without a predictor: the way in which the likelihood falls more slowly. */
  readonly leans: readonly (-1 | 1 | undefined)[];
  readonly iterations: number;
  /** Why the search stopped short of a maximum, as the end of a sentence. */
  readonly shortfall?: string;
  readonly leastSquares?: {
    readonly variance: NonNullable<SamplingDistribution["variance"]>;
    readonly shares: Pick<MlStats, "r2" | "r2_adjusted" | "r2_within" | "r2_within_adjusted">;
    readonly isPerfect: boolean;
  };
}

export const rowsUsed = ({ count }: Design, { limits }: Solution): number =>
  limits ? countNonzero(limits.isUsed) : count;

/** How far the sum of the parameters at `positions` moves for a unit rise in each coordinate. */
export const gradientOf = ({ coordinates }: Solution, positions: readonly number[]): Float64Array =>
  Float64Array.from(coordinates, ({ move }) => positions.reduce((sum, at) => sum + move[at], 0));
