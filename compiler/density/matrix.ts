// Small matrices, unrolled into one node per entry. Entries that are the constant 0 cost nothing.
import type { Graph } from "../graph/graph.ts";
import type { Node } from "../graph/node.ts";

export type Matrix = Node[][];

export const matrix = (rows: number, columns: number, entry: (row: number, column: number) => Node): Matrix =>
  Array.from({ length: rows }, (_, row) => Array.from({ length: columns }, (_, column) => entry(row, column)));

export const transposed = (m: Matrix): Matrix => matrix(m[0].length, m.length, (row, column) => m[column][row]);

/** Over the length of `a`, so a shorter `a` takes only the first entries of `b`. */
export const inner = (g: Graph, a: readonly Node[], b: readonly Node[]): Node =>
  g.total(a.map((value, at) => g.mul(value, b[at])));

export const times = (g: Graph, m: Matrix, vector: readonly Node[]): Node[] => m.map((row) => inner(g, row, vector));

/** A lower Cholesky factor: each row's entries left of the diagonal, and the reciprocals of the diagonal. */
export interface Cholesky {
  readonly below: Matrix;
  readonly reciprocals: readonly Node[];
}

/** Reads only the lower triangle. */
export function cholesky(g: Graph, size: number, entry: (row: number, column: number) => Node): Cholesky {
  const factor = { below: [] as Matrix, reciprocals: [] as Node[] };
  for (let row = 0; row < size; row++) {
    const left = solveLower(
      g,
      factor,
      Array.from({ length: row }, (_, column) => entry(row, column)),
    );
    factor.below.push(left);
    factor.reciprocals.push(g.div(1, g.sqrt(g.sub(entry(row, row), inner(g, left, left)))));
  }
  return factor;
}

export function solveLower(g: Graph, { below, reciprocals }: Cholesky, right: readonly Node[]): Node[] {
  const solution: Node[] = [];
  for (const [row, value] of right.entries())
    solution.push(g.mul(g.sub(value, inner(g, below[row], solution)), reciprocals[row]));
  return solution;
}

/** Solves with the factor's transpose. */
export function solveUpper(g: Graph, { below, reciprocals }: Cholesky, right: readonly Node[]): Node[] {
  const solution = [...right];
  for (let row = right.length - 1; row >= 0; row--) {
    solution[row] = g.mul(solution[row], reciprocals[row]);
    for (let column = 0; column < row; column++)
      solution[column] = g.sub(solution[column], g.mul(below[row][column], solution[row]));
  }
  return solution;
}
