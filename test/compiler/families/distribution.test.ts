// Every family against SciPy: as it is written, and with its cdf, mean or draw left to be derived.
import { describe, expect, test } from "vitest";
import { familyNamed } from "../../../compiler/families/catalogue.ts";
import { distributionOf } from "../../../compiler/families/distribution.ts";
import { Random } from "../../../core/random.ts";
import { readFamily } from "../../../grammar/read-family.ts";
import { expectDistribution } from "../../core/goodness-of-fit.ts";
import { expectWithin, mixed } from "../back-ends.ts";
import cases from "./distributions.json" with { type: "json" };
import { inGraph } from "./in-graph.ts";

describe.each([
  ["as written", {}, 1e-9, 4000],
  ["from its cdf", { draw: undefined }, 1e-9, 1000],
  ["from its density", { cdf: undefined, ccdf: undefined, mean: undefined, draw: undefined }, 2e-7, 1000],
])("a family %s", (_, leftOut, tolerance, drawCount) => {
  test.each(cases)("$family at $values", ({ family, values, y, mean, ...expected }) => {
    const distribution = distributionOf({ family: { ...familyNamed(family), ...leftOut } });
    for (const part of ["logDensity", "cdf", "cdfBelow"]) {
      expectWithin(
        y.map((point) => distribution[part](point, values)),
        expected[part],
        mixed(tolerance),
      );
    }
    const width = y.at(-1) - y[0];
    expectWithin([distribution.mean(values)], [mean ?? Infinity], (value) => tolerance * (Math.abs(value) + width));

    const random = new Random(1);
    const draws = Float64Array.from({ length: drawCount }, () => distribution.draw(random, values));
    const isCentral = (_: number, at: number): boolean => expected.cdf[at] > 0.02 && expected.cdf[at] < 0.99;
    expectDistribution(draws, y.filter(isCentral), expected.cdf.filter(isCentral));
  });
});

test.each(cases)("$family at $values has the same density in a graph", ({ family, values, y, logDensity }) => {
  expectWithin(inGraph(familyNamed(family), y, values).logDensity, logDensity, mixed(1e-9));
});

describe("a derived distribution", () => {
  const of = (support: string, log_density: string) =>
    distributionOf({ family: readFamily("own", { support, parameters: { mu: { link: "identity" } }, log_density }) });

  test("follows a kink and a jump", () => {
    expect(of("real", "-abs(y - mu) - log(2)").cdf(4, [3])).toBeCloseTo(1 - Math.exp(-1) / 2, 7);
    expect(of("real", "if(y > mu, mu - y, -Inf)").cdf(4, [3])).toBeCloseTo(1 - Math.exp(-1), 7);
  });

  test("finds a second mode far from the first", () => {
    const twin = of("real", "log_sum_exp(-y^2 / 2, -(y - mu)^2 / 2) - log(8 * pi) / 2");
    expect(twin.cdf(50, [100])).toBeCloseTo(0.5, 7);
    expect(twin.mean([100])).toBeCloseTo(50, 5);
    const inflated = of("count", "if(y == 0, log((1 + exp(-mu)) / 2), y * log(mu) - mu - lgamma(y + 1) - log(2))");
    expect(inflated.cdf(10, [900])).toBeCloseTo(0.5, 9);
  });

  test("sums a tail that falls like a power", () => {
    // P(y) = 1/((y + 1)(y + 2)) has the cdf 1 − 1/(y + 2), and no mean.
    const slow = of("count", "-log(y + mu) - log(y + 2)");
    expectWithin(
      [0, 8, 1e5].map((y) => slow.cdf(y, [1])),
      [0.5, 0.9, 1 - 1 / 100_002],
      mixed(1e-9),
    );
    expect(slow.mean([1])).toBe(Infinity);
  });

  test("gives the Cauchy distribution a cdf and no mean", () => {
    const cauchy = of("real", "-log(pi) - log1p((y - mu)^2)");
    expect(cauchy.cdf(1000, [2])).toBeCloseTo(0.5 + Math.atan(998) / Math.PI, 8);
    expect(cauchy.mean([2])).toBeNaN();
  });

  test("adds masses up from 0 once they are known to sum to one", () => {
    const geometric = of("count", "y * log(mu) + log(1 - mu)");
    for (const mu of [0.1, 0.2, 0.3, 0.4, 0.5]) expect(geometric.cdf(3, [mu])).toBeCloseTo(1 - mu ** 4, 12);
    const random = new Random(1);
    const draws = Float64Array.from({ length: 4000 }, () => geometric.draw(random, [0.5]));
    expectDistribution(draws, [0, 1, 3], [0.5, 0.75, 0.9375]);
  });
});

test("a response outside the support has no probability", () => {
  const { logDensity, cdf, cdfBelow } = distributionOf({ family: familyNamed("binomial") });
  expect([-1, 2.5, 12].map((y) => logDensity(y, [0.2, 11]))).toEqual([-Infinity, -Infinity, -Infinity]);
  expect([cdf(-0.5, [0.2, 11]), cdfBelow(0, [0.2, 11]), cdf(11, [0.2, 11])]).toEqual([0, 0, 1]);
  expect([cdf(2.5, [0.2, 11]), cdfBelow(2.5, [0.2, 11])]).toEqual([cdf(2, [0.2, 11]), cdf(2, [0.2, 11])]);
  expect([logDensity(0, [0, 11]), logDensity(11, [1, 11])].map((value) => Math.abs(value) < 1e-12)).toEqual([
    true,
    true,
  ]);
});
