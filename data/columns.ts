// Reaching a table's columns by name, and taking some of its rows.
import { InputError, type Place, refuse, suggest } from "../core/problem.ts";
import type { Column, LazyColumn, Table, UncheckedColumn } from "../core/table.ts";

/** The one way to a column's values. It refuses an unknown name, and a column with a fault in one of the table's rows. */
export function columnNamed(table: Table, name: string, span?: Place): Column {
  return checked(uncheckedColumnNamed(table, name, span));
}

export function uncheckedColumnNamed(
  table: Table,
  name: string,
  span: Place | undefined,
  reading: "typed" | "asText" = "typed",
): UncheckedColumn {
  const column = table.columns.get(name);
  if (!column) {
    refuse(
      span,
      `There is no column "${name}" in ${table.origin.file}.`,
      suggest(name, [...table.columns.keys()], "columns"),
    );
  }
  return column.kind === "lazy" ? column[reading]() : column;
}

/** Raises the column's first fault, if it has one. */
export function checked(column: UncheckedColumn): Column {
  const fault = column.faults?.find((fault) => fault !== undefined);
  if (fault) throw new InputError(fault());
  return column.kind === "number"
    ? { kind: "number", values: column.values }
    : { kind: "text", codes: column.codes, labels: column.labels };
}

export function isMissing(column: Column, row: number): boolean {
  return column.kind === "number" ? Number.isNaN(column.values[row]) : column.codes[row] < 0;
}

export function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= compute());
}

export function lazyColumn(typed: () => UncheckedColumn, asText: () => UncheckedColumn): LazyColumn {
  return { kind: "lazy", typed: once(typed), asText: once(asText) };
}

/** 0, 1, 2 and so on: the records of a table that has not been filtered. */
export function allRows(rowCount: number): Int32Array {
  const rows = new Int32Array(rowCount);
  for (let row = 0; row < rowCount; row++) rows[row] = row;
  return rows;
}

/** How a message names a row, as in "line 12 of panel.csv". */
export function describeRow({ origin, records }: Table, row: number): string {
  return `${origin.unit} ${origin.numberOf(records[row])} of ${origin.file}`;
}

function gather<T extends Int32Array | Float64Array>(from: T, rows: Int32Array, into: T): T {
  for (let row = 0; row < rows.length; row++) into[row] = from[rows[row]];
  return into;
}

function takeCells(column: UncheckedColumn, rows: Int32Array): UncheckedColumn {
  const all = column.faults;
  const faults = all && Array.from(rows, (row) => all[row]);
  return column.kind === "number"
    ? { ...column, faults, values: gather(column.values, rows, new Float64Array(rows.length)) }
    : { ...column, faults, codes: gather(column.codes, rows, new Int32Array(rows.length)) };
}

/** The given rows, in the given order. A file's columns stay unread until they are used. */
export function takeRows(table: Table, rows: Int32Array): Table {
  const columns = new Map<string, UncheckedColumn | LazyColumn>();
  for (const [name, column] of table.columns) {
    columns.set(
      name,
      column.kind === "lazy"
        ? lazyColumn(
            () => takeCells(column.typed(), rows),
            () => takeCells(column.asText(), rows),
          )
        : takeCells(column, rows),
    );
  }
  const records = gather(table.records, rows, new Int32Array(rows.length));
  return { rowCount: rows.length, columns, records, origin: table.origin };
}
