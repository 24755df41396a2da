// The scalar operations on the host's own numbers.
import type { Algebra, Primitives, Specials } from "./algebra.ts";
import { SPECIALS } from "./special.ts";

const primitives: Primitives<number> = {
  add: (x, y) => x + y,
  sub: (x, y) => x - y,
  mul: (x, y) => x * y,
  div: (x, y) => x / y,
  // Callers that look an operation up by name pass three arguments, and Math.min would read the undefined one.
  min: (x, y) => Math.min(x, y),
  max: (x, y) => Math.max(x, y),
  neg: (x) => -x,
  abs: Math.abs,
  floor: Math.floor,
  sqrt: Math.sqrt,
  exp: Math.exp,
  expm1: Math.expm1,
  log: Math.log,
  log1p: Math.log1p,
  less: (x, y) => (x < y ? 1 : 0),
  lessEqual: (x, y) => (x <= y ? 1 : 0),
  equal: (x, y) => (x === y ? 1 : 0),
  and: (x, y) => (x && y ? 1 : 0),
  or: (x, y) => (x || y ? 1 : 0),
  not: (x) => (x ? 0 : 1),
  select: (test, yes, no) => (test ? yes : no),
};

const specials = Object.fromEntries(
  Object.entries(SPECIALS).map(([name, define]) => [name, (x: number, y: number) => define(primitives, x, y)]),
) as unknown as Specials<number>;

export const numbers: Algebra<number> = { ...primitives, ...specials, pow: Math.pow };
