// Numbering the groups that one or more key columns make.
import type { Column } from "../core/table.ts";
import { labelAt, recode } from "./labels.ts";

export interface Groups {
  /** Each row's level, or −1 where a key is missing. */
  readonly index: Int32Array;
  readonly levels: string[];
}

export interface GroupIndex {
  readonly index: Int32Array;
  readonly count: number;
}

/** Whether a slot for every possible key costs no more than a few passes over the rows. */
const fitsSlots = (range: number, rowCount: number): boolean => range <= Math.min(4 * rowCount + 65_536, 2 ** 30);

function markUsed(slots: Int32Array, marks: Int32Array): void {
  for (let row = 0; row < slots.length; row++) if (slots[row] >= 0) marks[slots[row]] = 1;
}

/** Renumbers slots from 0 up to `range` so that none is unused. It overwrites `slots`, in which −1 stays. */
function closeGaps(slots: Int32Array, range: number): GroupIndex {
  const ranks = new Int32Array(range);
  markUsed(slots, ranks);
  let count = 0;
  for (let slot = 0; slot < range; slot++) if (ranks[slot] === 1) ranks[slot] = count++;
  if (count < range) recode(slots, ranks);
  return { index: slots, count };
}

function rankByHashing(keys: Float64Array): GroupIndex {
  const ranks = new Map<number, number>();
  for (let row = 0; row < keys.length; row++) if (!Number.isNaN(keys[row])) ranks.set(keys[row], 0);
  for (const [position, key] of Float64Array.from(ranks.keys()).sort().entries()) ranks.set(key, position);
  const index = new Int32Array(keys.length);
  for (let row = 0; row < keys.length; row++) index[row] = ranks.get(keys[row]) ?? -1;
  return { index, count: ranks.size };
}

/** The least and the greatest key, unless one is a fraction. */
function rangeOfIntegers(keys: Float64Array): [number, number] | undefined {
  let least = Infinity;
  let greatest = -Infinity;
  for (let row = 0; row < keys.length; row++) {
    const key = keys[row];
    if (key < least) least = key;
    if (key > greatest) greatest = key;
    if (key > Math.floor(key)) return undefined;
  }
  return least <= greatest ? [least, greatest] : undefined;
}

function offsetsFrom(least: number, keys: Float64Array): Int32Array {
  const slots = new Int32Array(keys.length);
  for (let row = 0; row < keys.length; row++) slots[row] = keys[row] >= least ? keys[row] - least : -1;
  return slots;
}

/** Numbers the distinct keys in rising order. NaN gets −1. */
function rank(keys: Float64Array): GroupIndex {
  const [least, greatest] = rangeOfIntegers(keys) ?? [0, Infinity];
  const range = greatest - least + 1;
  return fitsSlots(range, keys.length) ? closeGaps(offsetsFrom(least, keys), range) : rankByHashing(keys);
}

export function crossGroups(outer: GroupIndex, inner: GroupIndex): GroupIndex {
  const [first, second, { count }] = [outer.index, inner.index, inner];
  const keys = new Float64Array(first.length);
  for (let row = 0; row < keys.length; row++) {
    keys[row] = first[row] < 0 || second[row] < 0 ? Number.NaN : first[row] * count + second[row];
  }
  return rank(keys);
}

/** The groups without their labels, sorted by the first column, then the second, and so on. */
export function indexRows(columns: readonly Column[]): GroupIndex {
  return columns
    .map((column) =>
      column.kind === "number" ? rank(column.values) : closeGaps(column.codes.slice(), column.labels.length),
    )
    .reduce((outer, inner) => crossGroups(outer, inner));
}

function examplesOf({ index, count }: GroupIndex): Int32Array {
  const examples = new Int32Array(count);
  for (let row = 0; row < index.length; row++) if (index[row] >= 0) examples[index[row]] = row;
  return examples;
}

/** Each group's labels in the columns that made it. */
export function tuplesOf(groups: GroupIndex, columns: readonly Column[]): string[][] {
  return Array.from(examplesOf(groups), (row) => columns.map((column) => labelAt(column, row) as string));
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
  const groups = indexRows(columns);
  const levels =
    columns.length === 1
      ? Array.from(examplesOf(groups), (row) => labelAt(columns[0], row) as string)
      : labelTuples(tuplesOf(groups, columns));
  return { index: groups.index, levels };
}
