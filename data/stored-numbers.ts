// What the readers of binary files share: short decimals in single precision, and numbers as labels or dates.
import type { TextColumn } from "../core/table.ts";
import { indexRows, tuplesOf } from "./groups.ts";
import { labelByIndex } from "./labels.ts";

// Single precision keeps any decimal of this many digits apart from all others.
const FLOAT_DIGITS = 6;

/** A float column of short decimals gets them back, so that `x == 0.1` holds. Any other is widened exactly. */
export function restoreDecimals(floats: Float64Array): Float64Array {
  const decimals = floats.slice();
  for (let row = 0; row < floats.length; row++) {
    if (Number.isNaN(floats[row]) || Number.isInteger(floats[row])) continue;
    decimals[row] = Number(floats[row].toPrecision(FLOAT_DIGITS));
    if (Math.fround(decimals[row]) !== floats[row]) return floats;
  }
  return decimals;
}

export function labelNumbers(values: Float64Array, labelOf: (value: number) => string): TextColumn {
  const columns = [{ kind: "number", values } as const];
  const groups = indexRows(columns);
  const distinct = tuplesOf(groups, columns);
  return labelByIndex(groups.index, groups.count, (level) => labelOf(Number(distinct[level][0])));
}

/** The same text as a date in a CSV gets, from the first `length` characters of its ISO form. */
export function isoText(date: Date, length = 23): string {
  return date
    .toISOString()
    .slice(0, length)
    .replace(/(?:T00:00:00)?\.000$/, "")
    .replace("T", " ");
}
