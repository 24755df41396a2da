// The regularised incomplete gamma and beta functions on the host's numbers. Either tail keeps its digits when it is small.
import { logFactorialExcess, logPoissonMass } from "./saddle-point.ts";

/** Up to this whole shape, a finite sum is quicker than a continued fraction. */
const LONGEST_SUM = 40;
/** A fraction needs about the cube root of its shapes in terms. */
const MOST_TERMS = 1_000_000;
const TINY = 1e-300;

/** first + a₁/(b₁ + a₂/(b₂ + …)), by Lentz's method. */
function fraction(first: number, numerator: (n: number) => number, denominator: (n: number) => number): number {
  let value = first || TINY;
  for (let n = 1, c = value, d = 0; n < MOST_TERMS; n++) {
    const a = numerator(n);
    const b = denominator(n);
    d = 1 / (b + a * d || TINY);
    c = b + a / c || TINY;
    value *= c * d;
    if (!(Math.abs(c * d - 1) > 1e-15)) break;
  }
  return value;
}

/** The sum of `count` masses that obey P(k) = P(k − 1)·(ratio + excess/k). */
function sumOfMasses(first: number, ratio: number, excess: number, count: number): number {
  let sum = first;
  for (let k = 1, mass = first; k < count; k++) {
    mass *= ratio + excess / k;
    sum += mass;
  }
  return Math.min(sum, 1);
}

const isShortSum = (shape: number): boolean => shape <= LONGEST_SUM && Number.isInteger(shape);

/** The probability that a gamma variable with shape `a` and rate 1 lies below `x`, or above it. */
export function gammaTail(a: number, x: number, isUpper: boolean): number {
  if (!(a > 0 && x >= 0)) return Number.NaN;
  if (x === 0 || x === Infinity) return isUpper === (x === 0) ? 1 : 0;
  if (isUpper && isShortSum(a) && x < 700) return sumOfMasses(Math.exp(-x), 0, x, a);
  const lead = a * Math.exp(logPoissonMass(a, x));
  const isAbove = x > a + 0.5;
  // Legendre's fraction above the mean, and below it the limit of the beta function's.
  const divisor = isAbove
    ? fraction(
        x - a + 1,
        (n) => n * (a - n),
        (n) => x - a + 1 + 2 * n,
      )
    : fraction(
        (a / (a + 1)) * (a - x + 1),
        (n) => (a + (n - 1)) * n * (x / (a + (2 * n - 1))) ** 2,
        (n) => n + (n * x) / (a + (2 * n - 1)) + ((a + n) / (a + 2 * n + 1)) * (a - x + 1 + 2 * n),
      );
  const tail = lead === 0 ? 0 : Math.min(1, lead / divisor);
  return isAbove === isUpper ? tail : 1 - tail;
}

/** Below the mean, by the fraction of DiDonato and Morris (1992), which never subtracts x from 1. */
function lowerBetaTail(a: number, b: number, x: number, y: number): number {
  const total = a + b;
  const logMass = logPoissonMass(a, total * x) + logPoissonMass(b, total * y) + logFactorialExcess(total);
  const lead = a * (b / total) * Math.exp(logMass);
  if (lead === 0) return 0;
  const gap = a * y - b * x + 1;
  const divisor = fraction(
    (a / (a + 1)) * gap,
    (n) => (a + (n - 1)) * (total + (n - 1)) * n * (b - n) * (x / (a + (2 * n - 1))) ** 2,
    (n) => n + (n * (b - n) * x) / (a + (2 * n - 1)) + ((a + n) / (a + 2 * n + 1)) * (gap + n * (1 + y)),
  );
  return Math.min(1, lead / divisor);
}

/** The same for a beta variable, at the x whose `odds` are x/(1 − x). Odds keep the digits of both x and 1 − x. */
export function betaTail(a: number, b: number, odds: number, isUpper: boolean): number {
  if (!(a > 0 && b > 0 && odds >= 0)) return Number.NaN;
  if (odds === 0 || odds === Infinity) return isUpper === (odds === 0) ? 1 : 0;
  const y = 1 / (1 + odds);
  if (!isUpper && isShortSum(b)) {
    const first = Math.exp(-a * Math.log1p(1 / odds));
    if (first > TINY) return sumOfMasses(first, y, (a - 1) * y, b);
  }
  const isAbove = odds * (b + 1) > a + 1;
  const tail = isAbove ? lowerBetaTail(b, a, y, odds * y) : lowerBetaTail(a, b, odds * y, y);
  return isAbove === isUpper ? tail : 1 - tail;
}
