// The rows that move a slope most, by one Newton step away from the fit without them (Pregibon 1981).
import { addScaled, scale, solveLowerVector } from "../../core/linear-algebra.ts";
import type { Design } from "./design.ts";
import type { InfluentialRow, MlEstimate } from "./fit.ts";
import { addProduct, addToLevels, atRow, type ByRow, product } from "./row-loops.ts";
import { gradientOf, type Solution } from "./solution.ts";

const MOST_ROWS = 8;
const MOST_SLOPES = 20;
const TILE = 2048;
/** A row with less room than this is fitted exactly, and what it alone determines has no estimate without it. */
const LEAST_ROOM = 1e-6;

function subtractShares(
  rooms: Float64Array,
  first: number,
  curvature: ByRow,
  index: Int32Array,
  inverse: Float64Array,
) {
  for (let at = 0; at < rooms.length; at++) rooms[at] *= 1 - atRow(curvature, first + at) * inverse[index[first + at]];
}

/** A tile of rows where the information is the identity: their scores, and one minus their leverage. */
class Tile {
  readonly scores: readonly Float64Array[];
  readonly rooms = new Float64Array(TILE);
  private readonly solution: Solution;
  private readonly whitened: readonly Float64Array[];
  private readonly squares = new Float64Array(TILE);
  private readonly levels: readonly { index: Int32Array; inverse: Float64Array }[];

  constructor({ terms }: Design, solution: Solution) {
    this.solution = solution;
    this.scores = solution.factor.map(() => new Float64Array(TILE));
    this.whitened = solution.factor.map(() => new Float64Array(TILE));
    this.levels = terms
      .filter(({ channel }) => channel === 0)
      .map(({ size, index }) => {
        const totals = new Float64Array(size);
        addToLevels(totals, index, solution.curvature[0][0]);
        for (let level = 0; level < size; level++) totals[level] &&= 1 / totals[level];
        return { index, inverse: totals };
      });
  }

  /** The leverage is the first predictor's: exact for one absorbed term, and close for several crossed ones. */
  load(first: number, end: number): void {
    const { coordinates, factor, scores, curvature } = this.solution;
    const { whitened, squares } = this;
    const own = curvature[0][0];
    const rooms = this.rooms.subarray(0, end - first).fill(1);
    for (const { index, inverse } of this.levels) subtractShares(rooms, first, own, index, inverse);
    for (const values of [squares, ...this.scores]) values.fill(0);
    for (const [channel, values] of scores.entries()) {
      const score = values.subarray(first, end);
      for (const [at, { rows }] of coordinates.entries()) {
        const column = whitened[at].fill(0);
        const given = rows[channel]?.subarray(first, end);
        if (given) column.set(given);
        for (let earlier = 0; earlier < at; earlier++) addScaled(column, -factor[at][earlier], whitened[earlier]);
        scale(column, 1 / factor[at][at]);
        addProduct(this.scores[at].subarray(0, score.length), score, column);
        if (channel === 0) addProduct(squares, column, column);
      }
    }
    const weights = typeof own === "number" ? own : own.subarray(first, end);
    const used = squares.subarray(0, rooms.length);
    addScaled(rooms, -1, product(weights, used, used));
  }
}

/** The first row from `from` on whose shift is larger than `least`. */
function nextBeyond(shifts: Float64Array, rooms: Float64Array, least: number, from: number, count: number): number {
  let at = from;
  while (at < count && !(Math.abs(shifts[at]) > least * rooms[at] && rooms[at] > LEAST_ROOM)) at++;
  return at;
}

export function influentialRows(
  design: Design,
  solution: Solution,
  summaries: ReadonlyMap<string, MlEstimate>,
): InfluentialRow[] {
  const slopes = design.model.predictors
    .flatMap((predictor) => predictor.slopes)
    .map(({ coefficient: { name } }) => ({ name, se: summaries.get(name)?.se ?? 0 }))
    .filter(({ se }) => se > 0)
    .slice(0, MOST_SLOPES)
    .map(({ name, se }) => {
      const gradient = gradientOf(solution, [design.names.indexOf(name)]);
      return { name, gradient: scale(solveLowerVector(solution.factor, gradient), 1 / se) };
    });
  if (slopes.length === 0) return [];
  const tile = new Tile(design, solution);
  const shifts = new Float64Array(TILE);
  let found: InfluentialRow[] = [];
  let least = 0;
  for (let first = 0; first < design.count; first += TILE) {
    const count = Math.min(TILE, design.count - first);
    tile.load(first, first + count);
    for (const { name, gradient } of slopes) {
      shifts.fill(0);
      for (const [at, part] of gradient.entries()) if (part !== 0) addScaled(shifts, part, tile.scores[at]);
      const next = (from: number): number => nextBeyond(shifts, tile.rooms, least, from, count);
      for (let at = next(0); at < count; at = next(at + 1)) {
        found = [...found, { row: first + at, name, shift: shifts[at] / tile.rooms[at] }]
          .sort((a, b) => Math.abs(b.shift) - Math.abs(a.shift))
          .filter(({ row }, place, all) => place === all.findIndex((other) => other.row === row))
          .slice(0, MOST_ROWS);
        least = Math.abs(found[MOST_ROWS - 1]?.shift ?? 0);
      }
    }
  }
  return found;
}
