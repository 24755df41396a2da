import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { drawsHeader, formatDraws } from "../../analysis/draws-csv.ts";
import type { Draws } from "../../analysis/fit.ts";
import { Random } from "../../core/random.ts";

function drawsOf(chains: number, columns: readonly (readonly number[])[]): Draws {
  const names = columns.map((_, column) => `p${column}`);
  return { names, chains, perChain: columns[0].length / chains, values: Float64Array.from(columns.flat()) };
}

const textOf = (draws: Draws, from = 0, to = draws.chains * draws.perChain): string =>
  new TextDecoder().decode(formatDraws(draws, from, to));
const cellsOf = (draws: Draws, column: number): string[] =>
  textOf(draws)
    .trimEnd()
    .split("\n")
    .map((line) => line.split(",")[3 + column]);
/** The text of a value in a column that is wide enough to be rounded. */
const rounded = (value: number): string => cellsOf(drawsOf(1, [[value, -1, 1]]), 0)[0];

test("the header survives a CSV reader", () => {
  const names = ["b_a:b", "r_region[Lower Juba,TA]", 'r_g[the "old" town,Intercept]', "b_two\nlines", "b_Größe"];
  const header = drawsHeader(names);
  expect(Papa.parse(header, { delimiter: ",", skipEmptyLines: true }).data).toEqual([
    [".chain", ".iteration", ".draw", ...names],
  ]);
  expect(drawsHeader(["sigma"])).toBe(".chain,.iteration,.draw,sigma\n");
});

test("lines count chains, iterations and draws from 1", () => {
  expect(
    textOf(
      drawsOf(2, [
        [0.5, -1.25, 300, 0],
        [1, 2, 3, 4],
      ]),
    ),
  ).toBe("1,1,1,0.50000000,1.0000000\n1,2,2,-1.2500000,2.0000000\n2,1,3,300.00000,3.0000000\n2,2,4,0,4.0000000\n");
});

test.each([
  [0.999999996, "1.0000000"],
  [0.999999994, "0.99999999"],
  [-0.0000123456789, "-0.000012345679"],
  [9999998.76, "9999998.8"],
  [123456789, "1.2345679e+8"],
  [-1.23456789e-100, "-1.2345679e-100"],
  [Number.NaN, "NaN"],
  [Infinity, "Inf"],
  [-Infinity, "-Inf"],
])("%d is written as %s", (value, text) => {
  expect(rounded(value)).toBe(text);
});

test("every number keeps eight significant digits", () => {
  const ordinary = fc
    .tuple(fc.integer(), fc.integer({ min: -22, max: 6 }))
    .map(([digits, power]) => digits * 10 ** power);
  const nearPowerOfTen = fc
    .tuple(fc.integer({ min: -99, max: 99 }), fc.integer({ min: -12, max: 12 }))
    .map(([step, power]) => (1 + step * 1e-9) * 10 ** power);
  fc.assert(
    fc.property(fc.oneof(ordinary, nearPowerOfTen, fc.double({ noNaN: true, min: -1e308, max: 1e308 })), (value) => {
      // A hair over half a unit of the eighth digit, since scaling a value by a power of ten rounds too.
      const halfUnit = 0.500001 * Number(`1e${Number(value.toExponential().split("e")[1]) - 7}`);
      expect(Math.abs(Number(rounded(value)) - value)).toBeLessThanOrEqual(halfUnit);
    }),
    { numRuns: 5000 },
  );
});

const random = new Random(1);
const column = (centre: number, spread: number) => Array.from({ length: 150 }, () => centre + spread * random.normal());
const columns = [column(0, 1), column(2013, 1e-7), column(-1.2e-6, 1e-12), column(0, 1e-120), column(1 / 3, 0)];

test.each([1, 2, 4])("narrow column %i is written exactly", (index) => {
  expect(cellsOf(drawsOf(3, columns), index).map(Number)).toEqual(columns[index]);
});

test("the bytes do not depend on the slicing", () => {
  const draws = drawsOf(3, columns);
  const cuts = [0, 1, 1, 18, 50, 83, 149, 150];
  expect(
    cuts
      .slice(1)
      .map((to, slice) => textOf(draws, cuts[slice], to))
      .join(""),
  ).toBe(textOf(draws));
});
