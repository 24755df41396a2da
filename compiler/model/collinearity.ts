// Finds the columns that are linear combinations of earlier ones, by a Cholesky factorisation that skips them.
import { isConstant, isZero, type Spread } from "./spread.ts";

export interface MeasuredColumn {
  readonly values: Float64Array;
  readonly spread: Spread;
}

export interface Dependence {
  readonly column: number;
  /** The earlier columns that it combines: none if it is constant, or zero where there is no intercept. */
  readonly on: readonly number[];
}

/** A weight below this, between columns of unit length, is rounding error. */
const LEAST_WEIGHT = 1e-5;

export function findDependences(columns: readonly MeasuredColumn[], hasIntercept: boolean): Dependence[] {
  const dependences: Dependence[] = [];
  const basis: { column: number; length: number; row: Float64Array }[] = [];
  const centreOf = (column: number): number => (hasIntercept ? columns[column].spread.mean : 0);

  for (const [column, { values, spread }] of columns.entries()) {
    if (hasIntercept ? isConstant(spread) : isZero(spread)) {
      dependences.push({ column, on: [] });
      continue;
    }
    const dot = dotWith(values, centreOf(column), spread.isTwoValued);
    const length = Math.sqrt(dot(values, centreOf(column)));
    const row = new Float64Array(basis.length + 1);
    let unexplained = 1;
    for (const [k, earlier] of basis.entries()) {
      let cosine = dot(columns[earlier.column].values, centreOf(earlier.column)) / (length * earlier.length);
      for (let j = 0; j < k; j++) cosine -= row[j] * earlier.row[j];
      row[k] = cosine / earlier.row[k];
      unexplained -= row[k] * row[k];
    }
    // A sum of n products can be wrong by n roundings.
    if (unexplained > Math.max(1e-12, values.length * Number.EPSILON)) {
      row[basis.length] = Math.sqrt(unexplained);
      basis.push({ column, length, row });
      continue;
    }
    // Back substitution turns the row into the weights of the earlier columns.
    for (let k = basis.length - 1; k >= 0; k--) {
      row[k] /= basis[k].row[k];
      for (let j = 0; j < k; j++) row[j] -= row[k] * basis[k].row[j];
    }
    dependences.push({
      column,
      on: basis.filter((_, k) => Math.abs(row[k]) > LEAST_WEIGHT).map((kept) => kept.column),
    });
  }
  return dependences;
}

type Dot = (other: Float64Array, otherCentre: number) => number;

/** The inner product of centred columns. An indicator's visits only its own rows, so a wide factor stays cheap. */
function dotWith(values: Float64Array, centre: number, isTwoValued: boolean): Dot {
  const rows: number[] = [];
  if (isTwoValued) for (let row = 0; row < values.length; row++) if (values[row] !== 0) rows.push(row);
  if (isTwoValued && rows.length * 2 < values.length) {
    // The other column sums to 0 once centred, so this one's centre adds nothing.
    return (other, otherCentre) => {
      let sum = 0;
      for (let k = 0; k < rows.length; k++) sum += other[rows[k]] - otherCentre;
      return sum * values[rows[0]];
    };
  }
  return (other, otherCentre) => {
    let sum = 0;
    for (let row = 0; row < values.length; row++) sum += (values[row] - centre) * (other[row] - otherCentre);
    return sum;
  };
}
