// A varying slope on a column far from zero, such as a year, gives the posterior two modes. In one the slopes barely
// vary. In the other they do, and huge intercepts cancel them, at a correlation near ±1. No chain crosses between the two.
import { cholesky, dot } from "../../core/linear-algebra.ts";
import type { VaryingEffect } from "../model/model.ts";
import { spreadOf } from "../model/spread.ts";

/** In SDs of the column. Nearer to zero, the two modes are one. */
const FAR_FROM_ZERO = 3;

/** Of the column as the block's priors see it. */
export function spreadAboutCentre({ values, centre = 0 }: VaryingEffect): { mean: number; sd: number } {
  const { mean, sd } = spreadOf(values);
  return { mean: mean - centre, sd };
}

/**
 * The SDs and partial correlations at which a block's effects would be independent, each moving the predictor by
 * `size`, had its columns been centred. Nothing, unless the block has an intercept and an uncentred column far from zero.
 */
export function centredStart(
  effects: readonly VaryingEffect[],
  size: number,
): { sds: number[]; partials: number[] } | undefined {
  const [intercept, ...slopes] = effects.map(spreadAboutCentre);
  const isFar = slopes.some(({ mean, sd }) => Math.abs(mean) > FAR_FROM_ZERO * sd);
  if (!isFar || intercept.sd > 0 || slopes.some(({ sd }) => sd === 0)) return undefined;

  const loadings = [
    Float64Array.of(size, ...slopes.map(({ mean, sd }) => (-size * mean) / sd)),
    ...slopes.map(({ sd }, at) => new Float64Array(effects.length).fill(size / sd, at + 1, at + 2)),
  ];
  const factor = cholesky(loadings.map((a) => Float64Array.from(loadings, (b) => dot(a, b))));
  return (
    factor && {
      sds: factor.map((row) => Math.hypot(...row)),
      partials: factor.flatMap((row, at) =>
        Array.from({ length: at }, (_, column) => row[column] / Math.hypot(...row.subarray(column))),
      ),
    }
  );
}
