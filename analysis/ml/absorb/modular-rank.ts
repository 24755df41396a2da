// The rank of a matrix with a few entries in each row, by structured elimination modulo a prime (LaMacchia and
// Odlyzko 1990). No tolerance is involved. The chance of missing a pivot is about one in the prime.
import { Random } from "../../../core/random.ts";

/** The product of two residues is exact in a double. */
export const PRIME = 2 ** 26 - 5;

/** One entry in each row: at the variable `start + index[row]`, and 1 unless `values` gives it. */
export interface SparseColumn {
  readonly start: number;
  readonly index: Int32Array;
  readonly values?: Float64Array;
}

const residue = (x: number): number => x - Math.floor(x / PRIME) * PRIME;

/** −1/x, by Euclid's algorithm. */
function negativeInverse(x: number): number {
  let [a, b, u, v] = [x, PRIME, 1, 0];
  while (a > 1) {
    const quotient = Math.floor(b / a);
    [a, b, u, v] = [b - quotient * a, a, v - quotient * u, u];
  }
  return residue(-u);
}

/** Equations that each give one variable as a combination of those placed before it. */
class Echelon {
  rank = 0;
  /** The size of all equations together. */
  entries = 0;
  /** Each variable's place, or −1. */
  readonly places: Int32Array;
  /** By place: a random solution of the equations, as they were at the last `solve`. */
  readonly solution: Float64Array;
  private placed = 0;
  /** By place: pairs of an earlier place and its factor. A free variable has none. */
  private readonly equations: (number[] | undefined)[] = [];
  private readonly random = new Random(0);
  private readonly factors: Float64Array;
  private readonly isQueued: Uint8Array;
  /** A heap of the places in the row being reduced, with the last on top. */
  private readonly queue: number[] = [];

  constructor(variables: number) {
    this.places = new Int32Array(variables).fill(-1);
    this.solution = new Float64Array(variables);
    this.factors = new Float64Array(variables);
    this.isQueued = new Uint8Array(variables);
  }

  place(variable: number): void {
    this.places[variable] = this.placed++;
    this.equations.push(undefined);
  }

  solve(): void {
    const { solution, equations, random } = this;
    for (let place = 0; place < this.placed; place++) {
      const equation = equations[place];
      let value = equation ? 0 : Math.floor(random.uniform() * PRIME);
      for (let at = 0; equation && at < equation.length; at += 2) {
        value = residue(value + equation[at + 1] * solution[equation[at]]);
      }
      solution[place] = value;
    }
  }

  /** Returns the work that was wasted, which is all of it if the row follows from the equations. */
  add(columns: readonly SparseColumn[], row: number): number {
    const { factors, queue, equations } = this;
    for (const { start, index, values } of columns) this.push(this.places[start + index[row]], values?.[row] ?? 1);
    let work = 0;
    while (queue.length > 0) {
      const place = this.pop();
      const factor = factors[place];
      factors[place] = 0;
      if (factor === 0) continue;
      const equation = equations[place];
      if (!equation) {
        this.define(place, negativeInverse(factor));
        return 0;
      }
      for (let at = 0; at < equation.length; at += 2) this.push(equation[at], factor * equation[at + 1]);
      work += equation.length + 1;
    }
    return work;
  }

  private define(place: number, multiplier: number): void {
    const { factors, queue, isQueued } = this;
    const equation: number[] = [];
    for (const earlier of queue) {
      if (factors[earlier] !== 0) equation.push(earlier, residue(multiplier * factors[earlier]));
      factors[earlier] = 0;
      isQueued[earlier] = 0;
    }
    queue.length = 0;
    this.equations[place] = equation;
    this.entries += equation.length;
    this.rank++;
  }

  private push(place: number, factor: number): void {
    const { queue } = this;
    this.factors[place] = residue(this.factors[place] + factor);
    if (this.isQueued[place]) return;
    this.isQueued[place] = 1;
    let at = queue.length;
    for (; at > 0 && queue[(at - 1) >> 1] < place; at = (at - 1) >> 1) queue[at] = queue[(at - 1) >> 1];
    queue[at] = place;
  }

