// The rows that move a slope most, by one Newton step away from the fit without them (Pregibon 1981).
import { dot, scale, solveLowerVector } from "../../core/linear-algebra.ts";
import type { Design } from "./design.ts";
import type { InfluentialRow, MlEstimate } from "./fit.ts";
import { addToLevels, atRow, type ByRow } from "./row-loops.ts";
import { gradientOf, type Solution } from "./solution.ts";

const MOST_ROWS = 8;
const MOST_SLOPES = 20;
/** A row with less room than this is fitted exactly, and what it alone determines has no estimate without it. */
const LEAST_ROOM = 1e-6;

/** One minus each row's leverage on the absorbed effects: exact for one term, and close for several crossed ones. */
function roomLeftByLevels({ terms, count }: Design, curvature: ByRow): Float64Array {
  const room = new Float64Array(count).fill(1);
  for (const { size, index } of terms.filter(({ channel }) => channel === 0)) {
    const totals = new Float64Array(size);
    addToLevels(totals, index, curvature);
    for (let row = 0; row < count; row++) room[row] *= 1 - atRow(curvature, row) / (totals[index[row]] || Infinity);
  }
  return room;
}

/** Overwrites `vector` with factor⁻¹ × vector. */
function whiten(factor: readonly Float64Array[], vector: Float64Array): void {
  for (let at = 0; at < vector.length; at++) vector[at] = (vector[at] - dot(factor[at], vector, at)) / factor[at][at];
}

export function influentialRows(
  design: Design,
  solution: Solution,
  summaries: ReadonlyMap<string, MlEstimate>,
): InfluentialRow[] {
  const { coordinates, factor, scores } = solution;
  const slopes = design.model.predictors
    .flatMap((predictor) => predictor.slopes)
    .map(({ coefficient: { name } }) => ({ name, se: summaries.get(name)?.se ?? 0 }))
    .filter(({ se }) => se > 0)
    .slice(0, MOST_SLOPES);
  if (slopes.length === 0) return [];
  const gradients = slopes.map(({ name, se }) =>
    scale(solveLowerVector(factor, gradientOf(solution, [design.names.indexOf(name)])), 1 / se),
  );
  const [[curvature]] = solution.curvature;
  const rooms = roomLeftByLevels(design, curvature);
  const columns = scores.map((_, channel) => coordinates.map(({ rows }) => rows[channel]));
  const [whitened, score] = [new Float64Array(factor.length), new Float64Array(factor.length)];

  const found: InfluentialRow[] = [];
  let least = 0;
  for (let row = 0; row < rooms.length; row++) {
    let room = rooms[row];
    for (let channel = 0; channel < columns.length; channel++) {
      const own = columns[channel];
      for (let at = 0; at < own.length; at++) whitened[at] = own[at]?.[row] ?? 0;
      whiten(factor, whitened);
      if (channel === 0) room -= atRow(curvature, row) * dot(whitened, whitened);
      for (let at = 0; at < own.length; at++) score[at] = (channel && score[at]) + scores[channel][row] * whitened[at];
    }
    if (!(room > LEAST_ROOM)) continue;
    let shift = 0;
    let slope = 0;
    for (let at = 0; at < gradients.length; at++) {
      const own = dot(gradients[at], score) / room;
      if (Math.abs(own) <= Math.abs(shift)) continue;
      shift = own;
      slope = at;
    }
    if (!(Math.abs(shift) > least)) continue;
    found.push({ row, name: slopes[slope].name, shift });
    found.sort((a, b) => Math.abs(b.shift) - Math.abs(a.shift)).splice(MOST_ROWS);
    if (found.length === MOST_ROWS) least = Math.abs(found[MOST_ROWS - 1].shift);
  }
  return found;
}
