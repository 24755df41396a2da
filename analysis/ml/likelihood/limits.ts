// Separation: rows whose likelihood is highest where a channel is infinite. They are held at a stand-in for that limit.
import { inverseLink } from "../../../compiler/families/links.ts";
import { numbers } from "../../../core/numbers.ts";
import type { Design } from "../design.ts";
import type { AbsorbedTerm, Transform } from "../fit.ts";
import { atRow, type ByRow, nonzeroRows, zeroRows } from "../row-loops.ts";
import type { Limits } from "../solution.ts";
import type { Evaluation, Likelihood } from "./likelihood.ts";

/** A row whose log probability is nearer 0 than this is certain. */
const CERTAIN = 1e-9;
const STAND_INS = [3.5, 7.5, 30, 1e6];

/** The nearest predictor at which the link has reached its bound, so that the density does not overflow there. */
function standIn({ link }: Transform, direction: number): number {
  const at = (size: number): number => inverseLink(numbers, { link }, direction * size);
  const bound = at(1e300);
  const hasArrived = (size: number): boolean =>
    Math.abs(bound) > 1 ? Math.abs(at(size)) >= 1e6 : Math.abs(at(size) - bound) < 1e-12;
  return direction * (STAND_INS.find(hasArrived) as number);
}

export const noLimits = ({ channels, count }: Design): Limits => ({
  directions: channels.map(() => new Int8Array(count)),
  values: channels.map(({ transform }) => [standIn(transform, -1), standIn(transform, 1)]),
  isUsed: new Uint8Array(count).fill(1),
});

export const limitAt = ({ values }: Limits, channel: number, direction: number): number =>
  values[channel][direction < 0 ? 0 : 1];

export const isCertain = (density: number, weight: number): boolean => Math.abs(density) < CERTAIN * weight;

/** Returns a function that silences the rows at limits: wholly if they are certain, and otherwise in that channel. */
export function silencer({ directions, isUsed }: Limits): (evaluation: Evaluation) => Evaluation {
  const dropped = zeroRows(isUsed);
  const held = directions.map(nonzeroRows);
  const clear = (values: Float64Array, rows: Int32Array): void => {
    for (let at = 0; at < rows.length; at++) values[rows[at]] = 0;
  };
  return (evaluation) => {
    clear(evaluation.density, dropped);
    for (const [channel, scores] of evaluation.scores.entries()) {
      for (const values of [scores, ...evaluation.curvature[channel]]) {
        clear(values, dropped);
        clear(values, held[channel]);
      }
    }
    return evaluation;
  };
}

export const [DOWN, UP] = [1, 2];

export interface ExtremeLevels {
  /** The term's position among those given. */
  readonly term: number;
  /** For each level: −1, 1 or 0. */
  readonly directions: Int8Array;
}

/**
 * The levels all of whose rows can go the same way, as the bits `DOWN` and `UP` of `ways` say. Taking their rows out
 * can make other levels extreme, so the rounds are listed in order. It marks the rows taken in `directions`.
 */
export function extremeLevels(
  terms: readonly AbsorbedTerm[],
  ways: Uint8Array,
  directions: Int8Array,
): ExtremeLevels[] {
  const rounds: ExtremeLevels[] = [];
  for (let [term, idle] = [0, 0]; idle < terms.length; term = (term + 1) % terms.length) {
    const { size, index } = terms[term];
    const shared = new Uint8Array(size).fill(0xff);
    for (let row = 0; row < index.length; row++) if (directions[row] === 0) shared[index[row]] &= ways[row];
    const own = Int8Array.from(shared, (bits) => (bits === DOWN ? -1 : bits === UP ? 1 : 0));
    idle = own.some(Boolean) ? 0 : idle + 1;
    if (idle > 0) continue;
    for (let row = 0; row < index.length; row++) if (directions[row] === 0) directions[row] = own[index[row]];
    rounds.push({ term, directions: own });
  }
  return rounds;
}

/** Takes out groups such as those with no events. The search would find them too, but only after many steps. */
export function dropCertainLevels(
  design: Design,
  likelihood: Likelihood,
  start: readonly ByRow[],
  limits: Limits,
): void {
  const { count, weights } = design;
  const density = new Float64Array(count);
  for (const channel of design.channels.keys()) {
    const terms = design.terms.filter((term) => term.channel === channel);
    if (terms.length === 0) continue;
    const ways = new Uint8Array(count);
    for (const [side, way] of [DOWN, UP].entries()) {
      likelihood.density(start.with(channel, limits.values[channel][side]), density);
      for (let row = 0; row < count; row++) if (isCertain(density[row], atRow(weights, row))) ways[row] |= way;
    }
    const directions = limits.directions[channel];
    if (extremeLevels(terms, ways, directions).length === 0) continue;
    for (let row = 0; row < count; row++) if (directions[row] !== 0) limits.isUsed[row] = 0;
  }
}
