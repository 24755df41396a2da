// Pearson's test of random draws against a known distribution.
import { expect } from "vitest";

/** `cdf` is the probability of a draw at or below each of the ascending `points`. A right sampler fails once in 10⁶. */
export function expectDistribution(draws: Float64Array, points: readonly number[], cdf: readonly number[]): void {
  expect(draws.every(Number.isFinite)).toBe(true);
  const counts = new Float64Array(points.length + 1);
  for (const draw of draws) {
    let bin = 0;
    while (bin < points.length && draw > points[bin]) bin++;
    counts[bin]++;
  }
  const statistic = counts.reduce((sum, count, bin) => {
    const expected = draws.length * ((cdf[bin] ?? 1) - (cdf[bin - 1] ?? 0));
    return sum + (count - expected) ** 2 / expected;
  }, 0);
  // The chi-squared quantile, by Wilson and Hilferty's cube-root approximation.
  const variance = 2 / (9 * points.length);
  expect(statistic).toBeLessThan(points.length * (1 - variance + 4.75 * Math.sqrt(variance)) ** 3);
}
