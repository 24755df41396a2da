// The passes over rows that fitting is made of. Each is small, so that the engine compiles it early and well.
import { addScaled, dot } from "../../core/linear-algebra.ts";
import type { Channels, Curvature } from "./fit.ts";

/** A value for each row, or one for all of them. */
export type ByRow = Float64Array | number;

export const atRow = (values: ByRow, row: number): number => (typeof values === "number" ? values : values[row]);

export function sumOf(values: Float64Array): number {
  let sum = 0;
  for (let row = 0; row < values.length; row++) sum += values[row];
  return sum;
}

function multiply(into: Float64Array, a: Float64Array, b: Float64Array): Float64Array {
  for (let row = 0; row < into.length; row++) into[row] = a[row] * b[row];
  return into;
}

function rescale(into: Float64Array, factor: number, values: Float64Array): Float64Array {
  for (let row = 0; row < into.length; row++) into[row] = factor * values[row];
  return into;
}

export function addProduct(into: Float64Array, a: ByRow, b: Float64Array): void {
  if (typeof a === "number") addScaled(into, a, b);
  else for (let row = 0; row < into.length; row++) into[row] += a[row] * b[row];
}

/** a × b, which is `b` itself where `a` is 1, and otherwise lies in `into`. */
export function product(a: ByRow, b: Float64Array, into?: Float64Array): Float64Array {
  if (a === 1) return b;
  const result = into ?? new Float64Array(b.length);
  return typeof a === "number" ? rescale(result, a, b) : multiply(result, a, b);
}

/** A run of one level is summed before it is stored, or in sorted data each row would wait for the last. */
function addRunsToLevels(levels: Float64Array, index: Int32Array, values: Float64Array): void {
  let level = 0;
  let sum = 0;
  for (let row = 0; row < index.length; row++) {
    if (index[row] !== level) {
      levels[level] += sum;
      level = index[row];
      sum = 0;
    }
    sum += values[row];
  }
  levels[level] += sum;
}

/** Adds each row's value to its level. */
export function addToLevels(levels: Float64Array, index: Int32Array, values: ByRow): void {
  if (typeof values === "number") for (let row = 0; row < index.length; row++) levels[index[row]] += values;
  else addRunsToLevels(levels, index, values);
}

/** A level's sum is stored only when its run of rows ends. */
export function addProductToLevels(levels: Float64Array, index: Int32Array, a: Float64Array, b: Float64Array): void {
  let level = 0;
  let sum = levels[0];
  for (let row = 0; row < index.length; row++) {
    if (index[row] !== level) {
      levels[level] = sum;
      level = index[row];
      sum = levels[level];
    }
    sum += a[row] * b[row];
  }
  levels[level] = sum;
}

/** `addToRows` for two groupings in turn, in one pass. */
export function addBothToRows(
  rows: Float64Array,
  factor: number,
  first: Float64Array,
  firstIndex: Int32Array,
  second: Float64Array,
  secondIndex: Int32Array,
): void {
  for (let row = 0; row < firstIndex.length; row++) {
    rows[row] = rows[row] + factor * first[firstIndex[row]] + factor * second[secondIndex[row]];
  }
}

/** Adds to each row `factor` times its level's value, and times its entry of `column` if there is one. */
export function addToRows(
  rows: Float64Array,
  factor: number,
  levels: Float64Array,
  index: Int32Array,
  column?: Float64Array,
): void {
  if (column) for (let row = 0; row < index.length; row++) rows[row] += factor * levels[index[row]] * column[row];
  else for (let row = 0; row < index.length; row++) rows[row] += factor * levels[index[row]];
}

/** Multiplies values in several channels by each row's curvature. A result is valid until `scratch` is used again. */
export function weigher(curvature: Curvature, scratch: Float64Array[] = []): (values: Channels) => Channels {
  return (values) =>
    curvature.map((weights, channel) => {
      let sum: Float64Array | undefined;
      for (const [other, column] of values.entries()) {
        if (!column || weights[other] === 0) continue;
        if (weights[other] === 1 && weights.every((weight, at) => at === other || weight === 0)) return column;
        scratch[channel] ??= new Float64Array(column.length);
        if (sum) addProduct(sum, weights[other], column);
        else if (weights[other] === 1) sum = rescale(scratch[channel], 1, column);
        else sum = product(weights[other], column, scratch[channel]);
      }
      return sum;
    });
}

/** With fewer partners than this, finding a column's zeros costs more than it saves. */
const FEWEST_FOR_SPARSITY = 8;

/** The rows where a mostly zero column, such as a factor's, is not 0. */
function sparseRows(values: Float64Array): Int32Array | undefined {
  const rows = new Int32Array(values.length >> 2);
  let count = 0;
  for (let row = 0; row < values.length; row++) {
    if (values[row] === 0) continue;
    if (count === rows.length) return undefined;
    rows[count++] = row;
  }
  return rows.subarray(0, count);
}

function sparseDot(rows: Int32Array, a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < rows.length; at++) sum += a[rows[at]] * b[rows[at]];
  return sum;
}

/** Four sums at once, which do not wait for each other. */
export function fourDots(
  values: Float64Array,
  a: Float64Array,
  b: Float64Array,
  c: Float64Array,
  d: Float64Array,
): number[] {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    first += value * a[row];
    second += value * b[row];
    third += value * c[row];
    fourth += value * d[row];
  }
  return [first, second, third, fourth];
}

/** The inner product of `values` with each of `columns`. */
export function dots(values: Float64Array, columns: readonly Float64Array[]): number[] {
  const rows = columns.length >= FEWEST_FOR_SPARSITY ? sparseRows(values) : undefined;
  if (rows) return columns.map((column) => sparseDot(rows, values, column));
  const sums: number[] = [];
  for (let at = 0; at < columns.length; at += 4) {
    const [a, b, c = a, d = a] = columns.slice(at, at + 4);
    sums.push(...(b ? fourDots(values, a, b, c, d) : [dot(values, a)]));
  }
  return sums.slice(0, columns.length);
}

/** Likewise, summed over the channels. */
export function channelDots(values: Channels, columns: readonly Channels[]): Float64Array {
  const sums = new Float64Array(columns.length);
  for (const [channel, own] of values.entries()) {
    if (!own) continue;
    const present = [...columns.keys()].filter((at) => columns[at][channel]);
    const partners = present.map((at) => columns[at][channel] as Float64Array);
    for (const [position, sum] of dots(own, partners).entries()) sums[present[position]] += sum;
  }
  return sums;
}

/** The symmetric matrix whose rows up to the diagonal are given. */
export function mirrored(lower: readonly ArrayLike<number>[]): Float64Array[] {
  return lower.map((own, row) =>
    Float64Array.from(lower, (other, column) => (column <= row ? own[column] : other[row])),
  );
}

export const crossProducts = (columns: readonly Float64Array[]): Float64Array[] =>
  mirrored(columns.map((column, at) => dots(column, columns.slice(0, at + 1))));

function rowsWhere(marks: Uint8Array | Int8Array, isZero: boolean): Int32Array {
  const rows = new Int32Array(marks.length);
  let count = 0;
  for (let row = 0; row < marks.length; row++) if ((marks[row] === 0) === isZero) rows[count++] = row;
  return rows.slice(0, count);
}

export const zeroRows = (marks: Uint8Array | Int8Array): Int32Array => rowsWhere(marks, true);
export const nonzeroRows = (marks: Uint8Array | Int8Array): Int32Array => rowsWhere(marks, false);
