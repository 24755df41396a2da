// Least squares for the ordinary terms beside a process, by Gram and Schmidt's method on columns already whitened.
import { addScaled, dot, scale } from "../../core/linear-algebra.ts";

export interface MeanFit {
  readonly coefficients: Float64Array;
  readonly residuals: Float64Array;
  /** An orthonormal basis of the columns. */
  readonly basis: readonly Float64Array[];
  /** Each basis vector as a mix of the columns. These are also independent axes of the coefficients' error. */
  readonly axes: readonly Float64Array[];
  /** The first column that earlier ones explain, if any. Such a column is left out. */
  readonly collinear?: number;
}

const LEAST_SHARE_LEFT = 1e-9;

/** Overwrites its arguments. */
export function projectOut(response: Float64Array, columns: readonly Float64Array[]): MeanFit {
  const coefficients = new Float64Array(columns.length);
  const axes = columns.map((_, at) => new Float64Array(columns.length).fill(1, at, at + 1));
  let collinear: number | undefined;
  for (const [at, column] of columns.entries()) {
    const before = Math.sqrt(dot(column, column));
    for (let earlier = 0; earlier < at; earlier++) {
      const overlap = dot(columns[earlier], column);
      addScaled(column, -overlap, columns[earlier]);
      addScaled(axes[at], -overlap, axes[earlier]);
    }
    const length = Math.sqrt(dot(column, column));
    const isCollinear = !(length > LEAST_SHARE_LEFT * before);
    if (isCollinear) collinear ??= at;
    scale(column, isCollinear ? 0 : 1 / length);
    scale(axes[at], isCollinear ? 0 : 1 / length);
    const share = dot(column, response);
    addScaled(response, -share, column);
    addScaled(coefficients, share, axes[at]);
  }
  return { coefficients, residuals: response, basis: columns, axes, collinear };
}
