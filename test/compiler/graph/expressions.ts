// The element-wise steps of random graphs: every operation, the shapes that the simplifier looks for, and guarded branches.
import type { Algebra } from "../../../core/algebra.ts";

export type Expression = <T>(a: Algebra<T>, x: T, y: T, z: T) => T;

const positive = <T>(a: Algebra<T>, x: T): T => a.add(a.abs(x), 0.25);

export const EXPRESSIONS: Record<string, Expression> = {
  add: (a, x, y) => a.add(x, y),
  sub: (a, x, y) => a.sub(x, y),
  mul: (a, x, y) => a.mul(x, y),
  div: (a, x, y) => a.div(x, positive(a, y)),
  min: (a, x, y) => a.min(x, y),
  max: (a, x, y) => a.max(x, y),
  floor: (a, x) => a.floor(x),
  sqrt: (a, x) => a.sqrt(positive(a, x)),
  exp: (a, x) => a.exp(x),
  expm1: (a, x) => a.expm1(x),
  log: (a, x) => a.log(positive(a, x)),
  log1p: (a, x) => a.log1p(a.mul(x, x)),
  pow: (a, x, y) => a.pow(positive(a, x), a.logistic(y)),
  softplus: (a, x) => a.softplus(x),
  normalCdf: (a, x) => a.normalCdf(x),
  lgamma: (a, x) => a.lgamma(positive(a, x)),
  digamma: (a, x) => a.digamma(positive(a, x)),
  logRising: (a, x, y) => a.logRising(positive(a, x), a.abs(y)),
  digammaRise: (a, x, y) => a.digammaRise(positive(a, x), a.abs(y)),

  negatedSums: (a, x, y, z) => a.sub(a.add(a.neg(x), y), a.add(z, a.neg(y))),
  negatedDifferences: (a, x, y, z) => a.sub(a.sub(a.neg(x), y), a.neg(a.sub(0, z))),
  negatedProducts: (a, x, y, z) => a.add(a.mul(a.neg(x), y), a.mul(a.mul(-1, z), a.abs(a.neg(x)))),
  negatedQuotients: (a, x, y) => a.add(a.div(a.neg(x), positive(a, y)), a.div(y, a.neg(positive(a, x)))),
  identities: (a, x, y, z) => a.add(a.add(a.mul(1, x), a.mul(y, 0)), a.sub(a.sub(z, z), a.div(0, positive(a, y)))),
  scaledTwice: (a, x) => a.mul(1.5, a.mul(x, -0.25)),
  wholePowers: (a, x, y) => a.add(a.mul(a.pow(x, 3), a.pow(y, 0)), a.pow(positive(a, y), -2)),
  root: (a, x) => a.pow(positive(a, x), 0.5),
  inverses: (a, x, y) => a.sub(a.log(a.add(1, a.expm1(x))), a.log1p(a.expm1(y))),
  logOfOnePlus: (a, x) => a.log(a.add(a.mul(x, x), 1)),
  logsOfLogistic: (a, x, y) => a.sub(a.log(a.logistic(x)), a.log(a.sub(1, a.logistic(y)))),
  logsOfNormalCdf: (a, x, y) => a.sub(a.log(a.normalCdf(x)), a.log1p(a.neg(a.normalCdf(y)))),

  less: (a, x, y, z) => a.select(a.less(x, y), z, a.mul(x, y)),
  truthAsNumber: (a, x, y, z) => a.mul(a.lessEqual(x, y), z),
  numberAsTruth: (a, x, y, z) => a.select(a.floor(x), y, z),
  and: (a, x, y, z) => a.select(a.and(a.less(0, x), a.not(a.equal(y, 1))), z, x),
  or: (a, x, y, z) => a.select(a.or(a.less(x, 0), a.not(a.not(a.less(z, y)))), y, z),
  constantTruths: (a, x, y, z) => a.select(a.or(a.and(1, a.less(x, y)), a.and(a.less(y, z), 0)), a.select(1, x, y), z),
  guardedLog: (a, x, y, z) => a.select(a.less(0, x), a.mul(a.log(x), y), z),
  guardedRoot: (a, x, y, z) => a.select(a.lessEqual(x, 0), z, a.mul(a.sqrt(x), y)),
  guardedDivision: (a, x, y, z) => a.select(a.equal(x, 0), z, a.div(y, x)),
  guardedTest: (a, x, y, z) => a.select(a.less(0, x), a.select(a.less(a.log(x), y), a.sqrt(x), y), z),
};
