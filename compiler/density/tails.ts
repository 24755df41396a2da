// The probability of an interval over any algebra, for truncation and censoring: from the family's cdf, or else from
// a fixed sum or quadrature of its density.
import type { Algebra } from "../../core/algebra.ts";
import type { Expression } from "../../grammar/ast.ts";
import type { FamilySpec } from "../../grammar/spec.ts";
import { SUPPORTS } from "../families/support.ts";

export interface SymbolicLaw<T> {
  readonly a: Algebra<T>;
  readonly constant: (value: number) => T;
  readonly family: FamilySpec;
  /** As in `FamilySpec`. */
  readonly reach: number;
  readonly lower?: T;
  readonly upper?: T;
  at(expression: Expression, y: T): T;
  logDensity(y: T): T;
}

/** The logarithm of an empty part of a probability. It is finite, so that differences of it are numbers. */
export const LOG_NOTHING = -1e6;

/** The logarithms of P(Y ≤ x) and P(Y > x). */
type Tails<T> = readonly [below: T, above: T];

const logComplement = <T>(a: Algebra<T>, logP: T): T => a.log(a.neg(a.expm1(logP)));
const total = <T>(a: Algebra<T>, terms: readonly T[]): T => terms.reduce((sum, term) => a.add(sum, term));

/** Terms this far below the largest are left out, and with them any overflow in their derivatives. */
const NEGLIGIBLE = -40;
const relativeTo = <T>(a: Algebra<T>, top: T, height: T): T =>
  a.select(a.less(NEGLIGIBLE, a.sub(height, top)), a.exp(a.sub(height, top)), 0);

function logSum<T>(a: Algebra<T>, heights: readonly T[]): T {
  // The floor has no derivative, and the sum does not depend on the shift.
  const top = a.floor(heights.reduce((most, height) => a.max(most, height)));
  const terms = heights.map((height) => relativeTo(a, top, height));
  return a.add(top, a.log(total(a, terms)));
}

/** An upper tail this small is summed over the next few counts, as its complement has too few digits left. */
const SMALL_TAIL = 1e-5;
const COUNTS_BEYOND = 40;

function summedTails<T>({ a, constant, reach, logDensity }: SymbolicLaw<T>, x: T): Tails<T> {
  const heights = Array.from({ length: reach + 1 + COUNTS_BEYOND }, (_, k) => logDensity(constant(k)));
  const upToX = heights.slice(0, reach + 1).map((height, k) => a.select(a.lessEqual(k, x), height, LOG_NOTHING));
  const beyondX = heights.map((height, k) => a.select(a.lessEqual(k, x), LOG_NOTHING, height));
  const below = logSum(a, upToX);
  return [below, a.select(a.less(-SMALL_TAIL, below), logSum(a, beyondX), logComplement(a, below))];
}

/** A trapezoid rule in u, where s = exp(π/2 · sinh u) (Takahasi and Mori 1974). It copes with tails that fall like a power. */
const STEP = 0.1;
const NODES = Array.from({ length: 61 }, (_, at) => {
  const u = STEP * at - 3;
  const s = Math.exp((Math.PI / 2) * Math.sinh(u));
  return { s, weight: STEP * s * (Math.PI / 2) * Math.cosh(u) };
});

/** The support laid over the real line: the position of `x`, and the log density at any position. */
function stretched<T>(law: SymbolicLaw<T>, x: T): { position: T; unit: number; height: (t: T) => T } {
  const { a, constant, family, reach, logDensity } = law;
  const end = (own: T | undefined, usual: number, inner: Algebra<T>["max"]): T | undefined =>
    Number.isFinite(usual) ? inner(own ?? constant(usual), usual) : own;
  const lower = end(law.lower, SUPPORTS[family.support].lower, a.max);
  const upper = end(law.upper, SUPPORTS[family.support].upper, a.min);
  if (lower !== undefined && upper !== undefined) {
    const width = a.sub(upper, lower);
    const logSlope = (t: T): T => a.sub(a.log(width), a.add(a.softplus(t), a.softplus(a.neg(t))));
    // Nearer to an end, the value would be rounded onto it.
    const inside = (t: T): T => a.add(logDensity(a.add(lower, a.mul(width, a.logistic(t)))), logSlope(t));
    const height = (t: T): T => a.select(a.less(a.logistic(a.abs(t)), 1), inside(t), LOG_NOTHING);
    return { position: a.log(a.div(a.sub(x, lower), a.sub(upper, x))), unit: 1, height };
  }
  const bound = lower ?? upper;
  if (bound === undefined) return { position: x, unit: reach, height: logDensity };
  const side = lower === undefined ? -1 : 1;
  function height(t: T): T {
    const y = a.add(bound as T, a.mul(side, a.exp(a.mul(side, t))));
    return a.select(a.equal(y, bound as T), LOG_NOTHING, a.add(logDensity(y), a.mul(side, t)));
  }
  return { position: a.mul(side, a.log(a.mul(side, a.sub(x, bound)))), unit: 1, height };
}

