// A metric from the curvature of the log density, found from differences of gradients.
import { EigenvalueDecomposition } from "ml-matrix";
import { addScaled, cholesky, dot, identity, scale, solveLower } from "../../core/linear-algebra.ts";
import type { Random } from "../../core/random.ts";
import { Arena } from "./arena.ts";
import { type Metric, Whitened } from "./metric.ts";
import type { Target } from "./target.ts";

/** The negative Hessian times a direction, as the change in gradient over ± `reach` times it. */
type Bend = (direction: Float64Array, reach: number) => Float64Array;

const MOST_HALVINGS = 20;
const LANCZOS_STEPS = 32;
const MOST_DIRECTIONS = 16;
/** A direction whose curvature is within this factor of 1 is not worth its cost at every step. */
const TOLERATED_CURVATURE = 1.5;

/** At position 0. Where the density is not finite, the reach shrinks. */
function bendOf(gradientAt: (point: Float64Array) => Float64Array, dimension: number): Bend {
  return (direction, fullReach) => {
    const bend = new Float64Array(dimension);
    for (let halving = 0, reach = fullReach; halving < MOST_HALVINGS; halving++, reach /= 2) {
      for (const offset of [-reach, reach]) {
        const point = new Float64Array(dimension);
        addScaled(point, offset, direction);
        addScaled(bend, -1 / (2 * offset), gradientAt(point));
      }
      if (Number.isFinite(dot(bend, bend))) break;
      bend.fill(0);
    }
    return bend;
  };
}

function gradientOf(target: Target): (point: Float64Array) => Float64Array {
  return (point) => {
    target.position.set(point);
    return Number.isFinite(target.evaluate()) ? target.gradient : point.fill(Number.NaN);
  };
}

/**
 * New axes for the scalars, along which the curvature is the identity. It is measured over `reach` times the old axes.
 * A matrix that is not positive definite is scaled to a unit diagonal and shifted until it is.
 */
function whitenScalars(target: Target, axes: readonly Float64Array[], reach: number): Float64Array[] {
  const bend = bendOf(gradientOf(target), target.position.length);
  const bends = axes.map((axis) => bend(axis, reach));
  const curvature = axes.map((axis) => Float64Array.from(bends, (other) => dot(axis, other)));
  // A flat direction is not stretched more than tenfold at a time.
  const scales = curvature.map((row, at) => 1 / Math.sqrt(Math.max(Math.abs(row[at]), 0.01)));
  const scaled = curvature.map((row, a) =>
    row.map((value, b) => (a === b ? 1 : ((value + curvature[b][a]) / 2) * scales[a] * scales[b])),
  );
  const scaledAxes = axes.map((axis, at) => scale(axis.slice(), scales[at]));
  for (let shift = 1e-10; shift < 1e6; shift *= 10) {
    // Twice the shift that just suffices keeps the factor away from singular.
    const factor = cholesky(scaled, shift) && cholesky(scaled, 2 * shift);
    if (factor) return solveLower(factor, scaledAxes);
  }
  return scaledAxes;
}

/**
 * Axes from the curvature at position 0 itself. The last axis is the marginal of the first coordinate, so the SDs and
 * family parameters, which come early and are often skewed, each keep close to one axis.
 */
export const localAxes = (target: Target, scalars: number): Float64Array[] =>
  whitenScalars(target, identity(scalars).reverse(), 1e-4);

/** The eigenvectors of the curvature whose eigenvalues are furthest from 1, by Lanczos's method. */
function extremeDirections(bend: Bend, dimension: number, random: Random): Pick<Metric, "directions" | "stretches"> {
  const basis: Float64Array[] = [];
  const bends: Float64Array[] = [];
  let next: Float64Array = new Float64Array(dimension);
  random.fillNormal(next);
  while (basis.length < Math.min(LANCZOS_STEPS, dimension)) {
    for (let pass = 0; pass < 2; pass++) for (const known of basis) addScaled(next, -dot(known, next), known);
    const length = Math.sqrt(dot(next, next));
    if (!(length > 1e-6)) break;
    basis.push(scale(next, 1 / length));
    bends.push(bend(next, 0.1));
    next = bends[bends.length - 1].slice();
  }
  if (basis.length === 0) return { directions: [], stretches: [] };

  const projected = basis.map((_, a) => basis.map((_, b) => dot(basis[Math.max(a, b)], bends[Math.min(a, b)])));
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(projected, { assumeSymmetric: true });
  const extremes = realEigenvalues
    .map((value, at) => ({ curvature: Math.max(Math.abs(value), 0.01), weights: eigenvectorMatrix.getColumn(at) }))
    .filter(({ curvature }) => Math.abs(Math.log(curvature)) > Math.log(TOLERATED_CURVATURE))
    .sort((a, b) => Math.abs(Math.log(b.curvature)) - Math.abs(Math.log(a.curvature)))
    .slice(0, MOST_DIRECTIONS);
  return {
    directions: extremes.map(({ weights }) => {
      const direction = new Float64Array(dimension);
      for (const [at, weight] of weights.entries()) addScaled(direction, weight, basis[at]);
      return direction;
    }),
    stretches: extremes.map(({ curvature }) => 1 / Math.sqrt(curvature) - 1),
  };
}

/** The metric at position 0, from rough `axes` for the scalars, or from none. */
export function curvatureMetric(
  target: Target,
  scalars: number,
  rough: readonly Float64Array[] | undefined,
  random: Random,
): Metric {
  const dimension = target.position.length;
  // Measuring over about one SD suits a skewed posterior, or a prior with a kink, better than the curvature at a point.
  const axes = whitenScalars(target, rough ?? localAxes(target, scalars), 1);

  const arena = new Arena();
  const whitened = new Whitened(target, { axes, directions: [], stretches: [] }, arena);
  const [position, gradient] = [arena.take(dimension), arena.take(dimension)];
  const whitenedGradient = (point: Float64Array): Float64Array => {
    arena.view(position, dimension).set(point);
    whitened.evaluate(position, gradient);
    return arena.view(gradient, dimension);
  };
  return { axes, ...extremeDirections(bendOf(whitenedGradient, dimension), dimension, random) };
}
