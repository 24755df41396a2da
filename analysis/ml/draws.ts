// Draws from the sampling distribution of a fit by maximum likelihood, in the form that posterior draws have.
import { addScaled, scale, solveLowerVector, solveTransposed } from "../../core/linear-algebra.ts";
import type { Random } from "../../core/random.ts";
import { VARIATES, type Variate } from "../../core/variates.ts";
import type { Draws } from "../fit.ts";
import { Absorber } from "./absorb/absorber.ts";
import { collect } from "./absorb/terms.ts";
import { NotAbsorbed } from "./basis.ts";
import { scalarsStart } from "./design.ts";
import type { AbsorbedLevels, MlEstimated, SamplingDistribution } from "./fit.ts";
import { dots, product } from "./row-loops.ts";
import { displaced } from "./scalars.ts";

/** A draw stops this far short of a parameter's bound, as a share of the estimate's distance from it. */
const NEAREST_TO_BOUND = 1e-6;
/** The error allowed in solving for the levels' noise, as a share of that noise. */
const NOISE_SHARE = 1e-4;

/** How far one draw lies from the estimates. */
interface Deviation {
  readonly parameters: Float64Array;
  readonly levels: Float64Array;
}

function drawsFrom(distribution: SamplingDistribution, count: number, deviate: () => Deviation): Draws {
  const { names, estimates, scalars, ordered, levels } = distribution;
  const all = names.concat(...(levels?.names ?? []));
  const values = new Float64Array(all.length * count);
  const first = scalarsStart(distribution);
  for (let draw = 0; draw < count; draw++) {
    const { parameters, levels: shifts } = deviate();
    for (const [at, estimate] of estimates.entries()) {
      values[at * count + draw] =
        at < first
          ? estimate + parameters[at]
          : displaced(scalars[at - first], estimate, parameters[at], NEAREST_TO_BOUND);
    }
    // Thresholds that crossed would give negative probabilities.
    for (const positions of ordered) {
      const sorted = Float64Array.from(positions, (at) => values[at * count + draw]).sort();
      for (const [element, at] of positions.entries()) values[at * count + draw] = sorted[element];
    }
    for (let at = 0; levels && at < shifts.length; at++) {
      values[(names.length + at) * count + draw] = levels.estimates[at] + shifts[at];
    }
  }
  return { names: all, chains: 1, perChain: count, values };
}

const noDeviation = ({ estimates, levels }: SamplingDistribution): Deviation => ({
  parameters: new Float64Array(estimates.length),
  levels: new Float64Array(levels?.estimates.length ?? 0),
});

/** One draw, at the estimates. A term that was left out is 0, and an infinite effect has a finite stand-in. */
export const mlEstimates = ({ distribution }: MlEstimated): Draws =>
  drawsFrom(distribution, 1, () => noDeviation(distribution));

/** Gives what one draw of the rows' noise does to the levels, and under robust errors to the coordinates. */
function rowNoise({ terms, curvature, noise, influence }: AbsorbedLevels, random: Random) {
  const absorber = new Absorber(terms, curvature);
  const [{ channel, index }] = terms;
  const own = curvature[channel][channel];
  const root = (): Float64Array | number => (typeof own === "number" ? Math.sqrt(own) : own.map(Math.sqrt));
  const sizes = noise.scores ?? [...Array<undefined>(channel), root()];
  const normals = new Float64Array(index.length);
  const scratch = sizes.map((size) => (size === undefined ? undefined : new Float64Array(index.length)));
  const sd = Math.sqrt(noise.variance);
  return (): { levels: Float64Array; coordinates?: Float64Array } => {
    random.fillNormal(normals);
    const rows = sizes.map((size, at) => (size === undefined ? undefined : product(size, normals, scratch[at])));
    const levels = absorber.solve(collect(terms, rows), 0, NOISE_SHARE);
    if (!levels) throw new NotAbsorbed("The absorbed effects could not be drawn.");
    const whitened = influence && solveLowerVector(influence.factor, dots(normals, influence.scores));
    return {
      levels: scale(levels, sd),
      coordinates: whitened && scale(solveTransposed(influence.factor, whitened), sd),
    };
  };
}

/** Joint draws of the coefficients, the family's parameters and every absorbed level, under the fit's errors. */
export function mlDraws({ distribution, errors }: MlEstimated, count: number, random: Random): Draws {
  const { moves, root, variance, levels } = distribution;
  const noise = levels && rowNoise(levels, random);
  const gamma = VARIATES.get("gamma_rng") as Variate;
  const varianceRatio = (df: number): number => (df === Infinity ? 1 : gamma.draw(random, df / 2, df / 2));
  const drawCoordinates = (): Float64Array => {
    const coordinates = new Float64Array(moves.length);
    for (const direction of root) addScaled(coordinates, random.normal(), direction);
    return coordinates;
  };

  return drawsFrom(distribution, count, () => {
    const deviation = noDeviation(distribution);
    // Dividing by the root of this ratio turns a normal into the t of the intervals.
    const ratio = varianceRatio(errors.df);
    const residualRatio = !variance ? 1 : errors.type === "cluster" ? varianceRatio(variance.df) : ratio;
    const own = noise?.();
    if (own) addScaled(deviation.levels, residualRatio ** -0.5, own.levels);
    for (const [at, step] of scale(own?.coordinates ?? drawCoordinates(), ratio ** -0.5).entries()) {
      addScaled(deviation.parameters, step, moves[at]);
      if (levels) addScaled(deviation.levels, -step, levels.shifts[at]);
    }
    if (variance) deviation.parameters[deviation.parameters.length - 1] = -variance.slope * Math.log(residualRatio);
    return deviation;
  });
}
