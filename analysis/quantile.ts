// Type 7 of Hyndman and Fan (1996), which is R's default.

/** Of `count` values. `sorted` may leave out some from the middle, if it keeps the two on either side of the quantile. */
export function quantile(sorted: Float64Array, probability: number, count = sorted.length): number {
  // Counted from 1, as in R, so that rounding puts a draw that sits at the quantile on the same side of it.
  const position = 1 + (count - 1) * probability;
  const leftOut = probability > 0.5 ? count - sorted.length : 0;
  const below = sorted[Math.floor(position) - 1 - leftOut];
  const above = sorted[Math.ceil(position) - 1 - leftOut];
  const weight = position - Math.floor(position);
  return below === above ? below : (1 - weight) * below + weight * above;
}
