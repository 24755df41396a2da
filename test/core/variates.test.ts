import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Random } from "../../core/random.ts";
import { VARIATES } from "../../core/variates.ts";
import { expectDistribution } from "./goodness-of-fit.ts";

const CASES: { name: string; args: number[]; points: number[]; cdf: number[] }[] = JSON.parse(
  readFileSync(new URL("fixtures/variates.json", import.meta.url), "utf8"),
);

function sample(name: string, args: readonly number[], count: number): Float64Array {
  const variate = VARIATES.get(name);
  if (variate?.arity !== args.length) throw new Error(`There is no ${name} of ${args.length} arguments.`);
  const random = new Random(1);
  return new Float64Array(count).map(() => variate.draw(random, ...args));
}

test.each(CASES)("$name $args has scipy's distribution", ({ name, args, points, cdf }) => {
  expectDistribution(sample(name, args, 300_000), points, cdf);
});

test.each<[string, number[], number]>([
  ["normal_rng", [2, 0], 2],
  ["uniform_rng", [2, 2], 2],
  ["gamma_rng", [1e-300, 1], 0],
  ["gamma_rng", [2, Infinity], 0],
  ["gamma_rng", [Number.MAX_VALUE, 1], Number.MAX_VALUE],
  ["poisson_rng", [0], 0],
  ["poisson_rng", [Number.MIN_VALUE], 0],
  ["poisson_rng", [Number.MAX_VALUE], Number.MAX_VALUE],
  ["binomial_rng", [0, 0.5], 0],
  ["binomial_rng", [7, 0], 0],
  ["binomial_rng", [7, 1], 7],
  ["binomial_rng", [Number.MAX_VALUE, 0.5], Number.MAX_VALUE / 2],
  ["normal_rng", [0, -1], NaN],
  ["normal_rng", [Infinity, 1], NaN],
  ["uniform_rng", [1, 0], NaN],
  ["uniform_rng", [0, Infinity], NaN],
  ["gamma_rng", [0, 1], NaN],
  ["gamma_rng", [1, 0], NaN],
  ["gamma_rng", [Infinity, 1], NaN],
  ["poisson_rng", [-1], NaN],
  ["poisson_rng", [Infinity], NaN],
  ["binomial_rng", [2.5, 0.5], NaN],
  ["binomial_rng", [-1, 0.5], NaN],
  ["binomial_rng", [Infinity, 0.5], NaN],
  ["binomial_rng", [5, 1.1], NaN],
])("%s %j is always %d", (name, args, value) => {
  expect([...new Set(sample(name, args, 500))]).toEqual([value]);
});

test.each([...VARIATES])("%s passes NaN on from any argument", (name, { arity }) => {
  for (let place = 0; place < arity; place++)
    expect(sample(name, Array(arity).fill(1).with(place, NaN), 1)[0]).toBeNaN();
});

test("a uniform wider than the largest number stays inside its bounds", () => {
  expectDistribution(sample("uniform_rng", [-1.5e308, 1.5e308], 10_000), [-0.75e308, 0, 0.75e308], [0.25, 0.5, 0.75]);
});
