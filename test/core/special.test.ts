import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Special } from "../../core/algebra.ts";
import { numbers } from "../../core/numbers.ts";
import { SPECIALS } from "../../core/special.ts";

/** Arguments, then mpmath's value, as written by fixtures/special.py. */
const POINTS: Record<Special, number[][]> = JSON.parse(
  readFileSync(new URL("fixtures/special.json", import.meta.url), "utf8"),
);

/** The size that an error is measured against. It is the value's own, except where larger terms cancel. */
function scaleOf(name: Special, value: number, x: number): number {
  // These cross zero, and are only ever added to other terms.
  if (name === "lgamma" || name === "digamma" || name === "logRising") return Math.max(1, Math.abs(value));
  // A rise by a fraction of a step is as accurate as the rise by a whole one, 1/x.
  if (name === "digammaRise") return Math.max(1 / x, value);
  return Math.abs(value);
}

describe.each(Object.keys(SPECIALS) as Special[])("%s", (name) => {
  test("has thirteen correct digits at ordinary and extreme arguments", () => {
    expect(POINTS[name].length).toBeGreaterThan(10);
    for (const point of POINTS[name]) {
      const wanted = point[point.length - 1];
      const error = Math.abs(numbers[name](point[0], point[1]) - wanted);
      expect.soft(error, `at ${point.slice(0, -1)}`).toBeLessThanOrEqual(1e-13 * scaleOf(name, wanted, point[0]));
    }
  });

  test("passes NaN on", () => {
    expect(numbers[name](Number.NaN, 1)).toBeNaN();
  });
});

test("the power that back ends print agrees with the host's", () => {
  for (const [x, y, wanted] of POINTS.pow) expect(SPECIALS.pow(numbers, x, y) / wanted).toBeCloseTo(1, 12);
});

test.each([1e-10, 1, 8, 1e15])("a rise of no steps from %d is exactly zero", (x) => {
  expect(numbers.logRising(x, 0)).toBe(0);
  expect(numbers.digammaRise(x, 0)).toBe(0);
});

test("functions reach their limits at the ends of their domains", () => {
  const ends = (f: (x: number) => number) => [f(-Infinity), f(Infinity) + 0];
  expect(ends(numbers.softplus)).toEqual([0, Infinity]);
  expect(ends(numbers.logistic)).toEqual([0, 1]);
  expect(ends(numbers.normalCdf)).toEqual([0, 1]);
  expect(ends(numbers.logNormalCdf)).toEqual([-Infinity, 0]);
  expect([numbers.lgamma(0), numbers.lgamma(-1.5)]).toEqual([Infinity, NaN]);
});
