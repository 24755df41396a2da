// The usual column of numbers, read straight from its bytes and rounded exactly as `Number` rounds.
import type { UncheckedColumn } from "../../core/table.ts";
import type { Cells } from "./cells.ts";
import { provenMark, readNumber, spellsMissing } from "./number-spellings.ts";
import { QUOTE } from "./text.ts";

const [MINUS, POINT, ZERO, CAPITAL_A, CAPITAL_N] = [..."-.0AN"].map((character) => character.charCodeAt(0));

/** Every one of these is a double. */
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
/** Below this, one more digit still gives an integer that a double holds. */
const ROOM_FOR_A_DIGIT = 9e14;
const MOST_LOW_DIGITS = 4;
/** The engine compiles a function that is called often better than one long loop. */
const ROWS_AT_ONCE = 1024;
/** So many digits fit in 32 bits, whose arithmetic is the fastest. */
const INTEGER_DIGITS = 9;

/** What rounding took from the product of two doubles (Dekker 1971). */
function productError(a: number, b: number): number {
  const splitter = 2 ** 27 + 1;
  const aHigh = splitter * a - (splitter * a - a);
  const bHigh = splitter * b - (splitter * b - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** The double nearest to (high · shift + low) / divisor, or NaN when that is too close to a tie to tell. */
function longQuotient(high: number, shift: number, low: number, divisor: number): number {
  const rounded = high * shift;
  const quotient = rounded / divisor;
  const remainder = rounded - quotient * divisor - productError(quotient, divisor) + (productError(high, shift) + low);
  const correction = remainder / divisor;
  const result = quotient + correction * (1 + 1e-9);
  return result === quotient + correction * (1 - 1e-9) ? result : Number.NaN;
}

/** What the cells read so far have shown. */
interface Evidence {
  /** A cell that can only have a decimal point. */
  isProven: boolean;
  /** A row such as 1.234, which could be a thousand. */
  unclearRow: number;
  hasSpellings: boolean;
}

/** Reads digits with a sign and a point, empty cells and NA, in the rows `from` up to `to`. It returns the first other row. */
function readDecimals({ written }: Cells, values: Float64Array, from: number, to: number, evidence: Evidence): number {
  const { bytes, starts, first, stride } = written;
  for (let row = from, cell = first + from * stride; row < to; row++, cell += stride) {
    let at = starts[cell];
    let end = starts[cell + 1] - 1;
    if (bytes[at] === QUOTE && end - at > 1 && bytes[end - 1] === QUOTE) {
      at++;
      end--;
    }
    if (at === end || (bytes[at] === CAPITAL_N && end - at === 2 && bytes[at + 1] === CAPITAL_A)) {
      values[row] = Number.NaN;
      continue;
    }
    // As a number, because a branch on the sign would be guessed wrongly half of the time.
    const minus = +(bytes[at] === MINUS);
    at += minus;
    const start = at;
    let point = -1;
    let opening = 0;
    for (const stop = Math.min(end, at + INTEGER_DIGITS); at < stop; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >>> 0 <= 9) opening = (Math.imul(opening, 10) + digit) | 0;
      else if (digit === POINT - ZERO && point < 0) point = at;
      else return row;
    }
    let high = opening;
    let low = 0;
    let lowDigits = 0;
    for (; at < end; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >>> 0 > 9) {
        if (digit !== POINT - ZERO || point >= 0) return row;
        point = at;
      } else if (high < ROOM_FOR_A_DIGIT) high = high * 10 + digit;
      else {
        low = low * 10 + digit;
        if (++lowDigits > MOST_LOW_DIGITS) return row;
      }
    }
    const decimals = point < 0 ? 0 : end - point - 1;
    if (end - start === (point < 0 ? 0 : 1) || decimals >= POWERS_OF_TEN.length || lowDigits > decimals) return row;
    const divisor = POWERS_OF_TEN[decimals];
    const value = lowDigits === 0 ? high / divisor : longQuotient(high, POWERS_OF_TEN[lowDigits], low, divisor);
    if (Number.isNaN(value)) return row;
    values[row] = (1 - 2 * minus) * value;

    if (evidence.isProven && evidence.hasSpellings) continue;
    const startsWithZero = bytes[start] === ZERO;
    if (point >= 0 || (startsWithZero && (minus === 1 || end - start > 1))) evidence.hasSpellings = true;
    if (point < 0 || evidence.isProven) continue;
    if (decimals === 3 && point > start && point - start <= 3 && !startsWithZero) evidence.unclearRow = row;
    else evidence.isProven = true;
  }
  return to;
}

/** Numbers with a decimal point that nobody could read otherwise, and missing values. Undefined for any other column. */
export function plainNumbers(cells: Cells): UncheckedColumn | undefined {
  const values = new Float64Array(cells.rowCount);
  const evidence: Evidence = { isProven: false, unclearRow: -1, hasSpellings: false };
  function readFrom(first: number): number {
    for (let row = first; row < values.length; row += ROWS_AT_ONCE) {
      const to = Math.min(values.length, row + ROWS_AT_ONCE);
      const reached = readDecimals(cells, values, row, to, evidence);
      if (reached < to) return reached;
    }
    return values.length;
  }
  for (let row = readFrom(0); row < values.length; row = readFrom(row + 1)) {
    const cell = cells.at(row);
    const value = readNumber(cell, ".");
    values[row] = value;
    if (Number.isNaN(value) ? !spellsMissing(cell) : Math.abs(value) > Number.MAX_SAFE_INTEGER) return undefined;
    if (Number.isNaN(value)) continue;
    evidence.hasSpellings = true;
    if (evidence.isProven || !(cell.includes(".") || cell.includes(","))) continue;
    if (provenMark(cell)) evidence.isProven = true;
    else evidence.unclearRow = row;
  }
  const { isProven, unclearRow, hasSpellings } = evidence;
  const isClear = isProven || unclearRow < 0 || cells.fileMark(cells.at(unclearRow)) === ".";
  return isClear ? { kind: "number", values, hasSpellings } : undefined;
}
