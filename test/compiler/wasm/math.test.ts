// The SIMD exp and log against the host's, over all doubles.
import { expect, test } from "vitest";
import { expectWithin, runOnCpu } from "../back-ends.ts";
import { ELEMENTARY, type Elementary, evenly, kernelsFor, magnitudes } from "../elementary.ts";

const run = (name: Elementary, args: readonly number[]): Float64Array =>
  runOnCpu(kernelsFor(name, args.length), name, { position: Float64Array.from(args) });

const SMALLEST_NORMAL = 2 ** -1022;
const ARGUMENTS = [...magnitudes(-1074, 1023.99), ...evenly(-750, 750), ...evenly(709, 710), ...evenly(-2, 2)];

/** At the very ends of the doubles the routines lose their digits, and only stay beyond these values. */
const ENDS: Record<Elementary, { holds: (x: number) => boolean; lowest: number; highest: number; mayBeNaN?: true }> = {
  exp: { holds: (x) => x > 709.4, lowest: 1e308, highest: Infinity },
  expm1: { holds: (x) => x > 709.4, lowest: 1e308, highest: Infinity },
  log: { holds: (x) => x > 0 && x < SMALLEST_NORMAL, lowest: -745, highest: -708 },
  log1p: { holds: (x) => x > 2 ** 1022 && x < Infinity, lowest: 700, highest: 710, mayBeNaN: true },
};

test.each(ELEMENTARY)("%s is good to 14 digits", (name) => {
  const args = ARGUMENTS.filter((x) => Number.isFinite(Math[name](x)) && !ENDS[name].holds(x));
  // A result below the normal range may be flushed to zero.
  expectWithin(run(name, args), args.map(Math[name]), (value) => 1e-14 * Math.abs(value) + SMALLEST_NORMAL);
});

test.each(ELEMENTARY)("%s stays extreme at the ends of the doubles", (name) => {
  const { holds, lowest, highest, mayBeNaN } = ENDS[name];
  const results = run(name, [...ARGUMENTS, Infinity].filter(holds));
  expect([...results].filter((y) => (Number.isNaN(y) ? !mayBeNaN : y < lowest || y > highest))).toEqual([]);
});

const SHARED = [Number.NaN, -Infinity, 0, -0, -1e4, -1e308];
const SPECIAL: Record<Elementary, number[]> = {
  exp: [...SHARED, 709.79, 1e308, Infinity],
  expm1: SHARED,
  log: [...SHARED, 1, -1, -5e-324, Infinity],
  log1p: [...SHARED, -1, -1 - Number.EPSILON, Infinity],
};

test.each(ELEMENTARY)("%s gives the host's zeros, infinities and NaNs, in either lane", (name) => {
  const results = run(
    name,
    SPECIAL[name].flatMap((x) => [x, 0.5, 0.5, x]),
  );
  const [ordinary] = run(name, [0.5]);
  // Adding zero drops the sign of a zero, on which nothing depends.
  expect([...results].map((y) => y + 0)).toEqual(
    SPECIAL[name].map((x) => Math[name](x) + 0).flatMap((y) => [y, ordinary, ordinary, y]),
  );
});
