// The rows that a model uses: every expression evaluated once, under one mask for missing values.
import { type Place, refuse, type Span } from "../../core/problem.ts";
import type { Column, Table, TextColumn, UncheckedColumn } from "../../core/table.ts";
import { allRows, columnNamed, isMissing, takeRows, uncheckedColumnNamed } from "../../data/columns.ts";
import { evaluateUnchecked } from "../../data/evaluate.ts";
import type { Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import { namesIn } from "../../grammar/walk.ts";
import type { DroppedRow, Rows } from "./model.ts";
import { labelOf, type Variable } from "./variable.ts";

export interface Frame {
  readonly rows: Rows;
  /** The rows kept, with one column for each expression, keyed by `columnName`. */
  readonly table: Table;
}

type Reading = Pick<Variable, "expression"> & Partial<Pick<Variable, "isFactor">>;

/** A column may be read both ways, as in `year + (1 | year)`, and only its labels may hold words. */
const columnName = ({ expression, isFactor }: Reading): string =>
  isFactor ? `factor(${printExpression(expression)})` : printExpression(expression);

/** Statistics inside the expressions see all rows of `table`, also those that are then dropped. */
export function buildFrame(readings: readonly Reading[], table: Table, span: Span, notes: string[]): Frame {
  if (table.rowCount === 0) refuse(span, "There are no rows to fit.", "Check the table and the filter.");
  const distinct = new Map(readings.toReversed().map((reading) => [columnName(reading), reading]));
  const onWarning = (warning: string): void => void notes.push(warning);
  const evaluated = [...distinct].toReversed().map(([key, { expression, isFactor }]) => ({
    key,
    expression,
    column: evaluateUnchecked(expression, table, { onWarning, isKey: isFactor }),
  }));

  const gaps = new Map<number, Set<string>>();
  for (const { expression, column } of evaluated) {
    const rows = missingRows(column);
    if (rows.length === table.rowCount) {
      refuse(expression.span, `${labelOf(expression)} is missing in every row.`, "Remove it, or check the filter.");
    }
    const sources = sourcesOf(expression, table);
    for (const row of rows) {
      const blank = sources.filter((name) => isMissing(uncheckedColumnNamed(table, name, undefined), row));
      gaps.set(row, new Set([...(gaps.get(row) ?? []), ...(blank.length > 0 ? blank : [labelOf(expression)])]));
    }
  }
  if (gaps.size === table.rowCount) {
    const names = new Set([...gaps.values()].flatMap((missing) => [...missing]));
    refuse(
      span,
      `No rows are left: each lacks a value in one of ${[...names].join(", ")}.`,
      "Remove the term with the most missing values, or fill them in.",
    );
  }

  const whole: Table = { ...table, columns: new Map(evaluated.map(({ key, column }) => [key, column])) };
  const kept =
    gaps.size === 0
      ? whole
      : takeRows(
          whole,
          allRows(table.rowCount).filter((row) => !gaps.has(row)),
        );
  const dropped = [...gaps]
    .sort(([a], [b]) => a - b)
    .map(
      ([row, missing]): DroppedRow => ({ number: table.origin.numberOf(table.records[row]), missing: [...missing] }),
    );
  const numbers = kept.records.map((record) => table.origin.numberOf(record));
  return { table: kept, rows: { count: kept.rowCount, unit: table.origin.unit, numbers, dropped } };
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

/** A row with a fault, such as log(0), is not missing: it is refused later, unless another column drops it. */
function missingRows(column: UncheckedColumn): number[] {
  const rows: number[] = [];
  const first = column.kind === "number" ? column.values.findIndex(Number.isNaN) : column.codes.indexOf(-1);
  const { length } = column.kind === "number" ? column.values : column.codes;
  for (let row = first; row >= 0 && row < length; row++)
    if (isMissing(column, row) && !column.faults?.[row]) rows.push(row);
  return rows;
}

const sourcesOf = (expression: Expression, table: Table): string[] =>
  namesIn(expression)
    .map(({ name }) => name)
    .filter((name) => table.columns.has(name));
