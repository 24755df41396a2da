// The random-number functions that a family's `draw` may call: exact, and of bounded cost at any argument.
import type { Random } from "./random.ts";
import { log1pExcess, logPoissonMass } from "./saddle-point.ts";

export interface Variate {
  readonly arity: number;
  /** NaN for invalid arguments. A limit that is one point, such as a zero SD or a zero mean count, gives that point. */
  draw(random: Random, ...args: number[]): number;
}

/** Below this mean, counts come from inversion; Hörmann's rejection constants hold from here upward. */
const LEAST_MEAN_FOR_REJECTION = 10;

/** Marsaglia and Tsang (2000), with unit rate. */
function standardGamma(random: Random, shape: number): number {
  if (shape < 1) return standardGamma(random, shape + 1) * random.uniform() ** (1 / shape);
  const d = shape - 1 / 3;
  const c = 1 / (3 * Math.sqrt(d));
  for (;;) {
    const x = random.normal();
    const step = c * x;
    const growth = step * (3 + step * (3 + step));
    if (growth <= -1) continue;
    const u = random.uniform();
    if (u < 1 - 0.0331 * x * x * x * x || Math.log(u) < 0.5 * x * x + d * log1pExcess(growth)) return d + d * growth;
  }
}

/** Inversion for a count whose masses obey P(k) = P(k − 1)·(numerator/k − offset), as both of ours do. */
function invertCount(random: Random, massAtZero: number, numerator: number, offset: number): number {
  for (;;) {
    let left = random.uniform();
    // Rounding can leave a sliver of the uniform beyond the last mass, and then the draw is repeated.
    for (let k = 0, mass = massAtZero; mass > 0; mass *= numerator / ++k - offset) {
      left -= mass;
      if (left <= 0) return k;
    }
  }
}

/** Transformed rejection, algorithm PTRS of Hörmann (1993). */
function poisson(random: Random, rate: number): number {
  if (rate < LEAST_MEAN_FOR_REJECTION) return invertCount(random, Math.exp(-rate), rate, 0);
  const b = 0.931 + 2.53 * Math.sqrt(rate);
  const a = -0.059 + 0.02483 * b;
  const hatArea = 1.1239 + 1.1328 / (b - 3.4);
  const squeeze = 0.9277 - 3.6224 / (b - 2);
  for (;;) {
    const u = random.uniform() - 0.5;
    const v = random.uniform();
    const margin = 0.5 - Math.abs(u);
    const k = Math.floor(((2 * a) / margin + b) * u + 0.43 + rate);
    if (margin >= 0.07 && v <= squeeze) return k;
    if (k >= 0 && Math.log((v * hatArea) / (a / (margin * margin) + b)) <= logPoissonMass(k, rate)) return k;
  }
}

/** Up to a constant, a binomial mass is the product of the Poisson masses of its successes and its failures. */
function logBinomialKernel(k: number, n: number, p: number): number {
  return logPoissonMass(k, n * p) + logPoissonMass(n - k, n * (1 - p));
}

/** Transformed rejection, algorithm BTRS of Hörmann (1993). */
function binomial(random: Random, n: number, p: number): number {
  if (p > 0.5) return n - binomial(random, n, 1 - p);
  if (n * p < LEAST_MEAN_FOR_REJECTION) {
    const odds = p / (1 - p);
    return Math.min(n, invertCount(random, Math.exp(n * Math.log1p(-p)), (n + 1) * odds, odds));
  }
  const sd = Math.sqrt(n * p * (1 - p));
  const b = 1.15 + 2.53 * sd;
  const a = -0.0873 + 0.0248 * b + 0.01 * p;
  const hatArea = (2.83 + 5.1 / b) * sd;
  const squeeze = 0.92 - 4.2 / b;
  for (;;) {
    const u = random.uniform() - 0.5;
    const v = random.uniform();
    const margin = 0.5 - Math.abs(u);
    const k = Math.floor(((2 * a) / margin + b) * u + 0.5 + n * p);
    if (k < 0 || k > n) continue;
    if (margin >= 0.07 && v <= squeeze) return k;
    const logRatioToMode = logBinomialKernel(k, n, p) - logBinomialKernel(Math.floor((n + 1) * p), n, p);
    if (Math.log((v * hatArea) / (a / (margin * margin) + b)) <= logRatioToMode) return k;
  }
}

/** In logarithms, because a gamma variable of small shape underflows. */
function beta(random: Random, a: number, b: number): number {
  const logGamma = (shape: number): number =>
    Math.log(standardGamma(random, shape + 1)) + Math.log(random.uniform()) / shape;
  return 1 / (1 + Math.exp(logGamma(b) - logGamma(a)));
}

function uniformBetween(random: Random, lower: number, upper: number): number {
  // In halves, because the whole width can overflow.
  const halfStep = (upper / 2 - lower / 2) * random.uniform();
  return lower + halfStep + halfStep;
}

const isNonNegative = (x: number): boolean => x >= 0 && x < Number.POSITIVE_INFINITY;
const isPositive = (x: number): boolean => x > 0 && x < Number.POSITIVE_INFINITY;

export const VARIATES: ReadonlyMap<string, Variate> = new Map(
  Object.entries<Variate>({
    normal_rng: {
      arity: 2,
      draw: (random, mu, sigma) =>
        Number.isFinite(mu) && isNonNegative(sigma) ? mu + sigma * random.normal() : Number.NaN,
    },
    uniform_rng: {
      arity: 2,
      draw: (random, a, b) => (isNonNegative(b / 2 - a / 2) ? uniformBetween(random, a, b) : Number.NaN),
    },
    gamma_rng: {
      arity: 2,
      draw: (random, shape, rate) => (isPositive(shape) && rate > 0 ? standardGamma(random, shape) / rate : Number.NaN),
    },
    beta_rng: {
      arity: 2,
      draw: (random, a, b) => (isPositive(a) && isPositive(b) ? beta(random, a, b) : Number.NaN),
    },
    poisson_rng: {
      arity: 1,
      draw: (random, rate) => (isNonNegative(rate) ? poisson(random, rate) : Number.NaN),
    },
    binomial_rng: {
      arity: 2,
      draw: (random, n, p) => (Number.isInteger(n) && n >= 0 && p >= 0 && p <= 1 ? binomial(random, n, p) : Number.NaN),
    },
  }),
);
