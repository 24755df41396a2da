// Moves the reference point, which is position 0, to an approximate mode of the posterior with the levels integrated out.
import { addScaled, dot, identity, largestMagnitude, scale } from "../../core/linear-algebra.ts";
import { maximise } from "../optimise/lbfgs.ts";
import { localAxes } from "./curvature.ts";
import type { Target } from "./target.ts";

/** A target whose coordinates are taken from a reference point. Any reference gives the same posterior. */
export interface MovableTarget extends Target {
  /** The reference at which `position` would be 0. With `trust` under 1, the levels are shrunk toward zero instead. */
  referenceAt(position: Float64Array, trust: number): Float64Array;
  moveTo(reference: Float64Array): void;
}

const MOST_ROUNDS = 12;
const STEPS_PER_ROUND = 25;
/** No scalar moves further in one step, since the curvature says little about the density beyond. */
const LONGEST_STEP = 2;
/** A round that gains fewer nats than this is the last. */
const NEGLIGIBLE_GAIN = 0.05;

export function densityAtReference(target: Target): number {
  target.position.fill(0);
  const logDensity = target.evaluate();
  return Number.isFinite(logDensity + dot(target.gradient, target.gradient)) ? logDensity : -Infinity;
}

/** Position 0 then takes the levels one Newton step on, or a part of that if the whole step overshoots. */
function moveToward(target: MovableTarget, position: Float64Array): void {
  const [shrunk, stepped] = [0, 1].map((trust) => target.referenceAt(position, trust));
  const tryShare = (share: number): number => {
    const blend = scale(shrunk.slice(), 1 - share);
    addScaled(blend, share, stepped);
    target.moveTo(blend);
    return densityAtReference(target);
  };
  let share = 1;
  for (let best = tryShare(share); share > 1e-3; share /= 2) {
    const halved = tryShare(share / 2);
    if (halved <= best && best > -Infinity) break;
    best = halved;
  }
  tryShare(share);
}

/**
 * Alternates between freezing the levels' curvature and maximising the transformed density. That density holds the
 * map's Jacobian, so its mode does not collapse a group SD to zero as the joint mode would. Returns axes that whiten
 * the scalars there, or nothing if the density is not finite at the start.
 */
export function findReference(target: MovableTarget, start: Float64Array, scalars: number): Float64Array[] | undefined {
  const origin = new Float64Array(target.position.length);
  target.moveTo(start);
  if (densityAtReference(target) === -Infinity) return undefined;

  let axes = identity(scalars);
  let position: Float64Array = origin;
  for (let round = 0, gain = Infinity; ; round++) {
    moveToward(target, position);
    if (round === MOST_ROUNDS || gain < NEGLIGIBLE_GAIN) return axes;
    axes = localAxes(target, scalars);
    ({ position, gain } = maximise(target, origin, {
      mostSteps: STEPS_PER_ROUND,
      tolerance: NEGLIGIBLE_GAIN / 10,
      precondition(gradient) {
        const step = gradient.slice().fill(0, 0, scalars);
        for (const axis of axes) addScaled(step, dot(axis, gradient), axis);
        return step;
      },
      longestShare: (step) => LONGEST_STEP / largestMagnitude(step, scalars),
    }));
  }
}

/**
 * Moves the reference to its average over posterior draws, which fits a skewed posterior better than the mode does. The
 * ranges in `dropped` become zero instead.
 */
export function moveToAverage(
  target: MovableTarget,
  positions: readonly Float64Array[],
  dropped: readonly (readonly [from: number, to: number])[] = [],
): void {
  let sum: Float64Array | undefined;
  let count = 0;
  for (const position of positions) {
    const reference = target.referenceAt(position, 1);
    if (!reference.every(Number.isFinite)) continue;
    sum ??= new Float64Array(reference.length);
    addScaled(sum, 1, reference);
    count++;
  }
  for (const [from, to] of dropped) sum?.fill(0, from, to);
  if (sum) target.moveTo(scale(sum, 1 / count));
}
