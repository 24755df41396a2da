// The range of each operation's valid results. Most tests for an invalid number can never hold, and this shows which.
import type { Primitive } from "../../core/algebra.ts";

/** An infinite end means that the value may have overflowed. */
export type Range = readonly [low: number, high: number];

const LARGEST_SINGLE = 3.4028234663852886e38;
export const FINITE: Range = [-LARGEST_SINGLE, LARGEST_SINGLE];
const UNKNOWN: Range = [-Infinity, Infinity];

export const SMALLEST = 2 ** -126;
export const HIGHEST_EXPONENT = 88;

const spanOf = (...values: number[]): Range => [Math.min(...values), Math.max(...values)];
const corners = (x: Range, y: Range, f: (x: number, y: number) => number): Range =>
  spanOf(...x.flatMap((one) => y.map((other) => f(one, other))));
const clamped = (x: Range, low: number, high: number): number[] => x.map((end) => Math.min(Math.max(end, low), high));
/** The result of a rising function, which is finite wherever it is valid. */
const rising =
  (f: (x: number) => number, low: number, high = LARGEST_SINGLE) =>
  (x: Range): Range =>
    spanOf(...clamped(x, low, high).map(f));

const RULES: Partial<Record<Primitive, (x: Range, y: Range, z: Range) => Range>> = {
  add: (x, y) => [x[0] + y[0], x[1] + y[1]],
  sub: (x, y) => [x[0] - y[1], x[1] - y[0]],
  mul: (x, y) => corners(x, y, (a, b) => a * b),
  div: (x, y) => (y[0] > 0 || y[1] < 0 ? corners(x, y, (a, b) => a / b) : UNKNOWN),
  min: (x, y) => spanOf(...clamped(corners(x, y, Math.min), ...FINITE)),
  max: (x, y) => spanOf(...clamped(corners(x, y, Math.max), ...FINITE)),
  neg: ([low, high]) => [-high, -low],
  abs: ([low, high]) => [Math.max(low, -high, 0), Math.max(-low, high)],
  floor: (x) => spanOf(...x.map(Math.floor)),
  sqrt: rising(Math.sqrt, 0),
  exp: rising(Math.exp, -Infinity, HIGHEST_EXPONENT),
  expm1: rising(Math.expm1, -Infinity, HIGHEST_EXPONENT),
  log: rising(Math.log, SMALLEST),
  log1p: rising(Math.log1p, -1 + 2 ** -24),
  select: (_, yes, no) => spanOf(...yes, ...no),
};

/** Truth values have no range. Ends are rounded as the device rounds, so one that is too large becomes infinite. */
export function rangeOf(op: Primitive, [x, y, z]: readonly Range[]): Range {
  const [low, high] = (RULES[op]?.(x, y, z) ?? UNKNOWN).map(Math.fround);
  return low <= high ? [low, high] : UNKNOWN;
}

export const mayOverflow = (range: Range): boolean => !range.every(Number.isFinite);
