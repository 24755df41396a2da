// Absorbed levels whose effect is infinite, and the finite values that stand in for them in predictions.
import { addScaled } from "../../core/linear-algebra.ts";
import { spread, startsOf } from "./absorb/terms.ts";
import type { Design } from "./design.ts";
import type { InfiniteLevels } from "./fit.ts";
import { DOWN, type ExtremeLevels, extremeLevels, limitAt, UP } from "./likelihood/limits.ts";
import { nonzeroRows } from "./row-loops.ts";
import type { Limits, Solution } from "./solution.ts";

function predictorOf({ channels, terms, count }: Design, { estimates, levels }: Solution, at: number): Float64Array {
  const values = channels[at].offset?.slice() ?? new Float64Array(count);
  for (const { parameter, move, values: column } of channels[at].columns) {
    addScaled(values, estimates[parameter] / move[parameter], column);
  }
  spread(terms, levels, 1, [...Array<undefined>(at), values]);
  return values;
}

/** The levels of one channel all of whose rows reached the same limit, in the order in which they were found. */
function roundsOf({ terms }: Design, limits: Limits, channel: number): ExtremeLevels[] {
  const directions = limits.directions[channel];
  const ways = new Uint8Array(directions.length);
  for (let row = 0; row < ways.length; row++) ways[row] = directions[row] < 0 ? DOWN : directions[row] > 0 ? UP : 0;
  const own = terms.filter((term) => term.channel === channel);
  const rounds = extremeLevels(own, ways, new Int8Array(ways.length));
  return rounds.map((round) => ({ ...round, term: terms.indexOf(own[round.term]) }));
}

/**
 * Moves each such level of the solution until all of its rows are at the limit, and lets it follow the coordinates so
 * that they stay there. Returns the levels by term, and their positions in a vector of levels.
 */
export function settleInfiniteLevels(design: Design, solution: Solution): { terms: InfiniteLevels[]; at: Int32Array } {
  const { terms } = design;
  const { limits, coordinates } = solution;
  const starts = startsOf(terms);
  const found = terms.map(() => new Set<number>());
  for (const channel of limits ? new Set(terms.map((term) => term.channel)) : []) {
    const own = limits as Limits;
    const rows = nonzeroRows(own.directions[channel]);
    const predictor = predictorOf(design, solution, channel);
    const columns = coordinates.map((coordinate) => coordinate.rows[channel]?.slice());
    // A level that was found earlier has the last word in the rows that it shares with a later one.
    for (const { term, directions } of roundsOf(design, own, channel).toReversed()) {
      const { size, index } = terms[term];
      const inLevels = rows.filter((row) => directions[index[row]] !== 0);
      const [moves, furthest] = [new Float64Array(size), new Int32Array(size).fill(-1)];
      for (const row of inLevels) {
        const [level, direction] = [index[row], own.directions[channel][row]];
        const move = limitAt(own, channel, direction) - predictor[row];
        if (direction !== directions[level] || (furthest[level] >= 0 && direction * (move - moves[level]) <= 0))
          continue;
        [moves[level], furthest[level]] = [move, row];
        found[term].add(level);
      }
      const shiftBy = (values: Float64Array, levels: Float64Array, by: Float64Array, sign: number): void => {
        addScaled(levels.subarray(starts[term]), 1, by);
        for (const row of inLevels) values[row] += sign * by[index[row]];
      };
      shiftBy(predictor, solution.levels, moves, 1);
      for (const [at, values] of columns.entries()) {
        if (!values) continue;
        const atFurthest = Float64Array.from(furthest, (row) => (row < 0 ? 0 : values[row]));
        shiftBy(values, coordinates[at].shift, atFurthest, -1);
      }
    }
  }
  const sorted = found.map((levels) => [...levels].sort((a, b) => a - b));
  const named = terms.map(({ label, block }, term) => ({
    term: label,
    labels: sorted[term].map((level) => block.grouping.levels[level]),
    names: sorted[term].map((level) => block.effects[0].levelNames[level]),
  }));
  return {
    terms: named.filter(({ labels }) => labels.length > 0),
    at: Int32Array.from(sorted.flatMap((levels, term) => levels.map((level) => starts[term] + level))),
  };
}
