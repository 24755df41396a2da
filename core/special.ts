// Special functions, written once and without branches, so that the host and both back ends share them.
import type { Primitives, Special } from "./algebra.ts";

/** Horner's rule, with the constant term first. */
function polynomial<T>(a: Primitives<T>, x: T, coefficients: readonly number[]): T {
  let value = a.mul(x, coefficients[coefficients.length - 1]);
  for (let power = coefficients.length - 2; power > 0; power--) value = a.mul(x, a.add(value, coefficients[power]));
  return a.add(value, coefficients[0]);
}

// From 8 upward, seven terms of Stirling's series leave an error under 10⁻¹⁵. Smaller arguments are shifted by 8.
const SHIFT = 8;
const BERNOULLI_NUMBERS = [1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6];
const LGAMMA_SERIES = BERNOULLI_NUMBERS.map((value, k) => value / ((2 * k + 2) * (2 * k + 1)));
const DIGAMMA_SERIES = BERNOULLI_NUMBERS.map((value, k) => value / (2 * k + 2));
export const HALF_LOG_TWO_PI = 0.5 * Math.log(2 * Math.PI);

function shifted<T>(a: Primitives<T>, x: T): { isSmall: T; z: T } {
  const isSmall = a.less(x, SHIFT);
  return { isSmall, z: a.select(isSmall, a.add(x, SHIFT), x) };
}

/** Folds `term(x + i)` over the steps of the shift. */
function overShift<T>(a: Primitives<T>, x: T, combine: (left: T, right: T) => T, term: (stepped: T) => T): T {
  let total = term(x);
  for (let step = 1; step < SHIFT; step++) total = combine(total, term(a.add(x, step)));
  return total;
}

const shiftProduct = <T>(a: Primitives<T>, x: T): T => overShift(a, x, a.mul, (stepped) => stepped);
const shiftReciprocals = <T>(a: Primitives<T>, x: T): T => overShift(a, x, a.add, (stepped) => a.div(1, stepped));

function lgammaTail<T>(a: Primitives<T>, z: T): T {
  const r = a.div(1, z);
  return a.mul(r, polynomial(a, a.mul(r, r), LGAMMA_SERIES));
}

/** log z − digamma(z) */
function digammaTail<T>(a: Primitives<T>, z: T): T {
  const r = a.div(1, z);
  return a.mul(r, a.add(0.5, a.mul(r, polynomial(a, a.mul(r, r), DIGAMMA_SERIES))));
}

/** For x ≥ 0; below that it is NaN, through the root. */
function lgamma<T>(a: Primitives<T>, x: T): T {
  const { isSmall, z } = shifted(a, x);
  const stirling = a.add(a.sub(a.mul(a.sub(z, 0.5), a.log(z)), z), a.add(lgammaTail(a, z), HALF_LOG_TWO_PI));
  return a.sub(stirling, a.log(a.select(isSmall, a.select(a.less(x, 0), a.sqrt(x), shiftProduct(a, x)), 1)));
}

function digamma<T>(a: Primitives<T>, x: T): T {
  const { isSmall, z } = shifted(a, x);
  return a.sub(a.sub(a.log(z), digammaTail(a, z)), a.select(isSmall, shiftReciprocals(a, x), 0));
}

function trigamma<T>(a: Primitives<T>, x: T): T {
  const { isSmall, z } = shifted(a, x);
  const r = a.div(1, z);
  const series = a.mul(r, a.add(1, a.mul(r, a.add(0.5, a.mul(r, polynomial(a, a.mul(r, r), BERNOULLI_NUMBERS))))));
  const steps = overShift(a, x, a.add, (stepped) => a.div(1, a.mul(stepped, stepped)));
  return a.add(series, a.select(isSmall, steps, 0));
}

function logRising<T>(a: Primitives<T>, x: T, n: T): T {
  const { isSmall, z } = shifted(a, x);
  const top = a.add(z, n);
  const main = a.add(a.sub(a.mul(a.sub(z, 0.5), a.log1p(a.div(n, z))), n), a.mul(n, a.log(top)));
  const tails = a.sub(lgammaTail(a, top), lgammaTail(a, z));
  // Factor by factor, because the two products alone would overflow in single precision.
  const steps = a.log(overShift(a, x, a.mul, (stepped) => a.div(stepped, a.add(stepped, n))));
  return a.add(a.add(main, tails), a.select(isSmall, steps, 0));
}

function digammaRise<T>(a: Primitives<T>, x: T, n: T): T {
  const { isSmall, z } = shifted(a, x);
  const tails = a.sub(digammaTail(a, z), digammaTail(a, a.add(z, n)));
  const steps = overShift(a, x, a.add, (stepped) => a.div(a.div(n, a.add(stepped, n)), stepped));
  return a.add(a.add(a.log1p(a.div(n, z)), tails), a.select(isSmall, steps, 0));
}

// Φ(−x)·exp(x²/2)/t as a polynomial in 2t − 1, with t = 4/(4 + x): a Chebyshev fit, good to 10⁻¹⁵ for all x ≥ 0.
const NORMAL_TAIL = [
  0.18882128260393785, 0.15197416049297324, 0.09678435018555664, 0.04663046448989468, 0.01509914372259023,
  0.0018850472422229046, -0.0008699230891628756, -0.0004077046213683964, 3.3336052290036945e-5, 5.7773784446822336e-5,
  -4.769190076797745e-7, -8.78640058976113e-6, 1.7865053828168654e-7, 1.480723444385482e-6, -1.5623877693912945e-7,
  -2.5674601753579823e-7, 6.61834320494967e-8, 4.055790802133918e-8, -1.9695900856734096e-8, -4.892402234993512e-9,
  4.01684673933235e-9, 3.19308785823943e-10, -4.221644241696684e-10,
];

/** Φ(−|x|), as a factor times the exponential of an exponent. */
function normalTail<T>(a: Primitives<T>, x: T): { factor: T; exponent: T } {
  const t = a.div(4, a.add(4, a.abs(x)));
  return { factor: a.mul(t, polynomial(a, a.sub(a.mul(2, t), 1), NORMAL_TAIL)), exponent: a.mul(-0.5, a.mul(x, x)) };
}

function normalCdf<T>(a: Primitives<T>, x: T): T {
  const { factor, exponent } = normalTail(a, x);
  const tail = a.mul(factor, a.exp(exponent));
  return a.select(a.less(x, 0), tail, a.sub(1, tail));
}

function logNormalCdf<T>(a: Primitives<T>, x: T): T {
  const { factor, exponent } = normalTail(a, x);
  return a.select(a.less(x, 0), a.add(a.log(factor), exponent), a.log1p(a.neg(a.mul(factor, a.exp(exponent)))));
}

/** e^−|x|, which softplus and the logistic share in a graph, at both x and −x. */
const decay = <T>(a: Primitives<T>, x: T): T => a.exp(a.neg(a.abs(x)));

export const SPECIALS: Record<Special, <T>(a: Primitives<T>, ...args: T[]) => T> = {
  pow: (a, x, y) => a.exp(a.mul(y, a.log(x))),
  softplus: (a, x) => a.add(a.max(x, 0), a.log1p(decay(a, x))),
  logistic: (a, x) => a.mul(a.select(a.less(x, 0), decay(a, x), 1), a.div(1, a.add(1, decay(a, x)))),
  lgamma,
  digamma,
  trigamma,
  logRising,
  digammaRise,
  normalCdf,
  logNormalCdf,
};
