// An input that a climb has switched off may have a second peak, at a relevance that no slope leads to from 0.
import { identity, scale } from "../../core/linear-algebra.ts";
import type { Marginal } from "./marginal.ts";
import { coordinateOf, type SearchSpace, variancesAt } from "./space.ts";

/** The relevances tried, for standardised inputs: length scales from 4 SDs down to an eighth of one. */
const RUNGS = [1 / 32, 1 / 8, 1 / 2, 2, 8, 32];
/** An input is off below this share of its typical relevance. */
const IDLE_SHARE = 0.1;
/** So that the cost does not grow with the inputs, only those whose return is least resisted are tried. */
const MOST_TRIED = 5;
/** In nats: the loss that the other hyperparameters may well make up, once they adapt. */
const LARGEST_LOSS = 20;

/** The highest point found beyond a valley, along the relevance of one idle input. */
export function revivedPoint(marginal: Marginal, space: SearchSpace, summit: Float64Array): Float64Array | undefined {
  const variances = variancesAt(space, summit);
  const idle = space.axes.filter(
    ({ isRelevance, position, typical }) =>
      isRelevance && variances[position] < Math.min(IDLE_SHARE * typical, RUNGS[0]),
  );
  if (idle.length === 0) return undefined;
  const top = marginal.evaluate(variances, space.coefficients);
  const slopes = marginal.gradient;
  // A constant input has no slope, and nothing to find.
  const tried = idle.filter(({ position }) => slopes[position] !== 0);
  tried.sort((a, b) => slopes[b.position] - slopes[a.position]);

  let best: { height: number; point?: Float64Array } = { height: top - LARGEST_LOSS };
  for (const axis of tried.slice(0, MOST_TRIED)) {
    let last = top;
    for (const relevance of RUNGS) {
      const point = summit.with(space.axes.indexOf(axis), coordinateOf(relevance / axis.typical));
      const height = marginal.process.condition(variancesAt(space, point), space.coefficients);
      if (!(height > top - LARGEST_LOSS)) break;
      if (height > last && height > best.height) best = { height, point };
      last = height;
    }
  }
  return best.point;
}

/**
 * A guess at the inverse curvature near a summit: about 4n for the noise, and far less for the rest. It halves a climb,
 * but from a distant start it drops inputs before their interactions show, and so ends lower.
 */
export const boldSpread = ({ axes }: SearchSpace, rows: number): Float64Array[] =>
  identity(axes.length).map((row, at) => scale(row, axes[at].least > 0 ? 1 / (4 * rows) : 1 / Math.sqrt(rows)));
