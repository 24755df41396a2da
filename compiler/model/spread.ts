// The few statistics of a column that centring, default priors and identification checks need.

export interface Spread {
  readonly mean: number;
  /** With n − 1, and 0 for one value. */
  readonly sd: number;
  readonly least: number;
  readonly greatest: number;
  /** Whether every value is the least or the greatest, as in a factor's column. */
  readonly isTwoValued: boolean;
}

export function spreadOf(values: Float64Array): Spread {
  const count = values.length;
  let sum = 0;
  let least = Infinity;
  let greatest = -Infinity;
  for (let row = 0; row < count; row++) {
    const value = values[row];
    sum += value;
    if (value < least) least = value;
    if (value > greatest) greatest = value;
  }
  // Rounding can carry the mean of equal values past them.
  const mean = Math.min(Math.max(sum / count, least), greatest);
  let squares = 0;
  let isTwoValued = true;
  for (let row = 0; row < count; row++) {
    const value = values[row];
    squares += (value - mean) * (value - mean);
    if (value !== least && value !== greatest) isTwoValued = false;
  }
  return { mean, sd: Math.sqrt(squares / Math.max(count - 1, 1)), least, greatest, isTwoValued };
}

/** Differences below this are what rounding leaves of a constant, such as group means of values centred by group. */
export const ROUNDING_NOISE = 1e-12;

export const isConstant = ({ least, greatest, mean }: Spread): boolean =>
  greatest - least <= ROUNDING_NOISE * Math.max(1, Math.abs(mean));

export const isZero = (spread: Spread): boolean => isConstant(spread) && Math.abs(spread.mean) <= ROUNDING_NOISE;
