// The scalar operations, over any kind of value: numbers on the host, or nodes of a graph.

type Unary<T> = (x: T | number) => T;
type Binary<T> = (x: T | number, y: T | number) => T;

/** What a back end must be able to print. Truth values are 1 and 0 on the host. */
export interface Primitives<T> {
  add: Binary<T>;
  sub: Binary<T>;
  mul: Binary<T>;
  div: Binary<T>;
  min: Binary<T>;
  max: Binary<T>;
  neg: Unary<T>;
  abs: Unary<T>;
  floor: Unary<T>;
  sqrt: Unary<T>;
  exp: Unary<T>;
  expm1: Unary<T>;
  log: Unary<T>;
  log1p: Unary<T>;
  less: Binary<T>;
  lessEqual: Binary<T>;
  equal: Binary<T>;
  and: Binary<T>;
  or: Binary<T>;
  not: Unary<T>;
  select: (test: T | number, yes: T | number, no: T | number) => T;
}

/** Functions with a derivative rule of their own, which `special.ts` writes once in terms of the primitives. */
export interface Specials<T> {
  pow: Binary<T>;
  /** log(1 + eˣ) */
  softplus: Unary<T>;
  logistic: Unary<T>;
  lgamma: Unary<T>;
  digamma: Unary<T>;
  trigamma: Unary<T>;
  /** lgamma(x + n) − lgamma(x), without the cancellation at large x. */
  logRising: Binary<T>;
  /** digamma(x + n) − digamma(x), likewise. */
  digammaRise: Binary<T>;
  normalCdf: Unary<T>;
  logNormalCdf: Unary<T>;
}

export type Algebra<T> = Primitives<T> & Specials<T>;
export type Primitive = keyof Primitives<unknown>;
export type Special = keyof Specials<unknown>;
export type Operation = Primitive | Special;
