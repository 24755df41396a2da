// The block of Z′HZ between two effects of different terms: a table if most pairs of levels occur, or else the rows.
import { addScaled, dot } from "../../../core/linear-algebra.ts";
import { atRow, type ByRow, fourDots } from "../row-loops.ts";
import type { Effect } from "./terms.ts";

/** A cell of a table takes a fraction of a row's time, since it needs no index. */
const MOST_CELLS_PER_ROW = 2;

export interface Coupling {
  /** Only the first can be leading. */
  readonly effects: readonly [Effect, Effect];
  readonly entries: number;
  /** Adds to one effect's part of `into` the block times the other's part of `x`. */
  apply(side: 0 | 1, x: Float64Array, into: Float64Array): void;
  /** By position in a vector of levels. Entries may repeat, and then add up. */
  forEach(visit: (first: number, second: number, weight: number) => void): void;
}

export function coupled(first: Effect, second: Effect, weights: ByRow): Coupling {
  const isDense = first.term.size * second.term.size <= MOST_CELLS_PER_ROW * first.term.index.length;
  if (isDense) return new Table([first, second], weights);
  const starts = typeof weights === "number" ? runStarts(first.term) : undefined;
  return new Rows([first, second], weights, starts);
}

function tabulate(table: Float64Array, across: number, first: Int32Array, second: Int32Array, weights: ByRow): void {
  for (let row = 0; row < first.length; row++) table[first[row] * across + second[row]] += atRow(weights, row);
}

function addFour(into: Float64Array, x: Float64Array, at: number, lines: readonly Float64Array[]): void {
  const [a, b, c, d] = [lines[at], lines[at + 1], lines[at + 2], lines[at + 3]];
  const [p, q, r, s] = [x[at], x[at + 1], x[at + 2], x[at + 3]];
  for (let cell = 0; cell < into.length; cell++) into[cell] += p * a[cell] + q * b[cell] + (r * c[cell] + s * d[cell]);
}

class Table implements Coupling {
  readonly effects: Coupling["effects"];
  readonly entries: number;
  /** The side with fewer levels, each of which has a line with a cell for every level of the other. */
  private readonly short: 0 | 1;
  private readonly lines: Float64Array[];

  constructor(effects: Coupling["effects"], weights: ByRow) {
    this.effects = effects;
    this.short = effects[0].term.size < effects[1].term.size ? 0 : 1;
    const [short, long] = [effects[this.short].term, effects[1 - this.short].term];
    this.entries = short.size * long.size;
    const table = new Float64Array(this.entries);
    tabulate(table, long.size, short.index, long.index, weights);
    this.lines = Array.from({ length: short.size }, (_, at) => table.subarray(at * long.size, (at + 1) * long.size));
  }

  apply(side: 0 | 1, x: Float64Array, into: Float64Array): void {
    const { lines, effects } = this;
    const [target, source] = [partOf(into, effects[side]), partOf(x, effects[1 - side])];
    let at = 0;
    for (; at + 4 <= lines.length; at += 4) {
      if (side !== this.short) addFour(target, source, at, lines);
      else {
        const sums = fourDots(source, lines[at], lines[at + 1], lines[at + 2], lines[at + 3]);
        for (let line = 0; line < 4; line++) target[at + line] += sums[line];
      }
    }
    for (; at < lines.length; at++) {
      if (side === this.short) target[at] += dot(source, lines[at]);
      else addScaled(target, source[at], lines[at]);
    }
  }

  forEach(visit: (first: number, second: number, weight: number) => void): void {
    const [first, second] = this.effects;
    for (const [at, line] of this.lines.entries()) {
      for (let cell = 0; cell < line.length; cell++) {
        visit(first.start + (this.short ? cell : at), second.start + (this.short ? at : cell), line[cell]);
      }
    }
  }
}

const partOf = (levels: Float64Array, { start, term }: Effect): Float64Array =>
  levels.subarray(start, start + term.size);

// Rows often come sorted by a group. A run of one level is summed before it is stored, or each row would wait for the last.
function addEntries(
  into: Float64Array,
  to: Int32Array,
  weights: Float64Array,
  x: Float64Array,
  from: Int32Array,
): void {
  let level = 0;
  let sum = 0;
  for (let row = 0; row < to.length; row++) {
    if (to[row] !== level) {
      into[level] += sum;
      level = to[row];
      sum = 0;
    }
    sum += weights[row] * x[from[row]];
  }
  into[level] += sum;
}

function addEqualEntries(into: Float64Array, to: Int32Array, weight: number, x: Float64Array, from: Int32Array): void {
  let level = 0;
  let sum = 0;
  for (let row = 0; row < to.length; row++) {
    if (to[row] !== level) {
      into[level] += weight * sum;
      level = to[row];
      sum = 0;
    }
    sum += x[from[row]];
  }
  into[level] += weight * sum;
}

/** Where each level's rows start, and then where all end, if the rows are sorted by level. */
function runStarts({ size, index }: Effect["term"]): Int32Array | undefined {
  const starts = new Int32Array(size + 1);
  let level = 0;
  for (let row = 0; row < index.length; row++) {
    if (index[row] < level) return undefined;
    while (level < index[row]) starts[++level] = row;
  }
  return starts.fill(index.length, level + 1);
}

function gatherRuns(into: Float64Array, starts: Int32Array, weight: number, x: Float64Array, from: Int32Array): void {
  for (let level = 0; level < into.length; level++) {
    let sum = 0;
    for (let row = starts[level], end = starts[level + 1]; row < end; row++) sum += x[from[row]];
    into[level] += weight * sum;
  }
}

function scatterRuns(into: Float64Array, to: Int32Array, weight: number, x: Float64Array, starts: Int32Array): void {
  for (let level = 0; level < x.length; level++) {
    const value = weight * x[level];
    for (let row = starts[level], end = starts[level + 1]; row < end; row++) into[to[row]] += value;
  }
}

class Rows implements Coupling {
  readonly effects: Coupling["effects"];
  readonly entries: number;
  private readonly weights: ByRow;
  /** Of the first effect's runs, which spare reading its index. */
  private readonly starts: Int32Array | undefined;

  constructor(effects: Coupling["effects"], weights: ByRow, starts?: Int32Array) {
    this.effects = effects;
    this.starts = starts;
    this.entries = effects[0].term.index.length;
    this.weights = weights;
  }

  apply(side: 0 | 1, x: Float64Array, into: Float64Array): void {
    const { effects, weights, starts } = this;
    const [to, from] = [effects[side], effects[1 - side]];
    const [target, source] = [partOf(into, to), partOf(x, from)];
    if (typeof weights !== "number") addEntries(target, to.term.index, weights, source, from.term.index);
    else if (!starts) addEqualEntries(target, to.term.index, weights, source, from.term.index);
    else if (side === 0) gatherRuns(target, starts, weights, source, from.term.index);
    else scatterRuns(target, to.term.index, weights, source, starts);
  }

  forEach(visit: (first: number, second: number, weight: number) => void): void {
    const [first, second] = this.effects;
    for (let row = 0; row < this.entries; row++) {
      visit(first.start + first.term.index[row], second.start + second.term.index[row], atRow(this.weights, row));
    }
  }
}
