// Binned kernel density estimates that respect bounds and are not flattened by heavy tails.
import type { Interval } from "./interval.ts";

export interface Range {
  readonly lower: number;
  readonly upper: number;
}

/** Where and how smoothly to estimate. Samples that are to be compared share one. */
export interface DensityWindow {
  readonly from: number;
  readonly to: number;
  readonly bandwidth: number;
  /** Whether an end is a bound of the quantity, which no probability may cross. */
  readonly closedBelow: boolean;
  readonly closedAbove: boolean;
}

/** A density has a height at each of `STEPS` + 1 evenly spaced points, from one end of its window to the other. */
const STEPS = 128;
/** How far the window reaches past the 95% interval, in interval widths. A normal's then ends at 3.5 SD. */
const REACH = 0.4;
const KERNEL_RADIUS = 4;
const NORMAL_QUARTILES_IN_SDS = 1.349;

export const pointAt = ({ from, to }: DensityWindow, step: number): number => from + ((to - from) * step) / STEPS;

/** The window follows the 95% interval and not the extremes, so that one wild draw cannot squeeze the curve. */
export function densityWindow(values: Float64Array, interval: Omit<Interval, "mean">, bounds: Range): DensityWindow {
  const width = interval.upper - interval.lower || Math.abs(interval.upper) || 1;
  const from = Math.max(bounds.lower, interval.lower - REACH * width);
  const to = Math.min(bounds.upper, interval.upper + REACH * width);
  const step = (to - from) / STEPS;
  // Silverman's rule of thumb, with the spread taken from the quartiles.
  const spread = (stepsBetweenQuartiles(values, from, step) * step) / NORMAL_QUARTILES_IN_SDS;
  const bandwidth = Math.max(step, 1.06 * Math.min(spread, width / 3) * values.length ** -0.2);
  return { from, to, bandwidth, closedBelow: from === bounds.lower, closedAbove: to === bounds.upper };
}

function stepsBetweenQuartiles(values: Float64Array, from: number, step: number): number {
  const counts = new Int32Array(STEPS + 1);
  for (let i = 0; i < values.length; i++) counts[Math.max(0, Math.min(STEPS, (values[i] - from) / step)) | 0]++;
  let seen = 0;
  let steps = 0;
  for (const count of counts) {
    seen += count;
    if (seen >= 0.25 * values.length && seen < 0.75 * values.length) steps++;
  }
  return steps;
}

/** Values outside the window count toward the total, so the heights are those of the whole distribution. */
export function estimateDensity(values: Float64Array, window: DensityWindow): Float64Array {
  const step = (window.to - window.from) / STEPS;
  const radius = Math.min(STEPS, Math.ceil((KERNEL_RADIUS * window.bandwidth) / step));
  const masses = binLinearly(values, window.from - radius * step, step, STEPS + 1 + 2 * radius);

  // At a bound the sample is mirrored, which returns the mass that the kernel would spread across it.
  for (let offset = 0; offset <= radius; offset++) {
    if (window.closedBelow) masses[radius - offset] += masses[radius + offset];
    if (window.closedAbove) masses[radius + STEPS + offset] += masses[radius + STEPS - offset];
  }

  const kernel = new Float64Array(2 * radius + 1).map((_, i) =>
    Math.exp(-0.5 * (((i - radius) * step) / window.bandwidth) ** 2),
  );
  const total = kernel.reduce((sum, weight) => sum + weight) * step * values.length;
  return new Float64Array(STEPS + 1).map((_, point) => weightedSum(masses, point, kernel) / total);
}

/** Each value is shared between its two nearest points (Wand 1994). */
function binLinearly(values: Float64Array, first: number, step: number, points: number): Float64Array {
  const masses = new Float64Array(points);
  for (let i = 0; i < values.length; i++) {
    const position = (values[i] - first) / step;
    if (!(position >= 0 && position < points - 1)) continue;
    const below = position | 0;
    masses[below] += below + 1 - position;
    masses[below + 1] += position - below;
  }
  return masses;
}

function weightedSum(masses: Float64Array, start: number, kernel: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < kernel.length; i++) sum += kernel[i] * masses[start + i];
  return sum;
}
