// Builds models for tests from a formula and a table in memory.
import { readFileSync } from "node:fs";
import { buildModel } from "../compiler/model/build.ts";
import { prepareTable } from "../data/prepare.ts";
import { readTable } from "../data/read-table.ts";
import { readSpec } from "../grammar/read-spec.ts";

export const exampleTable = (name) => readFileSync(new URL(`../specs/data/${name}`, import.meta.url), "utf8");

/** `rows` are objects with the same keys. */
export const csvOf = (rows) =>
  [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => row.join(",")).join("\n");

export const specText = (model, rest = {}) =>
  JSON.stringify({ data: "table.csv", ...rest, models: { main: model } }, null, 1);

/** `model` is a formula or a model's entry, and `rest` holds the spec's other keys. */
export function modelOf(model, csv, rest = {}) {
  const text = specText(typeof model === "string" ? { formula: model } : model, rest);
  const spec = readSpec({ name: "spec.yaml", text }, () => undefined);
  const { table } = prepareTable(spec, readTable("table.csv", new TextEncoder().encode(csv)));
  return buildModel(spec.models[0], table, spec.families);
}
