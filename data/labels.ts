// Building text columns, whose labels are distinct and sorted by code point.
import type { Column, Fault, TextColumn, UncheckedColumn } from "../core/table.ts";

/** JavaScript's own order is by UTF-16 unit, which puts emoji before the letters from U+E000 up. */
export function compareByCodePoint(left: string, right: string): number {
  let at = 0;
  while (at < left.length && left.charCodeAt(at) === right.charCodeAt(at)) at++;
  return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
}

/** Replaces each code by its entry in `by`. −1 stays. */
export function recode(codes: Int32Array, by: Int32Array): void {
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) codes[row] = by[codes[row]];
}

/** `labelAt` gives undefined for a missing value. */
export function textColumn(rowCount: number, labelAt: (row: number) => string | undefined): TextColumn {
  const codes = new Int32Array(rowCount).fill(-1);
  const firstSeen = new Map<string, number>();
  for (let row = 0; row < rowCount; row++) {
    const label = labelAt(row);
    if (label === undefined) continue;
    let code = firstSeen.get(label);
    if (code === undefined) {
      code = firstSeen.size;
      firstSeen.set(label, code);
    }
    codes[row] = code;
  }
  const labels = [...firstSeen.keys()].sort(compareByCodePoint);
  const ranks = new Int32Array(labels.length);
  for (const [rank, label] of labels.entries()) ranks[firstSeen.get(label) as number] = rank;
  recode(codes, ranks);
  return { kind: "text", codes, labels };
}

/** A row's value as a label, with numbers printed as `404`. */
export function labelAt(column: Column, row: number): string | undefined {
  if (column.kind === "text") return column.codes[row] < 0 ? undefined : column.labels[column.codes[row]];
  return Number.isNaN(column.values[row]) ? undefined : String(column.values[row]);
}

/** Gives each row the number that `values` holds for its label. */
export function valuesByLabel({ codes }: TextColumn, values: readonly number[]): Float64Array {
  const column = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++) column[row] = codes[row] < 0 ? Number.NaN : values[codes[row]];
  return column;
}

/** Turns each row whose label is bad into a fault. */
export function withLabelFaults(
  column: TextColumn,
  isBad: (label: string) => boolean,
  faultAt: (row: number, label: string) => Fault,
): UncheckedColumn & TextColumn {
  const bad = column.labels.map(isBad);
  if (!bad.includes(true)) return column;
  const faults = Array.from(column.codes, (code, row) => (bad[code] ? faultAt(row, column.labels[code]) : undefined));
  return { ...column, codes: column.codes.map((code) => (bad[code] ? -1 : code)), faults };
}

/** The text column in which each row has the label of its entry in `index`. It overwrites `index`, where −1 is missing. */
export function labelByIndex(
  index: Int32Array,
  count: number,
  labelOf: (entry: number) => string | undefined,
): TextColumn {
  const { codes, labels } = textColumn(count, labelOf);
  recode(index, codes);
  return { kind: "text", codes: index, labels };
}

export function asLabels(column: Column): TextColumn {
  return column.kind === "text" ? column : textColumn(column.values.length, (row) => labelAt(column, row));
}

/** The same columns, coded by one list of labels. */
export function joinLabels(...columns: TextColumn[]): TextColumn[] {
  const labels = [...new Set(columns.flatMap((column) => column.labels))].sort(compareByCodePoint);
  const positions = new Map(labels.map((label, position) => [label, position]));
  return columns.map((column) => {
    const recoded = column.labels.map((label) => positions.get(label) as number);
    return { kind: "text", labels, codes: column.codes.map((code) => (code < 0 ? -1 : recoded[code])) };
  });
}
