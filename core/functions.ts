// The element-wise functions and operators of the expression language, for tables and for densities alike.
import type { Algebra } from "./algebra.ts";

export interface ScalarFunction {
  readonly arity: number;
  readonly apply: <T>(a: Algebra<T>, ...args: T[]) => T;
}

const unary = (apply: <T>(a: Algebra<T>, x: T) => T): ScalarFunction => ({ arity: 1, apply });
const binary = (apply: <T>(a: Algebra<T>, x: T, y: T) => T): ScalarFunction => ({ arity: 2, apply });

export const FUNCTIONS: ReadonlyMap<string, ScalarFunction> = new Map(
  Object.entries({
    abs: unary((a, x) => a.abs(x)),
    sqrt: unary((a, x) => a.sqrt(x)),
    exp: unary((a, x) => a.exp(x)),
    expm1: unary((a, x) => a.expm1(x)),
    log: unary((a, x) => a.log(x)),
    log1p: unary((a, x) => a.log1p(x)),
    floor: unary((a, x) => a.floor(x)),
    ceiling: unary((a, x) => a.neg(a.floor(a.neg(x)))),
    sign: unary((a, x) => a.select(a.less(0, x), 1, a.select(a.less(x, 0), -1, 0))),
    pmin: binary((a, x, y) => a.min(x, y)),
    pmax: binary((a, x, y) => a.max(x, y)),
    logit: unary((a, p) => a.sub(a.log(p), a.log(a.sub(1, p)))),
    inv_logit: unary((a, x) => a.logistic(x)),
    Phi: unary((a, x) => a.normalCdf(x)),
    log1p_exp: unary((a, x) => a.softplus(x)),
    log_sum_exp: binary((a, x, y) => a.add(a.max(x, y), a.softplus(a.sub(a.min(x, y), a.max(x, y))))),
    lgamma: unary((a, x) => a.lgamma(x)),
    lchoose: binary((a, n, k) => a.sub(a.logRising(a.add(a.sub(n, k), 1), k), a.lgamma(a.add(k, 1)))),
    log_rising_factorial: binary((a, x, n) => a.logRising(x, n)),
    if: { arity: 3, apply: (a, test, yes, no) => a.select(test, yes, no) } satisfies ScalarFunction,
  }),
);

export const OPERATORS: ReadonlyMap<string, ScalarFunction> = new Map(
  Object.entries({
    "+": binary((a, x, y) => a.add(x, y)),
    "-": binary((a, x, y) => a.sub(x, y)),
    "*": binary((a, x, y) => a.mul(x, y)),
    "/": binary((a, x, y) => a.div(x, y)),
    "^": binary((a, x, y) => a.pow(x, y)),
    "%": binary((a, x, y) => a.sub(x, a.mul(y, a.floor(a.div(x, y))))),
    "<": binary((a, x, y) => a.less(x, y)),
    "<=": binary((a, x, y) => a.lessEqual(x, y)),
    ">": binary((a, x, y) => a.less(y, x)),
    ">=": binary((a, x, y) => a.lessEqual(y, x)),
    "==": binary((a, x, y) => a.equal(x, y)),
    "!=": binary((a, x, y) => a.not(a.equal(x, y))),
    and: binary((a, x, y) => a.and(x, y)),
    or: binary((a, x, y) => a.or(x, y)),
  }),
);

export const CONSTANTS: ReadonlyMap<string, number> = new Map([["pi", Math.PI]]);
