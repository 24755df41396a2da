// Reading a Parquet file into a table whose columns are decoded on first use.

import type { Compressors, FileMetaData, SchemaTree } from "hyparquet";
import { parquetMetadata, parquetSchema } from "hyparquet/src/metadata.js";
import { type Place, refuse } from "../../core/problem.ts";
import type { LazyColumn, Origin, Table, UncheckedColumn } from "../../core/table.ts";
import { fileTable, lazyColumn, once } from "../columns.ts";
import { labelByIndex, withLabelFaults } from "../labels.ts";
import { isoText, labelNumbers, restoreDecimals } from "../stored-numbers.ts";
import { type Cell, type ParquetFile, readCells } from "./pages.ts";

// Beyond this, a column's typed array alone would take gigabytes.
const MOST_ROWS = 200_000_000;

const placeOf = (file: string, record: number, column?: string): Place => ({
  file,
  within: `row ${record + 1}${column === undefined ? "" : `, column ${column}`}`,
});

/** The library throws plain errors for every kind of damage. */
function orRefuse<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    refuse({ file }, `${file} is a Parquet file that cannot be read (${reason}).`, "Download or save it again.");
  }
}

function kindOf({ element }: SchemaTree): "number" | "text" | "date" {
  const logical = element.logical_type?.type ?? element.converted_type ?? "";
  if (element.type === "INT96" || logical === "DATE" || logical.startsWith("TIMESTAMP")) return "date";
  const isBytes = element.type === "BYTE_ARRAY" || element.type === "FIXED_LEN_BYTE_ARRAY";
  return isBytes && logical !== "DECIMAL" && logical !== "FLOAT16" ? "text" : "number";
}

/** `spell` gives each cell's label, or undefined for a missing value. */
function readLabels(
  parquet: ParquetFile,
  field: SchemaTree,
  spell: (cell: Cell) => string | undefined,
): UncheckedColumn {
  const { file } = parquet;
  const { name } = field.element;
  const entries = new Map<Cell, number>();
  const entryOf = (cell: Cell) => entries.get(cell) ?? entries.set(cell, entries.size + 1).size;
  // Entries count from 1, since a null becomes 0 in an array of integers.
  const index = new Int32Array(orRefuse(file, () => readCells(parquet, field, entryOf)));
  const cells = [...entries.keys()];
  return withLabelFaults(
    labelByIndex(index, cells.length + 1, (entry) => (entry > 0 ? spell(cells[entry - 1]) : undefined)),
    (label) => label.includes("\ufffd"),
    (row, label) => () => ({
      message: `The column "${name}" has "${label}", which is not UTF-8 text.`,
      fix: "Save the column as text.",
      place: placeOf(file, row, name),
    }),
  );
}

function readNumbers(parquet: ParquetFile, field: SchemaTree): Float64Array {
  const values = orRefuse(parquet.file, () => readCells(parquet, field, Number));
  return field.element.type === "FLOAT" ? restoreDecimals(values) : values;
}

/** An infinity is a fault, as in a CSV. So is a long identifier, which as a number would merge with its neighbours. */
function checkedNumbers({ file }: ParquetFile, { element }: SchemaTree, values: Float64Array): UncheckedColumn {
  const largest = element.type === "INT64" ? Number.MAX_SAFE_INTEGER : Number.MAX_VALUE;
  let row = 0;
  while (row < values.length && !(Math.abs(values[row]) > largest)) row++;
  if (row === values.length) return { kind: "number", values };
  const faults = Array.from(values, (value, row) => {
    if (!(Math.abs(value) > largest)) return undefined;
    return () => ({
      message: `The column "${element.name}" has ${value} in row ${row + 1}, which is too large for a number.`,
      fix: "Correct the value, or filter out the row. If the column holds labels, use text() of it.",
      place: placeOf(file, row, element.name),
    });
  });
  return { kind: "number", values: values.map((value, row) => (faults[row] ? Number.NaN : value)), faults };
}

function columnOf(parquet: ParquetFile, field: SchemaTree): LazyColumn {
  const { file } = parquet;
  const { name, repetition_type, type } = field.element;
  const both = (read: () => UncheckedColumn) => {
    const shared = once(read);
    return lazyColumn(shared, shared);
  };
  if (field.children.length > 0 || repetition_type === "REPEATED") {
    return both(() =>
      refuse(
        { file },
        `The column "${name}" holds lists or records.`,
        "Save each part that you need as a column of its own.",
      ),
    );
  }
  const kind = kindOf(field);
  if (kind === "text")
    return both(() => readLabels(parquet, field, (cell) => String(cell).normalize().trim() || undefined));
  const numbers = once(() => readNumbers(parquet, field));
  if (kind === "date")
    return both(() => orRefuse(file, () => labelNumbers(numbers(), (time) => isoText(new Date(time)))));
  return lazyColumn(
    () => checkedNumbers(parquet, field, numbers()),
    () => (type === "INT64" ? readLabels(parquet, field, String) : labelNumbers(numbers(), String)),
  );
}

/** Snappy comes with the reader. The other codecs take time to load. */
async function compressorsFor({ row_groups }: FileMetaData): Promise<Compressors | undefined> {
  const codecs = row_groups.flatMap(({ columns }) => columns.map(({ meta_data }) => meta_data?.codec));
  if (codecs.every((codec) => codec === "UNCOMPRESSED" || codec === "SNAPPY")) return undefined;
  return (await import("hyparquet-compressors")).compressors;
}

export async function readParquet(file: string, bytes: Uint8Array): Promise<Table> {
  const metadata = orRefuse(file, () => parquetMetadata(bytes, { geoparquet: false }));
  const schema = orRefuse(file, () => parquetSchema(metadata));
  const rowCount = metadata.row_groups.reduce((count, group) => count + Number(group.num_rows), 0);
  if (!(rowCount >= 0 && rowCount <= MOST_ROWS) || rowCount !== Number(metadata.num_rows)) {
    refuse(
      { file },
      `${file} is damaged, or has more than 200 million rows.`,
      "Save it again, with fewer rows if need be.",
    );
  }
  const parquet = { file, bytes, metadata, schema, rowCount, compressors: await compressorsFor(metadata) };
  const columns = new Map(
    schema.children.map((field) => [String(field.element.name).normalize(), columnOf(parquet, field)]),
  );
  const origin: Origin = {
    file,
    unit: "row",
    numberOf: (record) => record + 1,
    placeOf: (record, column) =>
      placeOf(file, record, column !== undefined && columns.has(column) ? column : undefined),
  };
  return fileTable(rowCount, columns, origin);
}
