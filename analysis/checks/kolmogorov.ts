// The two-sided Kolmogorov–Smirnov test that a sample is uniform.

/** From here on the limiting distribution serves, as in R. */
const LEAST_SIZE_FOR_LIMIT = 100;

/** The largest gap between the sample's distribution function and the uniform one. `sorted` is ascending. */
export function kolmogorovDistance(sorted: Float64Array): number {
  const size = sorted.length;
  let distance = 0;
  for (let rank = 0; rank < size; rank++) {
    distance = Math.max(distance, sorted[rank] - rank / size, (rank + 1) / size - sorted[rank]);
  }
  return distance;
}

export function kolmogorovP(distance: number, size: number): number {
  const p = size < LEAST_SIZE_FOR_LIMIT ? 1 - exactBelow(distance, size) : limitAbove(Math.sqrt(size) * distance);
  return Math.min(1, Math.max(0, p));
}

/** Each of the two series needs only a few terms on its own side of 1. */
function limitAbove(x: number): number {
  let sum = 0;
  for (let k = 1; k <= 6; k++) {
    sum +=
      x < 1 ? Math.exp(-(((2 * k - 1) * Math.PI) ** 2) / (8 * x * x)) : (-1) ** (k - 1) * Math.exp(-2 * (k * x) ** 2);
  }
  return x < 1 ? 1 - (Math.sqrt(2 * Math.PI) / x) * sum : 2 * sum;
}

/** The middle entry of a power of Durbin's matrix (Marsaglia, Tsang and Wang 2003). */
function exactBelow(distance: number, size: number): number {
  const middle = Math.floor(size * distance);
  const order = 2 * middle + 1;
  const gap = middle + 1 - size * distance;
  const factorials = new Float64Array(order + 1).fill(1);
  for (let k = 1; k <= order; k++) factorials[k] = k * factorials[k - 1];
  const matrix = Array.from({ length: order }, (_, row) =>
    Float64Array.from({ length: Math.min(order, row + 2) }, (_, column) => {
      const steps = row - column + 1;
      const edges = Number(column === 0) + Number(row === order - 1);
      const corner = edges === 2 ? Math.max(0, 2 * gap - 1) ** order : 0;
      return (1 - edges * gap ** steps + corner) / factorials[steps];
    }),
  );
  let vector = new Float64Array(order).fill(1, middle, middle + 1);
  for (let step = 1; step <= size; step++) {
    const last = vector;
    vector = last.map((_, row) => (step / size) * matrix[row].reduce((sum, entry, at) => sum + entry * last[at], 0));
  }
  return vector[middle];
}
