// The covariance of the coordinates: the inverse information, or a sandwich around the covariance of the scores.
import { EigenvalueDecomposition } from "ml-matrix";
import {
  cholesky,
  dot,
  identity,
  quadratic,
  scale,
  solveLower,
  solveLowerVector,
  solveTransposed,
  transpose,
} from "../../../core/linear-algebra.ts";
import { addProduct, product, sumOf } from "../row-loops.ts";
import type { Solution } from "../solution.ts";

/** A variance below this share of what independent rows would give is rounding error. */
export const VANISHING_SHARE = 1e-9;

/** Each row's score, by coordinate. */
export function scoreColumns({ coordinates, scores }: Solution): Float64Array[] {
  return coordinates.map(({ rows }) => {
    let sum: Float64Array | undefined;
    for (const [channel, values] of rows.entries()) {
      if (!values) continue;
      if (sum) addProduct(sum, scores[channel], values);
      else sum = product(scores[channel], values);
    }
    return sum as Float64Array;
  });
}

/** The variance of the first channel's scores for a unit of its curvature. */
function scoreDispersion({ scores: [scores], curvature: [[own]] }: Solution): number {
  return dot(scores, scores) / Math.abs(typeof own === "number" ? own * scores.length : sumOf(own));
}

/** The work is done where the information is the identity, so that a repair does not depend on the columns' units. */
export class Covariance {
  /** Directions in the coordinates, each of which moves by an independent standard normal. */
  readonly root: readonly Float64Array[];
  /** How many eigenvalues were negative. */
  readonly repairs: number;
  private readonly factor: readonly Float64Array[];
  private readonly whitenedRoot: readonly Float64Array[];
  private readonly least: number;
  /** Only after a repair. */
  private readonly robust: readonly Float64Array[] | undefined;

  /** `meat` is the covariance of the summed scores, and `robustMeat` gives that of independent rows. */
  constructor(solution: Solution, sandwich?: { meat: Float64Array[]; robustMeat: () => Float64Array[] }) {
    const { factor, dispersion } = solution;
    const size = factor.length;
    const whiten = (matrix: Float64Array[]) => solveLower(factor, transpose(solveLower(factor, matrix), size));
    this.factor = factor;
    this.least = sandwich ? VANISHING_SHARE * scoreDispersion(solution) : 0;
    this.repairs = 0;

    const whitened = sandwich && whiten(sandwich.meat);
    const lower = whitened && cholesky(whitened);
    if (!whitened) this.whitenedRoot = identity(size).map((row) => scale(row, Math.sqrt(dispersion)));
    else if (lower) this.whitenedRoot = transpose(lower, size);
    else {
      const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(whitened, { assumeSymmetric: true });
      this.repairs = realEigenvalues.filter((value) => value < -this.least).length;
      const robust = this.repairs > 0 ? whiten(sandwich.robustMeat()) : undefined;
      this.robust = robust;
      this.whitenedRoot = realEigenvalues.map((value, at) => {
        const direction = Float64Array.from(eigenvectorMatrix.getColumn(at));
        // The usual repair, a variance of 0, would claim certainty where the estimate has broken down.
        const variance = robust && value < -this.least ? Math.max(-value, quadratic(robust, direction)) : value;
        return scale(direction, Math.sqrt(Math.max(0, variance)));
      });
    }
    this.root = this.whitenedRoot.map((direction) => solveTransposed(factor, direction));
  }

  /** NaN where the scores cancel, as they do for a column that only tells clusters apart. */
  standardError(gradient: Float64Array): number {
    const whitened = solveLowerVector(this.factor, gradient);
    const variance = this.whitenedRoot.reduce((sum, direction) => sum + dot(direction, whitened) ** 2, 0);
    const floor = this.robust ? quadratic(this.robust, whitened) : 0;
    return variance < this.least * dot(whitened, whitened) ? Number.NaN : Math.sqrt(Math.max(variance, floor));
  }
}
