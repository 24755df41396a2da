// Maps the real line onto an interval, and searches along it for a peak or a crossing.

export type Curve = (x: number) => number;

export interface Stretch {
  /** Rises from the interval's lower end to its upper. */
  readonly valueAt: Curve;
  readonly positionOf: Curve;
  /** The log of the derivative of `valueAt`. */
  readonly logSlope: Curve;
}

export function stretchOnto(lower: number, upper: number): Stretch {
  if (lower === -Infinity && upper === Infinity) return { valueAt: (t) => t, positionOf: (x) => x, logSlope: () => 0 };
  if (upper === Infinity) {
    return { valueAt: (t) => lower + Math.exp(t), positionOf: (x) => Math.log(x - lower), logSlope: (t) => t };
  }
  if (lower === -Infinity) {
    return { valueAt: (t) => upper - Math.exp(-t), positionOf: (x) => -Math.log(upper - x), logSlope: (t) => -t };
  }
  const width = upper - lower;
  const logWidth = Math.log(width);
  return {
    valueAt: (t) => (t < 0 ? lower + width / (1 + Math.exp(-t)) : upper - width / (1 + Math.exp(t))),
    positionOf: (x) => Math.log((x - lower) / (upper - x)),
    logSlope: (t) => logWidth - Math.abs(t) - 2 * Math.log1p(Math.exp(-Math.abs(t))),
  };
}

const FURTHEST = 1e80;
const GOLDEN_SHARE = 0.381966;
const MOST_STEPS = 400;

function somewhereFinite(height: Curve): number | undefined {
  if (height(0) > -Infinity) return 0;
  for (let t = 1e-3; t < 1e15; t *= 1.1) {
    if (height(t) > -Infinity) return t;
    if (height(-t) > -Infinity) return -t;
  }
  return undefined;
}

export interface Peak {
  readonly at: number;
  /** −∞ if the curve is so everywhere, and ∞ if it rises without end. */
  readonly top: number;
  /** About how far away it has fallen by 1. */
  readonly width: number;
}

/** A local maximum of a log density, found roughly by doubling steps and then golden sections. */
export function findPeak(height: Curve): Peak {
  let at = somewhereFinite(height);
  if (at === undefined) return { at: 0, top: -Infinity, width: 1 };
  let top = height(at);
  let near = at - 1;
  let far = at + 1;
  let nearHeight = height(near);
  let farHeight = height(far);
  if (nearHeight > farHeight) [near, far, nearHeight, farHeight] = [far, near, farHeight, nearHeight];
  // Far out on a wide curve, a short step changes nothing that a double can show.
  while (farHeight > top || (farHeight > top - 0.01 && nearHeight > top - 0.01)) {
    if (Math.abs(far) > FURTHEST) return { at, top: Infinity, width: 1 };
    const step: number = 2 * (far - at);
    if (farHeight > top) [near, nearHeight, at, top] = [at, top, far, farHeight];
    else {
      near = at - step;
      nearHeight = height(near);
    }
    far = at + step;
    farHeight = height(far);
    if (nearHeight > farHeight) [near, far, nearHeight, farHeight] = [far, near, farHeight, nearHeight];
  }
  for (let step = 0; step < MOST_STEPS && Math.min(nearHeight, farHeight) < top - 1; step++) {
    if (Math.abs(far - near) < 1e-14 * Math.abs(at)) break;
    if (Math.abs(near - at) > Math.abs(far - at))
      [near, far, nearHeight, farHeight] = [far, near, farHeight, nearHeight];
    const trial: number = at + GOLDEN_SHARE * (far - at);
    const trialHeight = height(trial);
    if (trialHeight > top) [near, nearHeight, at, top] = [at, top, trial, trialHeight];
    else [far, farHeight] = [trial, trialHeight];
  }
  return { at, top, width: Math.abs(far - near) / 2 };
}

/** Where a rising curve crosses 0 between two points, by false position with the Illinois correction. */
export function crossingBetween(curve: Curve, from: number, to: number, tolerance: number): number {
  let low = from;
  let high = to;
  let below = curve(low);
  let above = curve(high);
  for (let step = 0, lastSide = 0; step < MOST_STEPS; step++) {
    // Halving now and then bounds the work on a curve that is nearly a step.
    const share = step % 4 === 3 ? 0.5 : below / (below - above);
    const trial = low + (high - low) * (share > 0 && share < 1 ? share : 0.5);
    const value = curve(trial);
    if (Number.isNaN(value)) return value;
    if (Math.abs(value) <= tolerance || trial === low || trial === high) return trial;
    if (value < 0) {
      low = trial;
      below = value;
      if (lastSide < 0) above /= 2;
    } else {
      high = trial;
      above = value;
      if (lastSide > 0) below /= 2;
    }
    lastSide = value;
  }
  return (low + high) / 2;
}

/** The value of an interval at which `cdf` reaches `p`. */
export function invertCdf(cdf: Curve, p: number, lower: number, upper: number): number {
  const { valueAt } = stretchOnto(lower, upper);
  const excess: Curve = (t) => cdf(valueAt(t)) - p;
  const side = excess(0) < 0 ? 1 : -1;
  let near = 0;
  let far = side;
  for (; side * excess(far) < 0; far *= 3) {
    if (Math.abs(far) > 1e300) return side * Infinity;
    near = far;
  }
  return valueAt(crossingBetween(excess, Math.min(near, far), Math.max(near, far), 1e-9 * Math.min(p, 1 - p)));
}

/** The least whole number from `lower` on at which `cdf` reaches `p`. */
export function invertCountCdf(cdf: Curve, p: number, lower: number): number {
  let below = lower - 1;
  let reached = lower;
  for (let step = 1; ; step *= 2) {
    const value = cdf(reached);
    if (value >= p) break;
    if (Number.isNaN(value)) return value;
    if (reached > 1e300) return Infinity;
    below = reached;
    reached += step;
  }
  for (;;) {
    const middle = Math.floor((below + reached) / 2);
    if (middle <= below || middle >= reached) return reached;
    if (cdf(middle) >= p) reached = middle;
    else below = middle;
  }
}
