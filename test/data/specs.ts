// Specs and tables for tests of panels.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import type { Table } from "../../core/table.ts";
import { rowsWhere, takeRows } from "../../data/columns.ts";
import { prepareTable } from "../../data/prepare.ts";
import { parseExpression } from "../../grammar/parse.ts";
import { readSpec } from "../../grammar/read-spec.ts";
import { specText } from "../models.ts";
import { type Cell, computed, csv } from "./tables.ts";

export const specOf = (rest: object, formula = "y ~ normal(x)") =>
  readSpec({ name: "spec.yaml", text: specText({ formula }, rest) }, () => undefined);

export const shockOf = (set: Record<string, string>) =>
  Object.entries(set).map(([value, text]) => {
    const expression = parseExpression(text);
    return { name: { value, span: expression.span }, expression };
  });

/** A table with the columns g and t as a panel. */
export const panelOf = (text: string, rest: object = {}) =>
  prepareTable(specOf({ panel: { unit: "g", time: "t" }, ...rest }), csv(text));

export function where(test: string, table: Table): Table {
  const holds = computed(test, table);
  return takeRows(
    table,
    rowsWhere(table.rowCount, (row) => holds[row]),
  );
}

export function expectClose(actual: Cell[], expected: Cell[], label?: string): void {
  expect(
    expected.some((value) => value !== null),
    label,
  ).toBe(true);
  expect(actual, label).toEqual(
    expected.map((value) => (typeof value === "number" ? expect.closeTo(value, 7) : value)),
  );
}

export const weather = csv(readFileSync(new URL("fixtures/weather.csv", import.meta.url), "utf8"));

/** The first paper's variables. The columns `pandas_NAME` of the weather hold what each should be. */
export const WEATHER_SPEC = {
  panel: { unit: "region", time: "time" },
  filter: 'year >= 2000 and region != "Bari"',
  derive: {
    lag2: "lag(temp, 2)",
    lead1: "lead(temp)",
    diff12: "diff(temp, 12)",
    window_sum: "rolling_sum(temp, 2)",
    window_mean: "rolling_mean(temp, 3)",
    window_std: "rolling_sd(temp, 5)",
    window_min: "rolling_min(temp, 4)",
    window_max: "rolling_max(temp, 12)",
    departure: "anomaly(temp, baseline = year <= 2001)",
    TA: "rolling_mean(std_anomaly(temp, baseline = year(time) <= 2001), 3)",
    PA: "rolling_mean(std_anomaly(rain, year <= 2001, by = c(region, month)), 3)",
    DL: "run_length(TA > 0)",
    TA_r: "mean(TA, by = region)",
    DL_t: "mean(DL, by = c(year, month))",
    C: "sum(PA / median(PA, by = region), by = time)",
    TA_t_before: "lag(mean(TA, by = time))",
  },
};
