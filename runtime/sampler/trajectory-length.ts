// Learns from all chains' moves how long a trajectory must be for the slowest coordinate to forget where it started.
import type { Outcome } from "./ensemble.ts";

const MOST_CHANGE = 2;

/**
 * The factor for the next length, from consecutive outcomes. A normal coordinate that turns through an angle is
 * correlated with its start by the cosine, so the factor brings the smallest angle to a quarter turn. Rejected moves are
 * the step size's business, and are left out.
 */
export function lengthFactor(outcomes: readonly Outcome[], coordinates: number): number {
  const chains = outcomes[0]?.isAccepted.length ?? 0;
  let highest = -1;
  let moves = 0;
  for (let at = 0; at < coordinates; at++) {
    let [sum, squares, jumps] = [0, 0, 0];
    moves = 0;
    for (let turn = 1; turn < outcomes.length; turn++) {
      for (let chain = 0; chain < chains; chain++) {
        if (!outcomes[turn].isAccepted[chain]) continue;
        const before = outcomes[turn - 1].points[at * chains + chain];
        const after = outcomes[turn].points[at * chains + chain];
        sum += before + after;
        squares += before * before + after * after;
        jumps += (after - before) ** 2;
        moves++;
      }
    }
    highest = Math.max(highest, 1 - jumps / (squares - (sum * sum) / (2 * moves)));
  }
  // The highest of many estimates is too high by about this much.
  const correlation = highest - Math.sqrt((2 * Math.log(coordinates)) / moves);
  const factor = Math.PI / 2 / Math.acos(Math.max(correlation, -1));
  return Number.isNaN(factor) ? 1 : Math.min(Math.max(factor, 1 / MOST_CHANGE), MOST_CHANGE);
}
