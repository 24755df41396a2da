// BFGS with a full matrix and Wolfe steps. One gradient of a marginal likelihood costs far more than the matrix does.
import { addScaled, dot, identity, largestMagnitude, scale } from "../../core/linear-algebra.ts";
import type { Target } from "../../runtime/sampler/target.ts";

export interface Summit {
  readonly position: Float64Array;
  readonly height: number;
  /** An estimate of the negative Hessian's inverse, from which another climb can go on. */
  readonly spread: readonly Float64Array[];
  /** What one more step promised to gain, in nats. */
  readonly promise: number;
  readonly evaluations: number;
}

const MOST_STEPS = 1000;
const MOST_TRIALS = 12;
const LONGEST_STEP = 1;
const FIRST_STEP = 0.3;
const MOST_WIDENING = 4;
const [SUFFICIENT_GAIN, SUFFICIENT_FLATTENING] = [1e-4, 0.9];

const times = (matrix: readonly Float64Array[], vector: Float64Array): Float64Array =>
  Float64Array.from(matrix, (row) => dot(row, vector));

function learn(spread: Float64Array[], step: Float64Array, fall: Float64Array, isFirst: boolean): void {
  const curvature = dot(step, fall);
  if (!(curvature > 0)) return;
  const underrated = curvature / dot(fall, times(spread, fall));
  // BFGS is slow to correct a spread that is too small (Al-Baali 1998).
  if (isFirst || underrated > 1)
    for (const row of spread) scale(row, isFirst ? underrated : Math.min(underrated, MOST_WIDENING));
  const bent = times(spread, fall);
  const weight = (1 + dot(fall, bent) / curvature) / curvature;
  for (const [at, row] of spread.entries()) {
    addScaled(row, weight * step[at] - bent[at] / curvature, step);
    addScaled(row, -step[at] / curvature, bent);
  }
}

/** Ends when a step has gained less than `tolerance`, and the next promises less too. The height is NaN at a bad start. */
export function climb(target: Target, start: Float64Array, tolerance: number, known?: Summit["spread"]): Summit {
  let evaluations = 0;
  const visit = (from: Float64Array, share: number, direction: Float64Array) => {
    evaluations++;
    target.position.set(from);
    addScaled(target.position, share, direction);
    const height = target.evaluate() + 0 * dot(target.gradient, target.gradient);
    return { height, position: target.position.slice(), gradient: target.gradient.slice() };
  };
  let here = visit(start, 0, start);
  const spread =
    known?.map((row) => row.slice()) ??
    identity(start.length).map((row) => scale(row, FIRST_STEP / (largestMagnitude(here.gradient) || 1)));
  let promise = 0;
  for (let steps = 0, gain = Infinity; steps < MOST_STEPS && Number.isFinite(here.height); steps++) {
    const direction = times(spread, here.gradient);
    const slope = dot(direction, here.gradient);
    promise = slope / 2;
    if (!(promise > 0) || (promise < tolerance && gain < tolerance)) break;

    const longest = LONGEST_STEP / largestMagnitude(direction);
    let next: typeof here | undefined;
    for (let trial = 0, share = Math.min(1, longest), hasShrunk = false; trial < MOST_TRIALS; trial++) {
      const tried = visit(here.position, share, direction);
      if (tried.height > Math.max(here.height + SUFFICIENT_GAIN * share * slope, next?.height ?? -Infinity)) {
        next = tried;
        if (hasShrunk || share >= longest || dot(direction, tried.gradient) < SUFFICIENT_FLATTENING * slope) break;
        share = Math.min(4 * share, longest);
      } else {
        if (next) break;
        // The top of the parabola through what is known.
        const top = (slope * share) / (2 * (here.height + slope * share - tried.height));
        share *= Math.min(0.5, Math.max(0.1, top || 0));
        hasShrunk = true;
      }
    }
    if (!next) break;
    const [step, fall] = [next.position.slice(), here.gradient];
    addScaled(step, -1, here.position);
    addScaled(fall, -1, next.gradient);
    learn(spread, step, fall, steps === 0 && !known);
    gain = next.height - here.height;
    here = next;
  }
  return { position: here.position, height: here.height, spread, promise, evaluations };
}
