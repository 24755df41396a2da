// Dense vectors and matrices on the host. A matrix is a list of rows.

export function dot(a: Float64Array, b: Float64Array, length = a.length): number {
  let sum = 0;
  for (let at = 0; at < length; at++) sum += a[at] * b[at];
  return sum;
}

/** target += factor × source, over the length of `source`. */
export function addScaled(target: Float64Array, factor: number, source: Float64Array): void {
  for (let at = 0; at < source.length; at++) target[at] += factor * source[at];
}

export function scale(target: Float64Array, factor: number): Float64Array {
  for (let at = 0; at < target.length; at++) target[at] *= factor;
  return target;
}

export function largestMagnitude(values: Float64Array, length = values.length): number {
  let largest = 0;
  for (let at = 0; at < length; at++) largest = Math.max(largest, Math.abs(values[at]));
  return largest;
}

export function identity(size: number): Float64Array[] {
  return Array.from({ length: size }, (_, row) => new Float64Array(size).fill(1, row, row + 1));
}

export function transpose(matrix: readonly Float64Array[], columns: number): Float64Array[] {
  const result = Array.from({ length: columns }, () => new Float64Array(matrix.length));
  for (let row = 0; row < matrix.length; row++) {
    for (let column = 0; column < columns; column++) result[column][row] = matrix[row][column];
  }
  return result;
}

/** The lower factor of matrix + shift × I, unless that is not positive definite. */
export function cholesky(matrix: readonly Float64Array[], shift = 0): Float64Array[] | undefined {
  const factor = matrix.map(() => new Float64Array(matrix.length));
  for (let row = 0; row < matrix.length; row++) {
    for (let column = 0; column < row; column++) {
      factor[row][column] = (matrix[row][column] - dot(factor[row], factor[column], column)) / factor[column][column];
    }
    const pivot = matrix[row][row] + shift - dot(factor[row], factor[row], row);
    if (!(pivot > 0)) return undefined;
    factor[row][row] = Math.sqrt(pivot);
  }
  return factor;
}

/** factor⁻¹ × rows, for a lower triangular factor. */
export function solveLower(factor: readonly Float64Array[], rows: readonly Float64Array[]): Float64Array[] {
  const solution = rows.map((row) => row.slice());
  for (let row = 0; row < factor.length; row++) {
    for (let column = 0; column < row; column++) addScaled(solution[row], -factor[row][column], solution[column]);
    scale(solution[row], 1 / factor[row][row]);
  }
  return solution;
}

/** factor⁻¹ × vector, for a lower triangular factor, whose rows may end at the diagonal. */
export function solveLowerVector(factor: readonly Float64Array[], vector: ArrayLike<number>): Float64Array {
  const solution = Float64Array.from(vector);
  for (let row = 0; row < factor.length; row++) {
    solution[row] = (solution[row] - dot(factor[row], solution, row)) / factor[row][row];
  }
  return solution;
}

/** Likewise for the factor's transpose. */
export function solveTransposed(factor: readonly Float64Array[], vector: ArrayLike<number>): Float64Array {
  const solution = Float64Array.from(vector);
  for (let row = factor.length - 1; row >= 0; row--) {
    solution[row] /= factor[row][row];
    for (let column = 0; column < row; column++) solution[column] -= factor[row][column] * solution[row];
  }
  return solution;
}

/** vector′ × matrix × vector */
export const quadratic = (matrix: readonly Float64Array[], vector: Float64Array): number =>
  matrix.reduce((sum, row, at) => sum + vector[at] * dot(row, vector), 0);
