// The incomplete gamma and beta functions without a loop or a branch, so that a graph can differentiate them in every
// argument. Each is a fixed quadrature of the tail that leads away from the mode, good to about seven digits.
import type { Algebra } from "./algebra.ts";

/** A trapezoid rule in u, where s = exp(u − e⁻ᵘ) (Takahasi and Mori 1974). */
const STEP = 0.2;
const NODES = Array.from({ length: 35 }, (_, at) => {
  const u = STEP * at - 3;
  const s = Math.exp(u - Math.exp(-u));
  return { s, weight: STEP * s * (1 + Math.exp(-u)) };
});

/** The integral of exp(exponent(s)) from 0 on. The exponent is concave, and falls from 0 at about `rate`. */
function areaOfTail<T>(a: Algebra<T>, rate: T, exponent: (s: T) => T): T {
  const scale = a.div(1, rate);
  const terms = NODES.map(({ s, weight }) => a.mul(weight, a.exp(exponent(a.mul(s, scale)))));
  return a.mul(
    scale,
    terms.reduce((sum, term) => a.add(sum, term)),
  );
}

/** An exponential, so that a graph can take its logarithm without underflow. */
const tailOrRest = <T>(a: Algebra<T>, isTail: T, logTail: T): T =>
  a.exp(a.select(isTail, logTail, a.log(a.neg(a.expm1(logTail)))));

/** Over log x. The lower tail is first integrated by parts, so that it falls quickly at any shape. */
export function gammaArea<T>(a: Algebra<T>, shape: T, x: T, isUpper: boolean): T {
  const isBelow = a.less(x, a.add(shape, 1));
  const side = a.select(isBelow, -1, 1);
  const power = a.select(isBelow, a.sub(-1, shape), shape);
  const rate = a.add(a.sub(a.mul(side, x), power), a.sqrt(x));
  const area = areaOfTail(a, rate, (s) => a.sub(a.mul(power, s), a.mul(x, a.expm1(a.mul(side, s)))));
  const lead = a.sub(a.sub(a.mul(shape, a.log(x)), x), a.lgamma(shape));
  const logTail = a.add(lead, a.log(a.select(isBelow, a.div(a.add(1, a.mul(x, area)), shape), area)));
  return tailOrRest(a, isUpper ? a.not(isBelow) : isBelow, logTail);
}

/** log(1/B(alpha, beta)), which keeps its digits when one shape is huge. */
export const logBetaReciprocal = <T>(a: Algebra<T>, alpha: T, beta: T): T =>
  a.sub(a.logRising(a.max(alpha, beta), a.min(alpha, beta)), a.lgamma(a.min(alpha, beta)));

/** Likewise over the log odds. Above the mean, the shapes change places. */
export function betaArea<T>(a: Algebra<T>, alpha: T, beta: T, odds: T, isUpper: boolean): T {
  const isBelow = a.less(a.mul(odds, a.add(beta, 1)), a.add(alpha, 1));
  const rest = a.div(1, a.add(1, odds));
  const inOrder = (first: T, second: T): T[] => [a.select(isBelow, first, second), a.select(isBelow, second, first)];
  const [p, q] = inOrder(alpha, beta);
  const [x, y] = inOrder(a.mul(odds, rest), rest);
  const total = a.add(alpha, beta);
  const n = a.add(total, 1);
  // Of two equal forms of the exponent, the one in the smaller of x and 1 − x does not cancel.
  const isSmall = a.less(x, y);
  const side = a.select(isSmall, -1, 1);
  const power = a.select(isSmall, a.sub(-1, p), q);
  const rate = a.add(a.sub(a.mul(a.add(p, 1), y), a.mul(q, x)), a.sqrt(a.mul(n, a.mul(x, y))));
  const area = areaOfTail(a, rate, (s) =>
    a.sub(a.mul(power, s), a.mul(n, a.log1p(a.mul(a.min(x, y), a.expm1(a.mul(side, s)))))),
  );
  const kernel = a.add(a.mul(alpha, a.log1p(a.div(1, odds))), a.mul(beta, a.log1p(odds)));
  const byParts = a.div(a.add(1, a.mul(a.mul(total, x), area)), p);
  const logTail = a.add(a.sub(logBetaReciprocal(a, alpha, beta), kernel), a.log(byParts));
  return tailOrRest(a, isUpper ? a.not(isBelow) : isBelow, logTail);
}
