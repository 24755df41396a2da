// A sum of squares of a linear value needs only each level's triangular factor, whatever the number of rows.
import type { Graph } from "./graph.ts";
import { linearTerms } from "./linear-terms.ts";
import type { Axis, Node } from "./node.ts";

function readerOf(column: Node): ((row: number) => number) | undefined {
  if (column.op === "constant") return () => column.value;
  return column.op === "data" ? (row) => column.values[row] : undefined;
}

/** Rotates a row into the triangle that starts at `first`. Cross-products would lose half the digits. */
function rotateIn(row: Float64Array, triangle: readonly Float64Array[], first: number): void {
  for (let pivot = 0; pivot < row.length; pivot++) {
    if (row[pivot] === 0) continue;
    const diagonal = triangle[pivot][first + pivot];
    const length = Math.sqrt(diagonal * diagonal + row[pivot] * row[pivot]);
    if (length === 0) continue;
    const cos = diagonal / length;
    const sin = row[pivot] / length;
    for (let column = pivot; column < row.length; column++) {
      const above = triangle[column][first + pivot];
      triangle[column][first + pivot] = cos * above + sin * row[column];
      row[column] = cos * row[column] - sin * above;
    }
  }
}

/** Σ weight × residual², if the residual is linear with at most one grouping, and the factors are shorter. */
export function shrinkSquares(g: Graph, weight: Node, residual: Node): Node | undefined {
  const terms = linearTerms(g, residual);
  const weightAt = readerOf(weight);
  if (!terms || !weightAt || (weight.op === "data" && weight.values.some((value) => value < 0))) return undefined;
  const [index, ...otherIndices] = new Set(terms.flatMap((term) => term.index ?? []));
  const columns = [...new Set(terms.map((term) => term.column))];
  const readers = columns.map(readerOf);
  const width = columns.length;
  const axis: Axis = { name: "triangle", size: width * (index?.to.size ?? 1) };
  const isShorter = 2 * axis.size <= residual.axis.size;
  if (otherIndices.length > 0 || !isShorter || !readers.every((reader) => reader !== undefined)) return undefined;

  const triangle = columns.map(() => new Float64Array(axis.size));
  const row = new Float64Array(width);
  for (let position = 0; position < residual.axis.size; position++) {
    const root = Math.sqrt(weightAt(position));
    for (let column = 0; column < width; column++) row[column] = root * readers[column](position);
    rotateIn(row, triangle, width * (index?.values[position] ?? 0));
  }

  const levels = index && { from: axis, to: index.to, values: Int32Array.from(triangle[0], (_, at) => at / width) };
  const data = columns.map((column, at) => g.data(column.op === "data" ? column.name : "1", axis, triangle[at]));
  const short = g.dot(
    terms.map(({ column, coefficient }) => [
      data[columns.indexOf(column)],
      levels ? g.gather(coefficient, levels) : coefficient,
    ]),
  );
  return g.sum(g.mul(short, short), axis);
}
