import { describe, expect, test } from "vitest";
import { ebfmi } from "../../analysis/energy.ts";
import { Summariser } from "../../analysis/summarise.ts";
import { expectAgreement, readCases } from "./reference.ts";

const cases = readCases("summaries.json");
const summarise = (draws: Float64Array, chains: number) =>
  new Summariser(chains, draws.length / chains).summarise(draws);

describe("agreement with R's posterior", () => {
  test.each(cases)("$name", ({ draws, columns, expected }) => {
    const before = draws.slice();
    expectAgreement(summarise(draws, columns), expected);
    expect(draws).toEqual(before);
  });
});

test("a summariser carries nothing over from one parameter to the next", () => {
  const alike = cases.filter(({ columns, draws }) => columns === 4 && draws.length === 400);
  expect(alike.length).toBeGreaterThan(3);
  const shared = new Summariser(4, 100);
  for (const { draws } of [...alike, ...alike.toReversed()])
    expect(shared.summarise(draws)).toEqual(summarise(draws, 4));
});

test("a NaN draw makes every figure NaN", () => {
  const draws = cases[0].draws.with(123, Number.NaN);
  expect(Object.values(summarise(draws, 4))).toEqual(Array(10).fill(Number.NaN));
});

test("a constant has exactly its value and no spread", () => {
  expect(summarise(new Float64Array(4000).fill(0.1), 4)).toMatchObject({ estimate: 0.1, se: 0, lower: 0.1, rhat: NaN });
});

test.each([2 ** -100, 2 ** 100])("diagnostics do not depend on the unit %d", (unit) => {
  const plain = summarise(cases[1].draws, 4);
  const scaled = summarise(
    cases[1].draws.map((draw) => draw * unit),
    4,
  );
  expectAgreement(scaled, { rhat: plain.rhat, ess_tail: plain.ess_tail, mcse_sd: plain.mcse_sd * unit });
});

test.each([1, 2, 3])("%i draws a chain give estimates but no diagnostics", (perChain) => {
  const summary = summarise(
    Float64Array.from({ length: 2 * perChain }, (_, draw) => draw),
    2,
  );
  expect(summary).toMatchObject({ estimate: perChain - 0.5, median: perChain - 0.5, rhat: NaN, ess_bulk: NaN });
});

test("E-BFMI is the sum of squared jumps over the sum of squared deviations", () => {
  expect(ebfmi(Float64Array.of(1, 3, 2, 6))).toBeCloseTo((4 + 1 + 16) / (4 + 0 + 1 + 9), 14);
  expect(ebfmi(Float64Array.of(2, 2, 2))).toBeNaN();
});
