// The part of the metric that warm-up learns: each coordinate is centre + scale·(y + skew·√(y² + knee)).
import { WARP_KNEE } from "../../compiler/wasm/vector-routines.ts";
import type { Marginal } from "./marginals.ts";

export interface Warp {
  readonly centres: Float64Array;
  readonly scales: Float64Array;
  readonly skews: Float64Array;
}

const LARGEST_SKEW = 0.7;
/** If no coordinate is more skewed than this, the warp is not worth its cost. */
const NEGLIGIBLE_SKEW = 0.15;

/** The y at which y + skew·√(y² + knee) is `warped`. */
const unwarped = (warped: number, skew: number): number =>
  (warped - skew * Math.sqrt(warped * warped + WARP_KNEE * (1 - skew * skew))) / (1 - skew * skew);

/**
 * Changes the warp so that these marginals of y become standard, and rewrites `points`, given coordinate by coordinate,
 * as the same points. Returns whether any skew is left.
 */
export function standardise(warp: Warp, marginals: readonly Marginal[], points: Float64Array | Float32Array): boolean {
  const { centres, scales, skews } = warp;
  const count = points.length / marginals.length;
  const newSkews = skews.map(
    (skew, at) =>
      LARGEST_SKEW *
      Math.tanh(Math.atanh(skew / LARGEST_SKEW) + Math.max(-2, Math.min(marginals[at].skew / LARGEST_SKEW, 2))),
  );
  const isWarped = newSkews.some((skew) => Math.abs(skew) > NEGLIGIBLE_SKEW);
  marginals.forEach(({ centre, scale }, at) => {
    const [oldCentre, oldScale, oldSkew] = [centres[at], scales[at], skews[at]];
    const outer = (inner: number): number =>
      oldCentre + oldScale * (inner + oldSkew * Math.sqrt(inner * inner + WARP_KNEE));
    const [low, high] = [centre - scale, centre + scale].map(outer);
    skews[at] = isWarped ? newSkews[at] : 0;
    scales[at] = (high - low) / 2;
    centres[at] = (high + low) / 2 - scales[at] * skews[at] * Math.sqrt(1 + WARP_KNEE);
    for (let point = at * count; point < (at + 1) * count; point++) {
      points[point] = unwarped((outer(points[point]) - centres[at]) / scales[at], skews[at]);
    }
  });
  return isWarped;
}
