import { describe, expect, it } from "vitest";
import { familyNamed } from "../../../compiler/families/catalogue.ts";
import { Random } from "../../../core/random.ts";
import type { NumberColumn } from "../../../core/table.ts";
import { VARIATES } from "../../../core/variates.ts";
import { evaluate } from "../../../data/evaluate.ts";
import { readTable } from "../../../data/read-table.ts";
import { csvOf } from "../model/models.ts";

function valuesOf(name: string, part: "logDensity" | "mean" | "cdf" | "draw", at: object, rows = 1): Float64Array {
  const expression = familyNamed(name)?.[part];
  if (expression === undefined) throw new Error(`${name} has no ${part}.`);
  const csv = csvOf(Object.fromEntries(Object.entries(at).map(([key, value]) => [key, Array(rows).fill(value)])));
  const random = new Random(1);
  const functions = new Map(
    [...VARIATES].map(([key, { arity, draw }]) => [
      key,
      { arity, apply: (...args: number[]) => draw(random, ...args) },
    ]),
  );
  return (evaluate(expression, readTable("at.csv", new TextEncoder().encode(csv)), { functions }) as NumberColumn)
    .values;
}

describe("built-in families", () => {
  // From R's dnorm, dpois, dnbinom and dbinom. The huge shape is compared with dpois.
  it.each([
    ["normal", { y: 1.3, mu: 0.4, sigma: 2 }, -1.7133357137646],
    ["poisson", { y: 7, mu: 2.5 }, -4.6111262379463],
    ["nb", { y: 7, mu: 2.5, shape: 0.8 }, -3.629576287933],
    ["nb", { y: 0, mu: 2.5, shape: 0.8 }, -1.1336528158293],
    ["nb", { y: 7, mu: 2.5, shape: 1e15 }, -4.6111262379463],
    ["binomial", { y: 3, mu: 0.2, trials: 11 }, -1.5075166739154],
    ["binomial", { y: 11, mu: 0.2, trials: 11 }, -17.7038170367751],
    ["bernoulli", { y: 0, mu: 0.2 }, -0.2231435513142],
    ["bernoulli", { y: 1, mu: 0.2 }, -1.6094379124341],
  ])("%s has R's log density at %j", (name, at, expected) => {
    expect(valuesOf(name, "logDensity", at)[0]).toBeCloseTo(expected, 9);
  });

  it("normal has R's pnorm", () => {
    expect(valuesOf("normal", "cdf", { y: 1.3, mu: 0.4, sigma: 2 })[0]).toBeCloseTo(0.6736447797121, 9);
  });

  it.each([
    ["normal", { mu: 3, sigma: 2 }, 3, 4],
    ["poisson", { mu: 3, unused: 0 }, 3, 3],
    ["nb", { mu: 3, shape: 2 }, 3, 7.5],
    ["bernoulli", { mu: 0.2, unused: 0 }, 0.2, 0.16],
    ["binomial", { mu: 0.2, trials: 10 }, 2, 1.6],
  ])("%s draws with its mean and variance", (name, at, mean, variance) => {
    const rows = 20_000;
    const draws = valuesOf(name, "draw", at, rows);
    const moment = (power: number) => draws.reduce((sum, y) => sum + (y - mean) ** power, 0) / rows;
    expect(valuesOf(name, "mean", at)[0]).toBeCloseTo(mean, 12);
    expect(Math.abs(moment(1))).toBeLessThan(4 * Math.sqrt(variance / rows));
    expect(Math.abs(moment(2) / variance - 1)).toBeLessThan(0.07);
  });
});
