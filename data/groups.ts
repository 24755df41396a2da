// Numbering the groups that one or more key columns make.
import type { Column } from "../core/table.ts";
import { labelAt, valuesByLabel } from "./labels.ts";

export interface Groups {
  /** Each row's level, or −1 where a key is missing. */
  readonly index: Int32Array;
  readonly levels: string[];
}

/** Numbers the distinct keys in rising order. NaN gets −1. */
function rank(keys: Float64Array): { index: Int32Array; count: number } {
  const ranks = new Map<number, number>();
  for (let row = 0; row < keys.length; row++) if (!Number.isNaN(keys[row])) ranks.set(keys[row], 0);
  for (const [position, key] of Float64Array.from(ranks.keys()).sort().entries()) ranks.set(key, position);
  const index = new Int32Array(keys.length);
  for (let row = 0; row < keys.length; row++) index[row] = ranks.get(keys[row]) ?? -1;
  return { index, count: ranks.size };
}

function sortKeys(column: Column): Float64Array {
  if (column.kind === "number") return column.values;
  return valuesByLabel(column, [...column.labels.keys()]);
}

/** The groups without their labels, sorted by the first column, then the second, and so on. */
export function indexRows(columns: readonly Column[]): { index: Int32Array; count: number } {
  return columns
    .map((column) => rank(sortKeys(column)))
    .reduce((outer, inner) =>
      rank(
        new Float64Array(outer.index).map((level, row) =>
          level < 0 || inner.index[row] < 0 ? Number.NaN : level * inner.count + inner.index[row],
        ),
      ),
    );
}

/** Joins with `_`, as brms does. Tuples that would then share a label, like (a_b, c) and (a, b_c), are quoted. */
function labelTuples(tuples: readonly string[][]): string[] {
  const plain = tuples.map((tuple) => tuple.join("_"));
  const uses = new Map<string, number>();
  for (const label of plain) uses.set(label, (uses.get(label) ?? 0) + 1);
  if (uses.size === plain.length) return plain;
  // Quoting labels that hold quotes as well keeps a plain label from matching a quoted one.
  return plain.map((label, level) =>
    uses.get(label) === 1 && !label.includes('"') ? label : tuples[level].map((part) => JSON.stringify(part)).join("_"),
  );
}

/** Groups rows by the tuple of at least one column. Only levels that occur are listed. */
export function groupRows(columns: readonly Column[]): Groups {
  const { index, count } = indexRows(columns);
  const examples = new Int32Array(count);
  for (let row = 0; row < index.length; row++) if (index[row] >= 0) examples[index[row]] = row;
  const tuples = Array.from(examples, (row) => columns.map((column) => labelAt(column, row) as string));
  return { index, levels: labelTuples(tuples) };
}
