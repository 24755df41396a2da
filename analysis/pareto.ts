// Fits a generalised Pareto distribution to a sorted sample (Zhang and Stephens 2009).

export interface Pareto {
  /** Positive for a heavy tail, which is the opposite of Zhang and Stephens's sign. Infinite when there is no fit. */
  readonly shape: number;
  readonly scale: number;
}

const LEAST_GRID_POINTS = 30;
/** A weak prior worth ten values at a shape of one half (Vehtari et al. 2024, appendix G). */
const PRIOR_COUNT = 10;
const PRIOR_SHAPE = 0.5;

/** Owns the workspace for samples of one size. */
export class ParetoFitter {
  /** The grid is over θ = −shape/scale. These are its distances below the bound, in units of 1/(first quartile). */
  private readonly offsets: Float64Array;
  private readonly thetas: Float64Array;
  private readonly logLikelihoods: Float64Array;

  constructor(size: number) {
    const points = LEAST_GRID_POINTS + Math.floor(Math.sqrt(size));
    this.offsets = Float64Array.from({ length: points }, (_, point) => (Math.sqrt(points / (point + 0.5)) - 1) / 3);
    this.thetas = new Float64Array(points);
    this.logLikelihoods = new Float64Array(points);
  }

  /** `sample` is non-negative and ascending. */
  fit(sample: Float64Array): Pareto {
    const { offsets, thetas, logLikelihoods } = this;
    const size = sample.length;
    const quartile = sample[Math.floor(size / 4 + 0.5) - 1];
    for (let point = 0; point < offsets.length; point++) {
      const theta = 1 / sample[size - 1] - offsets[point] / quartile;
      const shape = shapeAt(theta, sample);
      thetas[point] = theta;
      logLikelihoods[point] = size * (Math.log(-theta / shape) - shape - 1);
    }
    const theta = posteriorMean(thetas, logLikelihoods);
    const shape = shapeAt(theta, sample);
    const shrunk = (size * shape + PRIOR_COUNT * PRIOR_SHAPE) / (size + PRIOR_COUNT);
    return { shape: Number.isNaN(shrunk) ? Number.POSITIVE_INFINITY : shrunk, scale: -shape / theta };
  }
}

/** The likeliest shape given θ, which is the mean of log(1 − θx). One logarithm of the product nearly always serves. */
function shapeAt(theta: number, sample: Float64Array): number {
  const size = sample.length;
  let even = size & 1 ? 1 - theta * sample[size - 1] : 1;
  let odd = 1;
  for (let index = 1; index < size; index += 2) {
    even *= 1 - theta * sample[index - 1];
    odd *= 1 - theta * sample[index];
  }
  const total = Math.log(even * odd);
  // The factors lie on one side of 1, so a product in this range never overflowed, and has not lost its digits to the 1.
  return (Math.abs(total) > 1e-3 && Math.abs(total) < 700 ? total : sumOfLogs(theta, sample)) / size;
}

function sumOfLogs(theta: number, sample: Float64Array): number {
  let total = 0;
  for (let index = 0; index < sample.length; index++) total += Math.log1p(-theta * sample[index]);
  return total;
}

function posteriorMean(thetas: Float64Array, logLikelihoods: Float64Array): number {
  let best = logLikelihoods[0];
  for (let point = 1; point < thetas.length; point++) best = Math.max(best, logLikelihoods[point]);
  let weighted = 0;
  let total = 0;
  for (let point = 0; point < thetas.length; point++) {
    const weight = Math.exp(logLikelihoods[point] - best);
    weighted += weight * thetas[point];
    total += weight;
  }
  return weighted / total;
}
