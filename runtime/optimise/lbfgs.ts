// Limited-memory BFGS with a preconditioner and backtracking (Nocedal and Wright 2006, chapter 7).
import { addScaled, dot } from "../../core/linear-algebra.ts";
import type { Target } from "../sampler/target.ts";

export interface SearchSettings {
  readonly mostSteps: number;
  /** The search ends when the next step promises less than this gain in log density. */
  readonly tolerance: number;
  /** An approximation of the negative Hessian's inverse, times a vector. It returns a new vector. */
  precondition(gradient: Float64Array): Float64Array;
  /** The largest share of a proposed step that may be taken. */
  longestShare(step: Float64Array): number;
}

interface Secant {
  readonly step: Float64Array;
  /** The fall in gradient over the step. */
  readonly fall: Float64Array;
  readonly curvature: number;
}

const MEMORY = 10;
const MOST_BACKTRACKS = 30;
const SUFFICIENT_GAIN = 1e-4;

function ascent(gradient: Float64Array, secants: readonly Secant[], settings: SearchSettings): Float64Array {
  const rest = gradient.slice();
  const weights = secants.toReversed().map(({ step, fall, curvature }) => {
    const weight = dot(step, rest) / curvature;
    addScaled(rest, -weight, fall);
    return weight;
  });
  const direction = settings.precondition(rest);
  for (const { step, fall, curvature } of secants) {
    addScaled(direction, (weights.pop() as number) - dot(fall, direction) / curvature, step);
  }
  return direction;
}

/** The best position found from a `start` at which the density is finite, and its gain over the start. */
export function maximise(
  target: Target,
  start: Float64Array,
  settings: SearchSettings,
): { position: Float64Array; gain: number } {
  const position = start.slice();
  target.position.set(position);
  const first = target.evaluate();
  let best = first;
  let gradient = target.gradient.slice();
  const secants: Secant[] = [];

  for (let iteration = 0; iteration < settings.mostSteps; iteration++) {
    const direction = ascent(gradient, secants, settings);
    const slope = dot(direction, gradient);
    if (!(slope / 2 > settings.tolerance)) break;

    let share = Math.min(1, settings.longestShare(direction));
    let reached = Number.NaN;
    for (let backtrack = 0; Number.isNaN(reached) && backtrack < MOST_BACKTRACKS; backtrack++) {
      target.position.set(position);
      addScaled(target.position, share, direction);
      const value = target.evaluate();
      const isUsable = Number.isFinite(value + dot(target.gradient, target.gradient));
      if (isUsable && value >= best + SUFFICIENT_GAIN * share * slope) reached = value;
      else share /= 3;
    }
    if (Number.isNaN(reached)) break;

    const step = direction.map((value) => share * value);
    const fall = gradient;
    gradient = target.gradient.slice();
    addScaled(fall, -1, gradient);
    const curvature = dot(step, fall);
    if (curvature > 0 && secants.push({ step, fall, curvature }) > MEMORY) secants.shift();
    position.set(target.position);
    best = reached;
  }
  return { position, gain: best - first };
}
