// Small tables from text, and their columns and problems as plain values.
import { InputError, type Problem } from "../../core/problem.ts";
import type { Column, Table } from "../../core/table.ts";
import { columnNamed } from "../../data/columns.ts";
import { type EvaluateOptions, evaluate } from "../../data/evaluate.ts";
import { readTable } from "../../data/read-table.ts";
import { parseExpression } from "../../grammar/parse.ts";

export type Cell = number | string | null;

export const csv = (text: string): Table => readTable("t.csv", new TextEncoder().encode(text));

export function cellsOf(column: Column): Cell[] {
  return column.kind === "number"
    ? Array.from(column.values, (value) => (Number.isNaN(value) ? null : value))
    : Array.from(column.codes, (code) => (code < 0 ? null : column.labels[code]));
}

export const contentsOf = (table: Table): Record<string, Cell[]> =>
  Object.fromEntries([...table.columns.keys()].map((name) => [name, cellsOf(columnNamed(table, name))]));

export const computed = (expression: string, table: Table, options?: EvaluateOptions): Cell[] =>
  cellsOf(evaluate(parseExpression(expression), table, options));

export function warningsOf(expression: string, table: Table): string[] {
  const warnings: string[] = [];
  computed(expression, table, { onWarning: (note) => warnings.push(note) });
  return warnings;
}

/** The problem that `action` raises, with the text that it marks. */
export function problemOf(action: () => unknown): Problem & { marked?: string } {
  try {
    action();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { place } = error.problem;
    return {
      ...error.problem,
      marked: place && "source" in place ? place.source.text.slice(place.start, place.end) : undefined,
    };
  }
  throw new Error("The input was accepted.");
}

/** Reads every column in both ways. Only an InputError may stop that. */
export function readOrRefuse(file: string, bytes: Uint8Array): void {
  const attempt = (action: () => unknown) => {
    try {
      action();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  };
  attempt(() => {
    const table = readTable(file, bytes);
    for (const [name, column] of table.columns) {
      attempt(() => columnNamed(table, name));
      attempt(() => column.kind === "lazy" && column.asText());
    }
  });
}
