import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { linearForecast } from "../../../analysis/validation/linear-baseline.ts";
import reference from "./reference.json" with { type: "json" };

const [names, ...records] = readFileSync("specs/data/paper-events.csv", "utf8")
  .trim()
  .split(/\r?\n/)
  .map((line) => line.split(","));
const column = (name: string) => Float64Array.from(records, (record) => Number(record[names.indexOf(name)]));
const inputs = names.slice(names.indexOf("e1"), names.indexOf("c25") + 1).map(column);
const response = column("IDP").map(Math.log10);

function forecastFrom(rows: number, columns: Float64Array[], count: number): Float64Array {
  const training = columns.map((values) => values.slice(0, rows));
  const heldOut = columns.map((values) => values.slice(-count));
  return linearForecast(response.slice(0, rows), training, heldOut, count);
}

test.each(reference)("45 columns on $rows rows give the forecasts of scikit-learn's RidgeCV", ({ rows, forecast }) => {
  const own = forecastFrom(rows, inputs, forecast.length);
  for (const [row, value] of forecast.entries()) expect(own[row]).toBeCloseTo(value, 6);
});

test("a column that is constant in the training rows is ignored, though its mean has rounding error", () => {
  const constant = response.map((_, row) => (row < 47 ? 0.1 : 5));
  expect(forecastFrom(47, [...inputs, constant], 3)).toEqual(forecastFrom(47, inputs, 3));
});

test("with no columns, the forecast is the training mean", () => {
  expect([...linearForecast(Float64Array.of(1, 2, 6), [], [], 2)]).toEqual([3, 3]);
});
