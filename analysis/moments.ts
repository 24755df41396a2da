// Sums, means and sums of squares over a stretch of an array.

export function sumOf(values: Float64Array, count: number): number {
  let sum = 0;
  for (let index = 0; index < count; index++) sum += values[index];
  return sum;
}

export function meanOf(values: Float64Array, start: number, count: number): number {
  // Summing differences from the first value keeps a constant exact, and a large common offset out of the rounding.
  const first = values[start];
  let sum = 0;
  for (let index = start + (count & 1), end = start + count; index < end; index += 2) {
    sum += values[index] - first + (values[index + 1] - first);
  }
  return first + sum / count;
}

export function squaresAbout(centre: number, values: Float64Array, start: number, count: number): number {
  let sum = 0;
  for (let index = start, end = start + count; index < end; index++) {
    const deviation = values[index] - centre;
    sum += deviation * deviation;
  }
  return sum;
}

/** With n − 1 as the divisor. */
export function varianceOf(values: Float64Array): number {
  return squaresAbout(meanOf(values, 0, values.length), values, 0, values.length) / (values.length - 1);
}
