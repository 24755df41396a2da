// Lets a continuous family forecast counts, so that its scores compare with those of a model for counts.
import { type Distribution, distributionOf } from "../../compiler/families/distribution.ts";
import type { Model } from "../../compiler/model/model.ts";
import { logBinMass } from "../comparison/bin-mass.ts";

/** The largest count, if `model` is continuous and one of the `rivals` models its response as a count. */
export function largestCount(model: Model, rivals: readonly Model[]): number | undefined {
  if (distributionOf(model).isDiscrete) return undefined;
  const supports = rivals
    .filter(({ response }) => response.label === model.response.label)
    .map(({ family }) => family.support);
  return supports.includes("count") ? Infinity : supports.includes("binary") ? 1 : undefined;
}

/** Values are rounded to the nearest count from 0 to `largest`. The mean stays the model's own. */
export const onUnitBins = (distribution: Distribution, largest: number): Distribution => ({
  ...distribution,
  isDiscrete: true,
  logDensity: (y, values) =>
    logBinMass(distribution, y > 0 ? y - 0.5 : -Infinity, y < largest ? y + 0.5 : Infinity, values),
  draw: (random, values) => Math.max(0, Math.min(largest, Math.round(distribution.draw(random, values)))),
});