/** Integrates the tail that leads away from the mode, on a scale set by the density's slope and curvature at `x`. */
function integratedTails<T>(law: SymbolicLaw<T>, x: T): Tails<T> {
  const { a } = law;
  const { position, unit, height } = stretched(law, x);
  const step = 0.02 * unit;
  const [before, top, after] = [-step, 0, step].map((shift) => height(a.add(position, shift)));
  const isRising = a.less(before, after);
  const bend = a.sqrt(a.abs(a.sub(a.add(before, after), a.mul(2, top))));
  const rate = a.add(a.div(a.add(a.mul(0.5, a.abs(a.sub(after, before))), bend), step), 0.1 / unit);
  // The floor has no derivative, and the integral does not depend on the scale.
  const logScale = a.mul(-0.25, a.floor(a.mul(4, a.log(rate))));
  const stride = a.mul(a.select(isRising, -1, 1), a.exp(logScale));
  const terms = NODES.map(({ s, weight }) =>
    a.mul(weight, relativeTo(a, top, height(a.add(position, a.mul(s, stride))))),
  );
  const tail = a.add(a.add(top, logScale), a.log(total(a, terms)));
  const rest = logComplement(a, tail);
  return [a.select(isRising, tail, rest), a.select(isRising, rest, tail)];
}

function tailsInside<T>(law: SymbolicLaw<T>, x: T): Tails<T> {
  const { a, family, at } = law;
  const [cdf, ccdf] = [family.cdf, family.ccdf].map((expression) => expression && at(expression, x));
  if (cdf === undefined && ccdf === undefined) {
    return SUPPORTS[family.support].isDiscrete ? summedTails(law, x) : integratedTails(law, x);
  }
  return [a.log(cdf ?? a.sub(1, ccdf as T)), a.log(ccdf ?? a.sub(1, cdf as T))];
}

function tailsAt<T>(law: SymbolicLaw<T>, point: T): Tails<T> {
  const { a, family, lower, upper } = law;
  const usual = SUPPORTS[family.support];
  const x = usual.isDiscrete ? a.floor(point) : point;
  const before = usual.isDiscrete || family.hasZero ? a.less : a.lessEqual;
  const isAny = (ends: readonly (T | number | undefined)[], test: (end: T | number) => T): T | number =>
    ends.reduce<T | number>(
      (any, end) => (end === undefined || end === Infinity || end === -Infinity ? any : a.or(any, test(end))),
      0,
    );
  const isNone = isAny([usual.lower, lower], (end) => before(x, end));
  const isAll = isAny([usual.upper, upper], (end) => a.lessEqual(end, x));
  const [below, above] = tailsInside(law, x);
  return [
    a.select(isNone, LOG_NOTHING, a.select(isAll, 0, below)),
    a.select(isNone, 0, a.select(isAll, LOG_NOTHING, above)),
  ];
}

/** log P(from ≤ Y ≤ to). An end that is left out is infinite. */
export function logMass<T>(law: SymbolicLaw<T>, from: T | undefined, to: T | undefined): T {
  const { a, family } = law;
  const justBefore = (x: T): T =>
    SUPPORTS[family.support].isDiscrete ? a.sub(a.neg(a.floor(a.neg(x))), 1) : family.hasZero ? a.sub(x, 1e-30) : x;
  const start = from === undefined ? undefined : tailsAt(law, justBefore(from));
  const end = to === undefined ? undefined : tailsAt(law, to);
  if (!start || !end) return start?.[1] ?? end?.[0] ?? law.constant(0);
  // The difference of the two smaller tails keeps its digits.
  const isLow = a.less(start[0], -Math.LN2);
  const [larger, smaller] = [a.select(isLow, end[0], start[1]), a.select(isLow, start[0], end[1])];
  return a.select(a.less(smaller, larger), a.add(larger, logComplement(a, a.sub(smaller, larger))), LOG_NOTHING);
}
