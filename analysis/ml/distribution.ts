// The sampling distribution of all estimates, absorbed effects included, as plain data that draws can be made from.
import { addScaled } from "../../core/linear-algebra.ts";
import { Random } from "../../core/random.ts";
import type { Design } from "./design.ts";
import type { Errors } from "./errors/choose.ts";
import { scoreColumns } from "./errors/covariance.ts";
import type { AbsorbedLevels, SamplingDistribution, ScalarScale } from "./fit.ts";
import { rowsUsed, type Solution } from "./solution.ts";

export function samplingDistribution(
  design: Design,
  solution: Solution,
  errors: Errors,
  scalars: readonly ScalarScale[],
  infinite: Int32Array,
): SamplingDistribution {
  return {
    names: design.names,
    estimates: solution.estimates,
    moves: solution.coordinates.map(({ move }) => move),
    root: errors.covariance.root,
    scalars,
    ordered: (design.model.family.vectors ?? [])
      .filter(({ isOrdered }) => isOrdered)
      .map(({ elements }) => elements.map((name) => design.names.indexOf(name))),
    variance: solution.leastSquares?.variance,
    flat: flatDirection(solution),
    levels: design.terms.length > 0 ? absorbedLevels(design, solution, errors, infinite) : undefined,
  };
}

/** Random weights keep the directions from cancelling in a new row. */
function flatDirection({ collinear, estimates, levels }: Solution): SamplingDistribution["flat"] {
  if (collinear.length === 0) return undefined;
  const random = new Random(0);
  const flat = { coefficients: new Float64Array(estimates.length), levels: new Float64Array(levels.length) };
  for (const { move, shift, size } of collinear) {
    const weight = (1 + random.uniform()) / size;
    addScaled(flat.coefficients, weight, move);
    addScaled(flat.levels, -weight, shift);
  }
  return flat;
}

/**
 * Given the coefficients, the levels vary with the noise of their own rows. Under iid and robust errors this gives the
 * covariance of a fit with dummy variables. Clustered scores sum to 0 within a nested level, which would make its
 * effect look certain, so there the rows' noise is taken as independent.
 */
function absorbedLevels(design: Design, solution: Solution, { choices }: Errors, infinite: Int32Array): AbsorbedLevels {
  const { terms } = design;
  const { coordinates, factor, rank, scores } = solution;
  const channels = new Set(terms.map(({ channel }) => channel));
  const [{ channel }] = terms;
  const curvature = solution.curvature.map((own, first) =>
    own.map((values, second) => (channels.has(first) && channels.has(second) ? values : 0)),
  );
  const own = curvature[channel][channel];
  const isRobust = choices.type === "robust";
  const hasRoot = channels.size === 1 && (typeof own === "number" || own.every((value) => value >= 0));
  const n = rowsUsed(design, solution);
  // Outside least squares, no one dispersion suits large and small rows alike: each has to speak for itself.
  const isModelBased = hasRoot && (solution.leastSquares ? !isRobust : choices.type === "iid");
  const noise = isModelBased
    ? { variance: solution.dispersion }
    : {
        variance: n / Math.max(1, n - rank),
        scores: scores.map((values, at) => (channels.has(at) ? values : undefined)),
      };
  return {
    terms: terms.map(({ channel: at, size, index, trend }) => ({ channel: at, size, index, trend })),
    names: terms.flatMap(({ block }) => block.effects.map(({ levelNames }) => levelNames)),
    estimates: solution.levels,
    shifts: coordinates.map(({ shift }) => shift),
    curvature,
    noise,
    influence: isRobust ? { scores: scoreColumns(solution), factor } : undefined,
    infinite,
  };
}
