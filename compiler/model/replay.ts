// A fitted model on new rows: the same parameters, with every level, centre and basis as the fit learned it.
import type { Table } from "../../core/table.ts";
import type { FamilySpec, ModelSpec } from "../../grammar/spec.ts";
import { buildModel, type RowOptions } from "./build.ts";
import type { Model } from "./model.ts";

/**
 * `table` comes from `replayTable`, with the model's encodings. A grouping has the levels of the new rows, and one is
 * new when the fit has no parameter of its name.
 */
export function replayModel(
  entry: ModelSpec,
  table: Table,
  userFamilies: readonly FamilySpec[],
  options: RowOptions,
): Model {
  if (!table.encodings.isReplay) throw new Error("A model can be replayed only on a table with its encodings.");
  return buildModel(entry, table, userFamilies, options);
}
