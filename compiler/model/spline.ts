// A natural cubic spline, less its straight line, as columns whose squared weights add up to its roughness ∫f″².
// Independent normal weights then are the smoothing penalty (Wood 2017, section 5.8).
import { quantile, range } from "d3-array";
import { EigenvalueDecomposition } from "ml-matrix";
import { addScaled, cholesky, dot, identity, scale, solveLower } from "../../core/linear-algebra.ts";
import { spreadOf } from "./spread.ts";

/** Plain data. The input is measured from `least`, in units of `width`. */
export interface Spline {
  readonly least: number;
  readonly width: number;
  readonly knots: readonly number[];
  /** For each column, the smoothest first: its intercept, its slope, and its second derivative at each inner knot. */
  readonly columns: readonly { readonly intercept: number; readonly slope: number; readonly bends: Float64Array }[];
}

/** The function whose second derivative is 1 at this knot and 0 at the others, and which is 0 on the left. */
function bendAt(knots: readonly number[], knot: number, u: Float64Array): Float64Array {
  const [before, middle, after] = knots.slice(knot - 1, knot + 2);
  const [area, centroid] = [(after - before) / 2, (before + middle + after) / 3];
  return u.map((at) => {
    if (at <= middle) return Math.max(at - before, 0) ** 3 / (6 * (middle - before));
    return area * (at - centroid) + Math.max(after - at, 0) ** 3 / (6 * (after - middle));
  });
}

/** ∫f″² as a quadratic form in the second derivatives at the inner knots. */
function roughness(knots: readonly number[]): Float64Array[] {
  const inner = range(1, knots.length - 1);
  const entry = (a: number, b: number): number => {
    if (a === b) return (knots[a + 1] - knots[a - 1]) / 3;
    return Math.abs(a - b) === 1 ? Math.abs(knots[a] - knots[b]) / 6 : 0;
  };
  return inner.map((a) => Float64Array.from(inner, (b) => entry(a, b)));
}

export const distinctValues = (x: Float64Array): Float64Array =>
  x.toSorted().filter((value, at, sorted) => at === 0 || value !== sorted[at - 1]);

/**
 * With `count` knots spread evenly through the distinct values, as for mgcv's `bs = "cr"`. Over the given rows the
 * columns are orthogonal to each other and to the line, and weights with SD 1 give a curve with root mean square 1.
 */
export function learnSpline(x: Float64Array, count: number): Spline {
  const distinct = distinctValues(x);
  const [least, width] = [distinct[0], distinct[distinct.length - 1] - distinct[0]];
  const knots = range(count).map((at) => ((quantile(distinct, at / (count - 1)) as number) - least) / width);
  const u = x.map((value) => (value - least) / width);
  const { mean } = spreadOf(u);
  const centred = u.map((value) => value - mean);

  const [means, slopes] = [new Float64Array(count - 2), new Float64Array(count - 2)];
  const residuals = range(count - 2).map((at) => {
    const bend = bendAt(knots, at + 1, u);
    means[at] = spreadOf(bend).mean;
    slopes[at] = dot(bend, centred) / dot(centred, centred);
    return bend.map((value, row) => value - means[at] - slopes[at] * centred[row]);
  });
  const factor = cholesky(roughness(knots)) as Float64Array[];
  const whitened = solveLower(factor, residuals);
  const products = whitened.map((a) => whitened.map((b) => dot(a, b) / x.length));
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(products, { assumeSymmetric: true });
  const size = Math.sqrt(realEigenvalues.reduce((sum, value) => sum + value));

  const inverse = solveLower(factor, identity(count - 2));
  const columns = range(count - 2)
    .sort((a, b) => realEigenvalues[b] - realEigenvalues[a])
    .map((at) => {
      const bends = new Float64Array(count - 2);
      for (const [row, weight] of eigenvectorMatrix.getColumn(at).entries()) addScaled(bends, weight, inverse[row]);
      scale(bends, (bends[0] < 0 ? -1 : 1) / size);
      const slope = -dot(bends, slopes);
      return { intercept: -dot(bends, means) - slope * mean, slope, bends };
    });
  return { least, width, knots, columns };
}

/** Beyond the outer knots, each column goes on as a straight line. */
export function splineColumns({ least, width, knots, columns }: Spline, x: Float64Array): Float64Array[] {
  const u = x.map((value) => (value - least) / width);
  const results = columns.map(({ intercept, slope }) => u.map((at) => intercept + slope * at));
  for (let knot = 1; knot < knots.length - 1; knot++) {
    const bend = bendAt(knots, knot, u);
    for (const [at, { bends }] of columns.entries()) addScaled(results[at], bends[knot - 1], bend);
  }
  return results;
}
