// The graph's types and its sharing of equal expressions.
import { expect, test } from "vitest";
import { createGraph } from "../../../compiler/graph/graph.ts";

const g = createGraph();
const [rows, regions, years] = [3, 2, 2].map((size, at) => ({ name: ["row", "region", "year"][at], size }));
const byRegion = { from: rows, to: regions, values: Int32Array.of(0, 1, 1) };
const position = g.vector("position", "parameter");
const [onRows, onRegions, onYears] = [rows, regions, years].map((axis) => g.input(position, axis.name, axis));

test.each([
  ["add mixes the axes region and year", () => g.add(onRegions, onYears)],
  ["select mixes the axes row and region", () => g.select(g.less(onRows, 0), onRegions, 1)],
  ["dot mixes the axes row and region", () => g.dot([[onRows, onRegions]])],
  ["gather needs a value on region, not on year", () => g.gather(onYears, byRegion)],
  ["scatter needs a value on row, not on region", () => g.scatter(onRegions, byRegion)],
  ["sum needs a value on year, not on region", () => g.sum(onRegions, years)],
  ["x does not fit the axis row", () => g.data("x", rows, new Float64Array(2))],
])("%s", (message, build) => {
  expect(build).toThrow(new TypeError(message));
});

test("equal expressions are one node, in either order only where the operation commutes", () => {
  const effects = g.gather(onRegions, byRegion);
  expect(g.exp(g.mul(onRows, effects))).toBe(g.exp(g.mul(g.gather(onRegions, byRegion), onRows)));
  expect(g.sub(onRows, effects)).not.toBe(g.sub(effects, onRows));
  expect(g.gather(onRegions, { ...byRegion, values: Int32Array.of(1, 0, 0) })).not.toBe(effects);
});

test("a value's stage is the latest among its arguments", () => {
  const column = g.log(g.data("x", rows, Float64Array.of(1, 2, 3)));
  const held = g.mul(column, g.input(g.vector("reference", "reference"), "held"));
  const stages = [g.exp(2), column, held, g.add(held, onRows)].map(({ stage }) => stage);
  expect(stages).toEqual(["constant", "data", "reference", "parameter"]);
});

test("operations on constants are worked out at once", () => {
  expect([g.min(2, 3), g.max(2, 3), g.pow(2, 3), g.select(g.less(2, 3), 4, 5)]).toEqual(
    [2, 3, 8, 4].map((value) => g.constant(value)),
  );
});
