// The rows that a model uses: every expression evaluated once, under one mask for missing values.
import type { Encodings } from "../../core/encodings.ts";
import { type Place, refuse, type Span } from "../../core/problem.ts";
import type { Column, Table, TextColumn, UncheckedColumn } from "../../core/table.ts";
import { columnNamed, isMissing, rowsWhere, takeRows, uncheckedColumnNamed } from "../../data/columns.ts";
import { evaluateUnchecked, looksBeyondRow } from "../../data/evaluate.ts";
import { labelAt } from "../../data/labels.ts";
import type { Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import { namesIn } from "../../grammar/walk.ts";
import type { DroppedRow, Rows } from "./model.ts";
import { labelOf } from "./variable.ts";

export interface Frame {
  readonly rows: Rows;
  /** The rows kept, with one column for each expression, keyed by `columnName`. */
  readonly table: Table;
  readonly encodings: Encodings;
  /** False in a replay that only predicts. */
  readonly hasResponse: boolean;
}

export interface Reading {
  readonly expression: Expression;
  readonly isFactor?: boolean;
  /** A row whose weight is 0 is dropped. */
  readonly isWeight?: boolean;
}

interface FrameOptions {
  readonly span: Span;
  readonly notes: string[];
  readonly needsResponse: boolean;
  readonly dropsUnknown?: boolean;
  /** Whether each row needs the panel's latitude and longitude. */
  readonly needsPlaces: boolean;
}

/** Rows that cannot be used, and for each the columns to blame. */
interface Gap {
  readonly rows: readonly number[];
  readonly blame: (row: number) => readonly string[];
}

/** A column may be read both ways, as in `year + (1 | year)`, and only its labels may hold words. */
const columnName = ({ expression, isFactor }: Reading): string =>
  isFactor ? `factor(${printExpression(expression)})` : printExpression(expression);

/** Where the encodings hold the levels of a variable that has a column for each. */
export const levelsKey = (reading: Reading): string => `levels of ${columnName(reading)}`;

/** Statistics inside the expressions see all rows of `table`, also those that are then dropped. */
export function buildFrame(readings: readonly Reading[], table: Table, options: FrameOptions): Frame {
  const { span, notes, needsResponse, dropsUnknown, needsPlaces } = options;
  const { encodings, origin, panel } = table;
  const purpose = encodings.isReplay ? "predict" : "fit";
  if (table.rowCount === 0) refuse(span, `There are no rows to ${purpose}.`, "Check the table and the filter.");

  const columns = new Map<string, UncheckedColumn>();
  const gaps: Gap[] = [];
  for (const reading of readings) {
    const name = columnName(reading);
    let column = columns.get(name);
    if (column === undefined) {
      column = readColumn(reading, table, notes);
      columns.set(name, column);
      gaps.push(missingIn(column, reading.expression, table));
      if (dropsUnknown && encodings.has(levelsKey(reading))) gaps.push(unknownLevels(column, reading, encodings));
    }
    if (reading.isWeight) gaps.push(zeroWeights(column, reading.expression));
  }
  for (const [name, values] of needsPlaces ? Object.entries({ lat: panel?.lat, lon: panel?.lon }) : []) {
    if (values) gaps.push({ rows: missingRows({ kind: "number", values }), blame: () => [name] });
  }

  const blamed = new Map<number, readonly string[]>();
  for (const { rows, blame } of gaps) {
    for (const row of rows) {
      const earlier = blamed.get(row);
      blamed.set(row, earlier ? [...new Set([...earlier, ...blame(row)])] : blame(row));
    }
  }
  if (blamed.size === table.rowCount) {
    refuse(
      span,
      `No rows are left: each lacks a value in one of ${[...new Set([...blamed.values()].flat())].join(", ")}.`,
      "Remove the term with the most missing values, or fill them in.",
    );
  }

  const droppedRows = Int32Array.from(blamed.keys()).sort();
  const kept = without({ ...table, columns }, droppedRows);
  const dropped = Array.from(
    droppedRows,
    (row): DroppedRow => ({ number: origin.numberOf(table.records[row]), missing: blamed.get(row) as string[] }),
  );
  const { records, rowCount: count } = kept;
  const numbers = new Int32Array(count);
  for (let row = 0; row < count; row++) numbers[row] = origin.numberOf(records[row]);
  const rows = { count, unit: origin.unit, numbers, records, dropped };
  return { table: kept, rows, encodings, hasResponse: needsResponse };
}

function without(table: Table, rows: Int32Array): Table {
  if (rows.length === 0) return table;
  const isDropped = new Uint8Array(table.rowCount);
  for (const row of rows) isDropped[row] = 1;
  return takeRows(
    table,
    rowsWhere(table.rowCount, (row) => isDropped[row] === 0),
  );
}

/** A column of labels stays one in a replay, even where the new rows' labels, such as 01, all look like numbers. */
function readColumn(reading: Reading, table: Table, notes: string[]): UncheckedColumn {
  const { expression, isFactor } = reading;
  const { encodings } = table;
  const key = `text in ${columnName(reading)}`;
  const wasText = encodings.has(key);
  const onWarning = (warning: string): void => void notes.push(warning);
  const column = evaluateUnchecked(expression, table, { onWarning, isKey: isFactor || wasText });
  if (column.kind === "text" && !encodings.isReplay) encodings.learn(key, () => true);
  if (!wasText || column.kind === "text" || expression.kind !== "name") return column;
  return uncheckedColumnNamed(table, expression.name, expression.span, "asText");
}

function missingIn(column: UncheckedColumn, expression: Expression, table: Table): Gap {
  const rows = missingRows(column);
  const label = [labelOf(expression)];
  if (rows.length === table.rowCount) {
    refuse(expression.span, `${label[0]} is missing in every row.`, "Remove it, or check the filter.");
  }
  if (rows.length === 0 || expression.kind === "name" || looksBeyondRow(expression))
    return { rows, blame: () => label };
  const names = [...new Set(namesIn(expression).map(({ name }) => name))].filter((name) => table.columns.has(name));
  const sources = names.map((name) => uncheckedColumnNamed(table, name, undefined));
  const blame = (row: number): readonly string[] => {
    const blank = names.filter((_, at) => isMissing(sources[at], row));
    return blank.length > 0 ? blank : label;
  };
  return { rows, blame };
}

/** Alone in a function, the loop is compiled once, whatever follows it. */
function nextMissing(values: Float64Array, from: number): number {
  for (let row = from; row < values.length; row++) if (Number.isNaN(values[row])) return row;
  return -1;
}

/** A row with a fault, such as log(0), is not missing: it is refused later, unless another column drops it. */
function missingRows(column: UncheckedColumn): number[] {
  const rows: number[] = [];
  if (column.kind === "number") {
    const { values } = column;
    for (let row = nextMissing(values, 0); row >= 0; row = nextMissing(values, row + 1)) rows.push(row);
  } else {
    const { codes } = column;
    for (let row = codes.indexOf(-1); row >= 0; row = codes.indexOf(-1, row + 1)) rows.push(row);
  }
  const { faults } = column;
  return faults ? rows.filter((row) => !faults[row]) : rows;
}

function zeroWeights(column: Column, expression: Expression): Gap {
  const rows: number[] = [];
  const values = column.kind === "number" ? column.values : new Float64Array(0);
  for (let row = values.indexOf(0); row >= 0; row = values.indexOf(0, row + 1)) rows.push(row);
  const label = [`${labelOf(expression)} (a weight of 0)`];
  return { rows, blame: () => label };
}

function unknownLevels(column: Column, reading: Reading, encodings: Encodings): Gap {
  const known = new Set<string | undefined>(encodings.learn<string[]>(levelsKey(reading), () => []));
  known.add(undefined);
  const { length } = column.kind === "number" ? column.values : column.codes;
  return {
    rows: [...rowsWhere(length, (row) => !known.has(labelAt(column, row)))],
    blame: (row) => [`${labelOf(reading.expression)} = ${labelAt(column, row)} (not in the fit)`],
  };
}

export const columnOf = (frame: Frame, reading: Reading): Column => columnNamed(frame.table, columnName(reading));

/** The cell behind a value: that of the first column which its expression reads. */
export function cellOf({ table }: Frame, expression: Expression, row: number): Place {
  const [first] = namesIn(expression);
  return table.origin.placeOf(table.records[row], first?.name);
}

/** The values of an expression that must be finite numbers. `role` starts a sentence, as in "The response". */
export function numbersOf(frame: Frame, expression: Expression, role: string): Float64Array {
  const column = columnOf(frame, { expression });
  if (column.kind === "text") refuseText(frame, expression, column, role);
  const { values } = column;
  for (let row = 0; row < values.length; row++) {
    if (Math.abs(values[row]) < LARGEST_VALUE) continue;
    refuse(
      cellOf(frame, expression, row),
      `${role} ${labelOf(expression)} is ${values[row]} here, which is too large to compute with.`,
      "Correct the value, rescale the column, or filter out the row.",
    );
  }
  return values;
}

/** Squares of products of two such values still fit in a double. */
const LARGEST_VALUE = 1e70;

function refuseText(frame: Frame, expression: Expression, { codes, labels }: TextColumn, role: string): never {
  const text = JSON.stringify(labels[codes[0]]);
  refuse(
    cellOf(frame, expression, 0),
    `${role} ${labelOf(expression)} must be numbers, but it holds the text ${text}.`,
    `Use a numeric column. For a yes-or-no outcome, derive one such as ${printExpression(expression)} == ${text}.`,
  );
}

const ONES = new WeakMap<Frame, Float64Array>();

/** The column of an intercept, which all blocks share. */
export function onesOf(frame: Frame): Float64Array {
  if (!ONES.has(frame)) ONES.set(frame, new Float64Array(frame.rows.count).fill(1));
  return ONES.get(frame) as Float64Array;
}
