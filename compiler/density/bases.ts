// The weights of splines and of approximate Gaussian processes. Each is centred as far as the rows determine it, and
// otherwise scales with its prior SD. Where columns overlap, a smooth one makes up for the moves of the rougher ones.
import { cholesky, dot, scale } from "../../core/linear-algebra.ts";
import { basisSd } from "../gp/basis.ts";
import type { Node } from "../graph/node.ts";
import type { Basis } from "../model/model.ts";
import { spreadOf } from "../model/spread.ts";
import { dataVariance, slopeLoadings, type VaryingBlock } from "./coefficient-spread.ts";
import type { Pair, Quadratic } from "./level-map.ts";
import type { Parts } from "./predictor.ts";

/** What the rows say about a weight once the earlier ones are free to move, as shares of what they say about it alone. */
interface Overlap {
  readonly own: number;
  /** With each later weight, by its position. */
  readonly later: readonly (readonly [position: number, share: number])[];
}

/** Rows enough to see how far columns overlap. */
const MOST_ROWS_COMPARED = 1500;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
/** Stands in for the priors, so that a column which adds almost nothing leaves its direction to a later one. */
const RIDGE = 0.1;
const LEAST_OVERLAP = 0.003;
/** Each costs a product per gradient, and time to compile. */
const MOST_OVERLAPS = 4000;

function overlapsOf({ columns }: Basis): Overlap[] {
  const { length } = columns[0].values;
  // Steps of an irrational share of the table do not fall in with a panel's cycle.
  const rowAt = (at: number): number =>
    length > MOST_ROWS_COMPARED ? Math.floor(((at * GOLDEN_RATIO) % 1) * length) : at;
  const centred = columns.map(({ values }) => {
    const some = new Float64Array(Math.min(length, MOST_ROWS_COMPARED)).map((_, at) => values[rowAt(at)]);
    const { mean } = spreadOf(some);
    return some.map((value) => value - mean);
  });
  const sizes = centred.map((column) => Math.sqrt(dot(column, column)) || 1);
  const units = centred.map((column, at) => scale(column, 1 / sizes[at]));
  const cosines = units.map((a, row) => Float64Array.from(units, (b, column) => (column <= row ? dot(a, b) : 0)));
  const factor = cholesky(cosines, RIDGE) as Float64Array[];
  let room = MOST_OVERLAPS;
  return factor.map((own, at) => {
    const later = factor
      .map((row, position) => [position, row[at] * own[at]] as const)
      .filter(([position, cosine]) => position > at && Math.abs(cosine) > LEAST_OVERLAP && room-- > 0)
      .map(([position, cosine]) => [position, (cosine * sizes[position]) / sizes[at]] as const);
    return { own: Math.max(own[at] ** 2 - RIDGE, RIDGE ** 2), later };
  });
}

/** `level` is how far the weights have moved the predictor's mean since the reference point. */
export function declareBasis(
  parts: Parts,
  basis: Basis,
  quadratic: Quadratic,
  blocks: readonly VaryingBlock[],
): { pairs: Pair[]; level: Node } {
  const { g, rows, coordinates, reported } = parts;
  const { gp, columns } = basis;
  const hyperparameters = basis.hyperparameters.map(({ parameter, start }) => {
    const value = gp ? coordinates.scalar(parameter, start, start) : coordinates.groupSd(parameter, start, 0);
    reported.scalar("sd", parameter, value);
    return value;
  });
  // A spline's columns are orthogonal already.
  const overlaps = gp ? overlapsOf(basis) : columns.map(() => ({ own: 1, later: [] }));
  const means = columns.map(({ values }) => spreadOf(values).mean);
  const pairs = new Array<Pair>(columns.length);
  const moves = new Array<Node>(columns.length);
  for (let at = columns.length - 1; at >= 0; at--) {
    const column = rows.column(columns[at]);
    const coefficient = { centred: g.sub(column, means[at]), loadings: slopeLoadings(columns[at], column, rows) };
    const alone = g.div(1, dataVariance(g, rows, quadratic, blocks, coefficient).variance);
    const { own, later } = overlaps[at];
    const { value, move } = coordinates.weight(columns[at].name, {
      sd: gp ? basisSd(g, gp.spectrum, hyperparameters, at) : hyperparameters[0],
      information: g.mul(own, alone),
      pull: g.mul(alone, g.total(later.map(([position, share]) => g.mul(-share, moves[position])))),
      follows: gp ? 0.5 : 1,
    });
    pairs[at] = [column, value];
    moves[at] = move;
  }
  for (const [at, [, value]] of pairs.entries()) reported.scalar("level", columns[at], value);
  return { pairs, level: g.total(gp ? moves.map((move, at) => g.mul(means[at], move)) : []) };
}
