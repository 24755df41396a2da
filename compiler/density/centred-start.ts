// A varying slope on a column far from zero, such as a year, gives the posterior two modes. In one the slopes barely
// vary. In the other they do, and huge intercepts cancel them, at a correlation near ±1. No chain crosses between the two.
import { cholesky, dot } from "../../core/linear-algebra.ts";
import type { DesignColumn } from "../model/model.ts";
import { spreadOf } from "../model/spread.ts";

/** In SDs of the column. Nearer to zero, the two modes are one. */
const FAR_FROM_ZERO = 3;

/**
 * The SDs and partial correlations at which a block's effects would be independent, each moving the predictor by
 * `size`, had its columns been centred. Nothing, unless the block has an intercept and a column far from zero.
 */
export function centredStart(
  effects: readonly DesignColumn[],
  size: number,
): { sds: number[]; partials: number[] } | undefined {
  const [intercept, ...slopes] = effects.map(({ values }) => spreadOf(values));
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
