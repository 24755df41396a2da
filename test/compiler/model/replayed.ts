// Builds a model on one table, and replays it on another.
import { buildModel, type RowOptions } from "../../../compiler/model/build.ts";
import type { Model } from "../../../compiler/model/model.ts";
import { replayModel } from "../../../compiler/model/replay.ts";
import { prepareTable, replayTable } from "../../../data/prepare.ts";
import { readTable } from "../../../data/read-table.ts";
import { readSpec } from "../../../grammar/read-spec.ts";
import { specText } from "../../models.ts";

const tableOf = (csv: string) => readTable("table.csv", new TextEncoder().encode(csv));

/** `model` is a formula or a model's entry, and `rest` holds the spec's other keys. */
export function replayable(model: string | object, csv: string, rest = {}) {
  const text = specText(typeof model === "string" ? { formula: model } : model, rest);
  const spec = readSpec({ name: "spec.yaml", text }, () => undefined);
  const fitted = buildModel(spec.models[0], prepareTable(spec, tableOf(csv)).table, spec.families);
  const on = (rows: string, options: RowOptions = { needsResponse: false }): Model => {
    const { table } = replayTable(spec, tableOf(rows), structuredClone(fitted.encodings));
    return replayModel(spec.models[0], table, spec.families, options);
  };
  return { fitted, on };
}

/** Each row's coefficients by name, with what multiplies them. */
export const rowsOf = ({ rows, predictors }: Model): Record<string, number>[] =>
  Array.from({ length: rows.count }, (_, row) =>
    Object.fromEntries(
      predictors.flatMap(({ slopes, offset, blocks, bases }) => [
        ...slopes.map(({ coefficient, values }) => [coefficient.name, values[row]]),
        ...(offset ? [["offset", offset.values[row]]] : []),
        ...bases.flatMap(({ columns }) => columns.map(({ name, values }) => [name, values[row]])),
        ...blocks.flatMap(({ grouping, effects }) =>
          effects.map(({ levelNames, values }) => [levelNames[grouping.index[row]], values[row]]),
        ),
      ]),
    ),
  );
