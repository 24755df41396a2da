import { describe, expect, test } from "vitest";
import { Psis, totalLoo } from "../../analysis/psis.ts";
import { expectAgreement, readCases } from "./reference.ts";

const cases = readCases("loo.json");
const alone = (draws: Float64Array) => new Psis(draws.length).row(draws);

describe("agreement with R's loo", () => {
  test.each(cases)("$name", ({ draws, expected }) => {
    const before = draws.slice();
    expectAgreement(alone(draws), expected);
    expect(draws).toEqual(before);
  });

  test.each(readCases("loo-totals.json"))("the totals of $name", ({ draws, columns, expected }) => {
    const count = draws.length / columns;
    const rows = Array.from({ length: columns }, (_, row) => alone(draws.subarray(row * count, (row + 1) * count)));
    const column = (key: "elpd" | "lpd" | "paretoK") => Float64Array.from(rows, (row) => row[key]);
    expectAgreement(totalLoo(column("elpd"), column("lpd"), column("paretoK"), count), expected);
  });
});

test("a row's result does not depend on the rows before it", () => {
  const alike = cases.filter(({ draws }) => draws.length === 400);
  expect(alike.length).toBeGreaterThan(3);
  const shared = new Psis(400);
  for (const { draws } of [...alike, ...alike.toReversed()]) expect(shared.row(draws)).toEqual(alone(draws));
});

test("the limit on Pareto k stops at 0.7", () => {
  const zeros = new Float64Array(2);
  expect(totalLoo(zeros, zeros, zeros, 4000).paretoLimit).toBe(0.7);
});

describe.each([0, 1])("with draw %i not finite", (draw) => {
  const { draws } = cases[0];

  test("NaN makes every figure NaN", () => {
    expect(alone(draws.with(draw, Number.NaN))).toEqual({ elpd: NaN, lpd: NaN, paretoK: NaN });
  });

  test("a zero likelihood takes all the weight", () => {
    const impossible = draws.with(draw, -Infinity);
    const lpd = Math.log(impossible.reduce((sum, value) => sum + Math.exp(value), 0) / draws.length);
    expectAgreement(alone(impossible), { elpd: -Infinity, lpd, paretoK: Infinity });
  });
});

test("a row that is impossible at every draw has no density", () => {
  expect(alone(new Float64Array(100).fill(-Infinity))).toEqual({ elpd: -Infinity, lpd: -Infinity, paretoK: Infinity });
});
