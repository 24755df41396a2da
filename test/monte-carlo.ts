// Compares draws with exact values, in Monte Carlo standard errors.
import { expect } from "vitest";
import { Summariser } from "../analysis/summarise.ts";

export const CHAINS = 4;
/** A sound sampler misses by this much about once in 150,000 comparisons. */
export const MOST_ERRORS = 4.5;

/** The mean of `f` over draws that are given chain after chain, with its standard error. */
export function averageOf(draws: Float64Array, f = (x: number): number => x): { mean: number; error: number } {
  const { estimate, mcse_mean } = new Summariser(CHAINS, draws.length / CHAINS).summarise(draws.map(f));
  return { mean: estimate, error: mcse_mean };
}

export function errorsFrom(expected: number, draws: Float64Array, f?: (x: number) => number): number {
  const { mean, error } = averageOf(draws, f);
  return Math.abs(mean - expected) / error;
}

export interface Exact {
  readonly mean: number;
  readonly variance: number;
  /** Pairs of a value and the probability below it. */
  readonly tails?: readonly (readonly [number, number])[];
}

export function expectExact(name: string, draws: Float64Array, { mean, variance, tails = [] }: Exact): void {
  expect(errorsFrom(mean, draws), `mean of ${name}`).toBeLessThan(MOST_ERRORS);
  const squared = (x: number): number => (x - mean) ** 2 / variance;
  expect(errorsFrom(1, draws, squared), `variance of ${name}`).toBeLessThan(MOST_ERRORS);
  for (const [bound, share] of tails) {
    const isBelow = (x: number): number => +(x < bound);
    expect(errorsFrom(share, draws, isBelow), `share of ${name} below ${bound}`).toBeLessThan(MOST_ERRORS);
  }
}

const NORMAL_99 = 2.3263478740408408;

export const exactNormal = (mean: number, sd: number): Exact => ({
  mean,
  variance: sd * sd,
  tails: [
    [mean - NORMAL_99 * sd, 0.01],
    [mean + NORMAL_99 * sd, 0.99],
  ],
});

/** The midpoints of equal cells. */
export const grid = (from: number, to: number, cells: number): number[] =>
  Array.from({ length: cells }, (_, cell) => from + ((cell + 0.5) * (to - from)) / cells);

export const sum = (terms: readonly number[]): number => terms.reduce((a, b) => a + b, 0);

export function normalised(logWeights: readonly number[]): number[] {
  const largest = logWeights.reduce((a, b) => Math.max(a, b));
  const total = sum(logWeights.map((weight) => Math.exp(weight - largest)));
  return logWeights.map((weight) => Math.exp(weight - largest) / total);
}

/** Quadrature over a `grid`, with tails at the cell edges nearest the 2% and 98% points. `to` must be increasing. */
export function exactOnGrid(
  points: readonly number[],
  weights: readonly number[],
  to = (x: number): number => x,
): Exact {
  const mean = sum(points.map((x, at) => weights[at] * to(x)));
  let below = 0;
  const edges = points.map((x, at) => {
    below += weights[at];
    return [to(x + (points[1] - points[0]) / 2), below] as const;
  });
  return {
    mean,
    variance: sum(points.map((x, at) => weights[at] * (to(x) - mean) ** 2)),
    tails: [edges.find(([, share]) => share > 0.02), edges.findLast(([, share]) => share < 0.98)],
  };
}

export function exactOfDensity(from: number, to: number, logDensity: (x: number) => number): Exact {
  const points = grid(from, to, 20_000);
  return exactOnGrid(points, normalised(points.map(logDensity)));
}
