// A family's parameter at some distance from its estimate, which intervals and draws both need.
import { inverseLink } from "../../compiler/families/links.ts";
import { numbers } from "../../core/numbers.ts";
import type { ScalarScale } from "./fit.ts";

/**
 * `estimate` and `deviation` are on the link's scale. Near a bound, as with a large `shape`, the likelihood is
 * quadratic in the distance from the bound (1 / shape) and not in its logarithm, so that distance is what deviates.
 * It shrinks to no less than `nearest` times its estimate.
 */
export function displaced(own: ScalarScale, estimate: number, deviation: number, nearest = 0): number {
  const { lean } = own;
  const move = lean ? -lean * Math.log(Math.max(nearest, 1 - lean * deviation)) : deviation;
  return inverseLink(numbers, own, estimate + move);
}
