// The statistics behind the figures, against closed forms and counts small enough to check by eye.

import { quantile } from "d3-array";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { densityWindow, estimateDensity, pointAt } from "../../analysis/density-estimate.ts";
import { intervalOf } from "../../analysis/interval.ts";
import { calibrationBins, countBins } from "../../analysis/predictive-bins.ts";
import { predictiveStatistics } from "../../analysis/predictive-statistics.ts";
import { thinKeepingExtremes } from "../../report/plots/trace.tsx";

const UNBOUNDED = { lower: -Infinity, upper: Infinity };
const sample = (...values: number[]): Float64Array => Float64Array.from(values);

test("an interval has d3's quantiles, whatever the order and the ties", () => {
  const values = fc.oneof(fc.integer({ min: 0, max: 3 }), fc.double({ min: -1e6, max: 1e6, noNaN: true }));
  const periodic = Array.from({ length: 3840 }, (_, i) => (i % 40 === 0 ? i - 2000 : Math.sin(i)));
  fc.assert(
    fc.property(fc.array(values, { minLength: 1, maxLength: 1500, size: "max" }), (array) => {
      const { lower, upper } = intervalOf(Float64Array.from(array));
      expect(lower).toBeCloseTo(quantile(array, 0.025) as number, 5);
      expect(upper).toBeCloseTo(quantile(array, 0.975) as number, 5);
    }),
    // In the periodic sample every value that the pilot sees is extreme, so the tails that it picks are too short.
    { numRuns: 40, examples: [[periodic]] },
  );
});

describe("a density estimate", () => {
  /** The largest error on a perfectly even sample of 4,000, given the quantile function. */
  function largestError(inverse: (p: number) => number, density: (x: number) => number, bounds = UNBOUNDED): number {
    const values = new Float64Array(4000).map((_, i) => inverse((i + 0.5) / 4000));
    const window = densityWindow(values, { lower: inverse(0.025), upper: inverse(0.975) }, bounds);
    return Math.max(
      ...estimateDensity(values, window).map((height, step) => Math.abs(height - density(pointAt(window, step)))),
    );
  }

  test("matches the logistic density", () => {
    expect(
      largestError(
        (p) => Math.log(p / (1 - p)),
        (x) => 0.25 / Math.cosh(x / 2) ** 2,
      ),
    ).toBeLessThan(0.01);
  });

  test("stays level up to both bounds of a uniform", () => {
    expect(
      largestError(
        (p) => 2 * p - 1,
        () => 0.5,
        { lower: -1, upper: 1 },
      ),
    ).toBeLessThan(0.005);
  });

  test("keeps the peak of a Cauchy, whose extremes lie thousands of scales out", () => {
    expect(
      largestError(
        (p) => Math.tan(Math.PI * (p - 0.5)),
        (x) => 1 / (Math.PI * (1 + x * x)),
      ),
    ).toBeLessThan(0.04);
  });
});

test("thinning a trace keeps one-draw excursions in both directions", () => {
  const chain = new Float64Array(5000).map((_, draw) => Math.sin(draw));
  chain[1237] = 40;
  chain[1238] = -40;
  const kept = thinKeepingExtremes(chain, 70);
  expect(kept).toEqual(expect.arrayContaining([1237, 1238]));
  expect(kept.length).toBeLessThanOrEqual(140);
});

describe("a predictive check", () => {
  test("says in which direction the simulations miss", () => {
    const statistics = predictiveStatistics(sample(0, 0, 0, 8), [sample(2, 2, 2, 2), sample(1, 3, 1, 3)], "count");
    expect(statistics.map(({ name, observed, miss, shareAbove }) => [name, observed, miss, shareAbove])).toEqual([
      ["zeros", 0.75, "low", 0],
      ["mean", 2, undefined, 0.5],
      ["sd", 4, "low", 0],
      ["maximum", 8, "low", 0],
    ]);
  });

  test("counts simulated values that lie beyond those observed", () => {
    const bins = countBins(sample(2, 2, 3), [sample(0, 3, 50)]);
    expect(bins.map(({ least, most, observed, simulated }) => [least, most, observed, simulated.mean])).toEqual([
      [0, 1, 0, 1],
      [2, 2, 2, 0],
      [3, 3, 1, 1],
      [4, Infinity, 0, 1],
    ]);
  });

  test.each([
    ["skewed", (row: number) => Math.floor(1e6 ** ((row / 500) ** 4)) - 1],
    ["large", (row: number) => 70_000 + 13 * row],
  ])("puts %s counts in a readable number of bins", (_, countAt) => {
    const counts = new Float64Array(500).map((_, row) => countAt(row));
    const bins = countBins(counts, [counts]);
    expect(bins.length).toBeGreaterThan(6);
    expect(bins.length).toBeLessThanOrEqual(20);
    for (const { least, most, observed } of bins) {
      expect(observed).toBe(counts.filter((count) => count >= least && count <= most).length);
    }
  });

  test("groups binary rows by their fitted probability", () => {
    const fitted = new Float64Array(20).map((_, row) => row % 2);
    const observed = fitted.map((value, row) => (row < 4 ? 1 - value : value));
    const bins = calibrationBins(observed, [fitted, fitted]);
    expect(bins.map((bin) => [bin.probability, bin.observed])).toEqual([
      [0, 0.2],
      [1, 0.8],
    ]);
  });
});
