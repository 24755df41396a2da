// Reaching a table's columns by name, and taking some of its rows.
import { Encodings } from "../core/encodings.ts";
import { gather } from "../core/gather.ts";
import { takePanelRows } from "../core/panel.ts";
import { InputError, type Place, refuse, suggest } from "../core/problem.ts";
import type { AnyColumn, Column, LazyColumn, NumberColumn, Origin, Table, UncheckedColumn } from "../core/table.ts";
import type { Expression } from "../grammar/ast.ts";
import type { Definition } from "../grammar/spec.ts";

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

/** The rows for which `test` holds, in rising order. */
export function rowsWhere(rowCount: number, test: (row: number) => unknown): Int32Array {
  const rows = new Int32Array(rowCount);
  let count = 0;
  for (let row = 0; row < rowCount; row++) if (test(row)) rows[count++] = row;
  return count === rowCount ? rows : rows.slice(0, count);
}

/** A test of whether a row of the table is one of the records. */
export function amongRecords(table: Table, records: Int32Array): (row: number) => boolean {
  const isListed = new Uint8Array(records.reduce((last, record) => Math.max(last, record), 0) + 1);
  for (const record of records) isListed[record] = 1;
  return (row) => isListed[table.records[row]] === 1;
}

/** The record of a row that a replay took from the fit, and which is in no file. */
export const REMEMBERED = -1;

/** How a message names a row, as in "line 12 of panel.csv". */
export function describeRow({ origin, records }: Table, row: number): string {
  if (records[row] === REMEMBERED) return "a row of the fitted table";
  return `${origin.unit} ${origin.numberOf(records[row])} of ${origin.file}`;
}

export function missingColumn(rowCount: number): NumberColumn {
  return { kind: "number", values: new Float64Array(rowCount).fill(Number.NaN) };
}

function takeFaults(all: UncheckedColumn["faults"], rows: Int32Array): UncheckedColumn["faults"] {
  return all && rows.some((row) => all[row]) ? Array.from(rows, (row) => all[row]) : undefined;
}

export function takeCells(column: UncheckedColumn, rows: Int32Array): UncheckedColumn {
  const faults = takeFaults(column.faults, rows);
  return column.kind === "number"
    ? { ...column, faults, values: gather(column.values, rows) }
    : { ...column, faults, codes: gather(column.codes, rows) };
}

/** Like `takeCells`, where the row −1 gives a missing value. */
export function takeCellsOrMissing(column: UncheckedColumn, rows: Int32Array): UncheckedColumn {
  const faults = takeFaults(column.faults, rows);
  const from = column.kind === "number" ? column.values : column.codes;
  const into = column.kind === "number" ? missingColumn(rows.length).values : new Int32Array(rows.length).fill(-1);
  for (let at = 0; at < rows.length; at++) if (rows[at] >= 0) into[at] = from[rows[at]];
  return column.kind === "number"
    ? { ...column, faults, values: into as Float64Array }
    : { ...column, faults, codes: into as Int32Array };
}

/** Changes both readings of a column, and leaves a file's column unread until it is used. */
export function mapColumn(column: AnyColumn, change: (cells: UncheckedColumn) => UncheckedColumn): AnyColumn {
  if (column.kind !== "lazy") return change(column);
  return lazyColumn(
    () => change(column.typed()),
    () => change(column.asText()),
  );
}

export interface Reading {
  readonly onWarning?: (note: string) => void;
  /** Whether the values only name groups or levels. */
  readonly isKey?: boolean;
}

export type EvaluateInSource = (expression: Expression, encodings: Encodings, reading: Reading) => UncheckedColumn;

/**
 * The columns of a prepared table, which still know the rows that they were taken from: a lag looks at those, and a
 * statistic learns from them. A table that is given other columns stands alone.
 */
export class PreparedColumns extends Map<string, AnyColumn> {
  readonly evaluate: EvaluateInSource;
  readonly derive: readonly Definition[];

  constructor(columns: Iterable<[string, AnyColumn]>, evaluate: EvaluateInSource, derive: readonly Definition[]) {
    super(columns);
    this.evaluate = evaluate;
    this.derive = derive;
  }
}

/** The definitions that made the derived columns of a table. */
export const derivationsOf = ({ columns }: Table): readonly Definition[] =>
  columns instanceof PreparedColumns ? columns.derive : [];

/** The given rows, in the given order. A file's columns stay unread until they are used. */
export function takeRows(table: Table, rows: Int32Array): Table {
  const source = table.columns;
  const take = (cells: UncheckedColumn) => takeCells(cells, rows);
  const taken = [...source].map(([name, column]): [string, AnyColumn] => [name, mapColumn(column, take)]);
  return {
    ...table,
    rowCount: rows.length,
    columns:
      source instanceof PreparedColumns
        ? new PreparedColumns(taken, (...request) => take(source.evaluate(...request)), source.derive)
        : new Map(taken),
    records: gather(table.records, rows),
    panel: table.panel && takePanelRows(table.panel, rows),
  };
}

/** Like `takeRows` for rows in rising order, without a copy when they are all of them. */
export const keepRows = (table: Table, rows: Int32Array): Table =>
  rows.length === table.rowCount ? table : takeRows(table, rows);

/** The table that a reader gives. */
export function fileTable(rowCount: number, columns: ReadonlyMap<string, LazyColumn>, origin: Origin): Table {
  return { rowCount, columns, records: allRows(rowCount), origin, encodings: new Encodings() };
}
