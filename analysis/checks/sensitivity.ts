// Power-scaling sensitivity (Kallioinen, Paananen, Bürkner and Vehtari 2023): how fast a posterior moves as the
// priors, or the likelihood, are raised to a power α. The paper differences reweighted draws at α near 1. This takes
// the limit, in which a distribution function changes by its covariance with the log density, so it needs no weights.
import type { Model } from "../../compiler/model/model.ts";
import { dot } from "../../core/linear-algebra.ts";
import type { Draws } from "../fit.ts";
import { meanOf, varianceOf } from "../moments.ts";
import { drawsByName } from "../named-draws.ts";
import { Sorter } from "../sorter.ts";
import type { Sensitivity } from "./checks.ts";
import { logPriorOf } from "./log-prior.ts";

/** The paper's threshold. */
export const NOTABLE_SENSITIVITY = 0.05;

function centred(values: Float64Array): Float64Array {
  const mean = meanOf(values, 0, values.length);
  return values.map((value) => value - mean);
}

/** The cumulative Jensen–Shannon distance per unit of log₂ α: the larger for the parameter and for its negative. */
export function distanceRate({ sorted, order }: Sorter, centredLogDensity: Float64Array): number {
  const count = centredLogDensity.length;
  let [change, fromBelow, fromAbove, areaBelow, areaAbove] = [0, 0, 0, 0, 0];
  for (let rank = 1; rank < count; rank++) {
    change += centredLogDensity[order[rank - 1]] / count;
    const width = sorted[rank] - sorted[rank - 1];
    const share = rank / count;
    fromBelow += (width * change * change) / share;
    fromAbove += (width * change * change) / (1 - share);
    areaBelow += width * share;
    areaAbove += width * (1 - share);
  }
  return Math.sqrt((Math.LN2 / 8) * Math.max(fromBelow / areaBelow, fromAbove / areaAbove));
}

/** Coefficients and their totals, spreads, correlations and the family's parameters: all but the levels and a smooth's weights. */
function namesOf({ predictors, scalars }: Model): string[] {
  const ofPredictors = predictors.flatMap(({ intercept, slopes, totals, blocks, bases }) => [
    ...[intercept ?? [], slopes.map(({ coefficient }) => coefficient), totals].flat().map(({ name }) => name),
    ...blocks.flatMap((block) => (block.isFixed ? [] : block.effects.map(({ sd }) => sd.name))),
    ...blocks.flatMap(({ correlation, process }) => correlation?.names ?? process?.correlation?.name ?? []),
    ...bases.flatMap(({ hyperparameters }) => hyperparameters.map(({ parameter }) => parameter.name)),
  ]);
  return [...new Set([...ofPredictors, ...scalars.map(({ name }) => name)])];
}

/** `logLikelihood` is that of all rows, at each draw. Constants are left out. */
export function sensitivityOf(model: Model, draws: Draws, logLikelihood: Float64Array): Sensitivity[] {
  const drawsOf = drawsByName(draws);
  const [ofPrior, ofLikelihood] = [logPriorOf(model, draws), logLikelihood].map(centred);
  const count = ofPrior.length;
  const sorter = new Sorter(count);
  return namesOf(model).flatMap((name): Sensitivity[] => {
    const values = drawsOf(name);
    const sd = Math.sqrt(varianceOf(values));
    if (!(sd > 0 && sorter.sort(values, count))) return [];
    const [prior, likelihood] = [distanceRate(sorter, ofPrior), distanceRate(sorter, ofLikelihood)];
    const shift = (Math.LN2 * dot(values, ofPrior)) / (count * sd);
    const cause = likelihood >= NOTABLE_SENSITIVITY ? "conflict" : "weak likelihood";
    return [{ name, prior, likelihood, shift, diagnosis: prior >= NOTABLE_SENSITIVITY ? cause : undefined }];
  });
}
