import { expect, test } from "vitest";
import { RankTest } from "../../../analysis/calibration/uniformity.ts";
import { Random } from "../../../core/random.ts";

test("with two ranks it is the two-sided binomial test", () => {
  // 2 · (1 + 20 + 190 + 1140 + 4845) / 2²⁰
  expect(new RankTest(20, 2).pValue([4])).toBeCloseTo(12392 / 2 ** 20, 10);
});

test("uniform ranks raise false alarms at the stated rate, and exactly when they leave the band", () => {
  const [test, random, trials] = [new RankTest(30, 10), new Random(1), 3000];
  const { lower, upper } = test.band(0.1);
  const tried = Array.from({ length: trials }, () => {
    const counts = test.countsUpTo(Array.from({ length: 30 }, () => Math.floor(10 * random.uniform())));
    return { p: test.pValue(counts), leaves: counts.some((count, at) => count < lower[at] || count > upper[at]) };
  });
  const alarms = tried.filter(({ p }) => p <= 0.1);
  expect(tried.filter(({ leaves }) => leaves)).toEqual(alarms);
  // The statistic is discrete, so the rate is the largest p-value that occurs.
  const rate = Math.max(...alarms.map(({ p }) => p));
  expect(rate).toBeGreaterThan(0.07);
  expect(Math.abs(alarms.length / trials - rate)).toBeLessThan(4 * Math.sqrt((rate * (1 - rate)) / trials));
});
