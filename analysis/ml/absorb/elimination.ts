// A preconditioner for badly connected effects: sparse Cholesky by least degree, stopped where it would fill in.
// Chains and trees of levels, which slow conjugate gradients, are solved exactly. What is left is well connected.
import type { NormalMatrix } from "./normal-matrix.ts";

export type Preconditioner = (residual: Float64Array, into: Float64Array) => void;

/** Added to the diagonal in proportion, since the matrix is singular. */
const RIDGE = 1e-10;
const DEGREES = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96];
/** Updates of entries allowed for each entry of the matrix. */
const WORK_PER_ENTRY = 30;

type SparseRows = (Map<number, number> | undefined)[];

function addEntry(rows: SparseRows, a: number, b: number, value: number): void {
  rows[a] ??= new Map();
  rows[b] ??= new Map();
  const sum = (rows[a].get(b) ?? 0) + value;
  rows[a].set(b, sum);
  rows[b].set(a, sum);
}

/** An upper bound on the updates that eliminating the leading term takes. */
export function eliminationCost({ couplings, diagonal, effects }: NormalMatrix): number {
  const degrees = new Float64Array(diagonal.length);
  let cost = 0;
  for (const coupling of couplings) {
    cost += coupling.entries;
    if (coupling.effects[0].isLeading)
      coupling.forEach((level, _, weight) => {
        if (weight !== 0) degrees[level]++;
      });
  }
  const others = effects.reduce((sum, { isLeading, term }) => sum + (isLeading ? 0 : term.size), 0);
  return degrees.reduce((sum, degree) => sum + Math.min(degree, others) ** 2 / 2, cost);
}

class Factor {
  readonly rows: SparseRows;
  readonly pivots: Float64Array;
  work = 0;

  constructor({ couplings, diagonal }: NormalMatrix) {
    this.rows = new Array(diagonal.length);
    this.pivots = diagonal.map((value) => value * (1 + RIDGE));
    for (const coupling of couplings) {
      coupling.forEach((a, b, weight) => {
        if (weight !== 0 && diagonal[a] > 0 && diagonal[b] > 0) addEntry(this.rows, a, b, weight);
      });
    }
  }

  /** Returns the level's neighbours with their multipliers. */
  eliminate(level: number): { neighbours: number[]; multipliers: number[] } {
    const { rows, pivots } = this;
    const neighbours = [...(rows[level]?.keys() ?? [])];
    const entries = [...(rows[level]?.values() ?? [])];
    const multipliers = entries.map((entry) => entry / pivots[level]);
    rows[level] = undefined;
    for (let a = 0; a < neighbours.length; a++) {
      rows[neighbours[a]]?.delete(level);
      pivots[neighbours[a]] -= multipliers[a] * entries[a];
      for (let b = 0; b < a; b++) addEntry(rows, neighbours[a], neighbours[b], -multipliers[a] * entries[b]);
    }
    this.work += neighbours.length ** 2 / 2;
    return { neighbours, multipliers };
  }
}

/** For the system that is left once the leading term is eliminated. There is none if that is not positive. */
export function eliminate(matrix: NormalMatrix): Preconditioner | undefined {
  const factor = new Factor(matrix);
  const { rows, pivots } = factor;
  const others: number[] = [];
  for (const { start, term, isLeading } of matrix.effects) {
    for (let level = start; level < start + term.size; level++) {
      if (isLeading) factor.eliminate(level);
      else if (matrix.diagonal[level] > 0) others.push(level);
    }
  }

  const budget = factor.work + WORK_PER_ENTRY * others.reduce((sum, level) => sum + (rows[level]?.size ?? 0), 0);
  const order: number[] = [];
  const ends = [0];
  const targets: number[] = [];
  const factors: number[] = [];
  for (const degree of DEGREES) {
    const waiting = others.filter((level) => rows[level]);
    for (let at = 0; at < waiting.length && factor.work < budget; at++) {
      const level = waiting[at];
      if ((rows[level]?.size ?? Infinity) > degree) continue;
      const { neighbours, multipliers } = factor.eliminate(level);
      order.push(level);
      ends.push(targets.push(...neighbours));
      factors.push(...multipliers);
      waiting.push(...neighbours);
    }
  }
  if (others.some((level) => !(pivots[level] > 0))) return undefined;

  return (residual, into) => {
    for (const level of others) into[level] = residual[level];
    for (let step = 0; step < order.length; step++) {
      const value = into[order[step]];
      for (let at = ends[step]; at < ends[step + 1]; at++) into[targets[at]] -= factors[at] * value;
    }
    for (const level of others) into[level] /= pivots[level];
    for (let step = order.length - 1; step >= 0; step--) {
      let sum = 0;
      for (let at = ends[step]; at < ends[step + 1]; at++) sum += factors[at] * into[targets[at]];
      into[order[step]] -= sum;
    }
  };
}