  private pop(): number {
    const { queue } = this;
    const top = queue[0];
    const last = queue.pop() as number;
    let at = 0;
    for (let child = 1; child < queue.length; child = 2 * at + 1) {
      if (child + 1 < queue.length && queue[child + 1] > queue[child]) child++;
      if (queue[child] < last) break;
      queue[at] = queue[child];
      at = child;
    }
    if (queue.length > 0) queue[at] = last;
    this.isQueued[top] = 0;
    return top;
  }
}

/** The rows of variable v are `rows` from `starts[v]` up to `starts[v + 1]`. */
function rowsOfVariables(columns: readonly SparseColumn[], variables: number) {
  const starts = new Int32Array(variables + 1);
  for (const { start, index } of columns) for (let row = 0; row < index.length; row++) starts[start + index[row] + 1]++;
  for (let variable = 0; variable < variables; variable++) starts[variable + 1] += starts[variable];
  const next = starts.slice();
  const rows = new Int32Array(starts[variables]);
  for (const { start, index } of columns) {
    for (let row = 0; row < index.length; row++) rows[next[start + index[row]]++] = row;
  }
  return { starts, rows };
}

/** A row with one variable left defines it. Where there is no such row, one variable of the nearest is left free. */
function peel(columns: readonly SparseColumn[], echelon: Echelon): void {
  const { places } = echelon;
  const { starts, rows } = rowsOfVariables(columns, places.length);
  const count = columns[0].index.length;
  const left = new Uint16Array(count).fill(columns.length);
  const [ready, nearlyReady] = [new Int32Array(count), new Int32Array(count)];
  let [readyEnd, nearlyReadyEnd] = [0, 0];
  const settle = (variable: number): void => {
    echelon.place(variable);
    for (let at = starts[variable]; at < starts[variable + 1]; at++) {
      const remaining = --left[rows[at]];
      if (remaining === 1) ready[readyEnd++] = rows[at];
      else if (remaining === 2) nearlyReady[nearlyReadyEnd++] = rows[at];
    }
  };
  /** The one with the most rows, which brings the most others within reach. */
  const settleIn = (row: number): void => {
    let [best, most] = [0, 0];
    for (const { start, index } of columns) {
      const variable = start + index[row];
      const size = starts[variable + 1] - starts[variable];
      if (places[variable] < 0 && size > most) [best, most] = [variable, size];
    }
    settle(best);
  };

  for (let [next, nextNearly, untouched] = [0, 0, 0]; untouched < count; ) {
    if (next < readyEnd) {
      const row = ready[next++];
      if (left[row] === 0) continue;
      settleIn(row);
      echelon.add(columns, row);
    } else if (nextNearly < nearlyReadyEnd) {
      const row = nearlyReady[nextNearly++];
      if (left[row] > 0) settleIn(row);
    } else if (left[untouched] > 0) settleIn(untouched);
    else untouched++;
  }
}

export function modularRank(columns: readonly SparseColumn[], variables: number): number {
  const echelon = new Echelon(variables);
  peel(columns, echelon);
  const { solution, places } = echelon;
  echelon.solve();
  let wasted = 0;
  // A row that a random solution satisfies adds nothing, which spares nearly all rows their reduction.
  for (let row = 0; row < columns[0].index.length; row++) {
    let sum = 0;
    for (let at = 0; at < columns.length; at++) {
      const { start, index, values } = columns[at];
      const value = solution[places[start + index[row]]];
      sum += values ? residue(value * values[row]) : value;
    }
    if (residue(sum) === 0) continue;
    wasted += echelon.add(columns, row);
    if (4 * wasted < variables + echelon.entries) continue;
    echelon.solve();
    wasted = 0;
  }
  return echelon.rank;
}
