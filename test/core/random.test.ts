import { expect, test } from "vitest";
import { numbers } from "../../core/numbers.ts";
import { Random } from "../../core/random.ts";
import { expectDistribution } from "./goodness-of-fit.ts";

const uniforms = (random: Random, count: number) => new Float64Array(count).map(() => random.uniform());

function expectUniform(draws: Float64Array, bins: number): void {
  const edges = Array.from({ length: bins - 1 }, (_, edge) => (edge + 1) / bins);
  expectDistribution(draws, edges, edges);
}

/** Numbers the cells of an 8 × 8 grid, which independent uniforms fill evenly. */
function expectIndependent(first: Float64Array, second: Float64Array): void {
  expectUniform(
    first.map((u, index) => (Math.floor(8 * u) + second[index]) / 8),
    64,
  );
}

test("the same keys give the same stream", () => {
  expect(uniforms(new Random(5, 2, 7), 20)).toEqual(uniforms(new Random(5, 2, 7), 20));
});

test("every part of every key counts, and so do their order and number", () => {
  const keys = [
    [0],
    [1],
    [2 ** 31],
    [2 ** 32],
    [2 ** 32 + 1],
    [2 ** 53 - 1],
    [2 ** 53 - 2],
    [0, 0],
    [0, 0, 0],
    [0, 1],
    [1, 0],
    [0, 2 ** 32],
  ];
  expect(new Set(keys.map(([seed, ...stream]) => new Random(seed, ...stream).uniform())).size).toBe(keys.length);
});

test("uniforms are even in their high and low digits, and independent of the one before", () => {
  const draws = uniforms(new Random(0), 200_000);
  expect(draws.every((u) => u > 0 && u < 1)).toBe(true);
  expectUniform(
    draws.map((u) => (u * 2 ** 44) % 1),
    32,
  );
  expectIndependent(
    draws.filter((_, index) => index % 2 === 0),
    draws.filter((_, index) => index % 2 === 1),
  );
});

test.each<[string, (key: number) => Random]>([
  ["seeds", (key) => new Random(key)],
  ["streams", (key) => new Random(1, key)],
  ["high halves", (key) => new Random(1, key * 2 ** 32, 3)],
])("the first draws of neighbouring %s are independent", (_, make) => {
  const firstDraws = (offset: number) => new Float64Array(30_000).map((_, pair) => make(2 * pair + offset).uniform());
  expectIndependent(firstDraws(0), firstDraws(1));
});

test("normals have the right distribution, out into the ziggurat's tail", () => {
  const draws = new Float64Array(4_000_000);
  new Random(1).fillNormal(draws);
  const points = Array.from({ length: 43 }, (_, step) => (step - 21) / 5);
  expectDistribution(draws, points, points.map(numbers.normalCdf));

  const far = draws.map(Math.abs).filter((size) => size > 3.6);
  const farPoints = [3.65, 3.7, 3.8, 3.9, 4, 4.2, 4.5];
  expectDistribution(
    far,
    farPoints,
    farPoints.map((x) => 1 - numbers.normalCdf(-x) / numbers.normalCdf(-3.6)),
  );
});

test("filling an array draws the same normals as asking one by one", () => {
  const filled = new Float64Array(1000);
  new Random(3).fillNormal(filled);
  const random = new Random(3);
  expect(filled.map(() => random.normal())).toEqual(filled);
});
