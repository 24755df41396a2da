// Puts a model's leave-one-out terms on a scale that it shares with others: that of the outcome, and of unit bins for counts.
import { distributionOf } from "../../compiler/families/distribution.ts";
import type { Model } from "../../compiler/model/model.ts";
import type { BayesFit } from "../fit.ts";
import { rowParameters } from "../prediction/row-parameters.ts";
import { emptyValues } from "../replicates.ts";
import { logBinMass } from "./bin-mass.ts";
import type { Transformation } from "./response-scale.ts";

const BIN_DRAWS = 100;
const BIN_DRAWS_WHEN_COSTLY = 10;

/** 1 for each row whose likelihood is a probability, and 0 where it is a density. That depends on the data alone. */
export function atomsOf(model: Model): Uint8Array {
  const { isAtom } = distributionOf(model);
  const values = emptyValues(model);
  const data = [...model.data.values()];
  return new Uint8Array(model.rows.count).map((_, row) => {
    for (let at = 0; at < data.length; at++) values[values.length - data.length + at] = data[at].values[row];
    return Number(isAtom(model.response.values[row], values));
  });
}

/** A density of the response becomes one of the outcome. A probability stays as it is. */
export function withJacobian(model: Model, pointwise: Float64Array, { slopeAt }: Transformation): Float64Array {
  const atoms = atomsOf(model);
  return pointwise.map((term, row) =>
    atoms[row] ? term : term + (model.weights?.values[row] ?? 1) * Math.log(Math.abs(slopeAt(row))),
  );
}

/**
 * Scores each count y by the probability of y − ½ to y + ½. A draw's leave-one-out weight is the reciprocal of its
 * density, so the term changes by the posterior mean of probability / density. That ratio varies little, and needs few draws.
 */
export function onUnitBins(fit: BayesFit, pointwise: Float64Array, scale: Transformation): Float64Array {
  const { model } = fit;
  const distribution = distributionOf(model);
  const draws = distribution.isCostly ? BIN_DRAWS_WHEN_COSTLY : BIN_DRAWS;
  const parameters = rowParameters(fit, model, { draws, seed: 0 });
  const values = emptyValues(model);
  const atoms = atomsOf(model);
  return pointwise.map((term, row) => {
    if (distribution.hidesValues && atoms[row]) return term;
    const [lower, upper] = binOf(scale, row);
    const weight = model.weights?.values[row] ?? 1;
    let logSum = -Infinity;
    for (let draw = 0; draw < parameters.count; draw++) {
      parameters.valuesAt(row, draw, values);
      const logMass = logBinMass(distribution, lower, upper, values);
      const logRatio = weight * (logMass - distribution.logDensity(model.response.values[row], values));
      logSum = Math.max(logSum, logRatio) + Math.log1p(Math.exp(-Math.abs(logSum - logRatio)));
    }
    return term + logSum - Math.log(parameters.count);
  });
}

/** On the scale of the response. An edge that has no value there, as the root of −½, leaves the bin open. */
function binOf({ outcomes, responseAt, slopeAt }: Transformation, row: number): [lower: number, upper: number] {
  const half = slopeAt(row) < 0 ? -0.5 : 0.5;
  const [lower, upper] = [responseAt(outcomes[row] - half, row), responseAt(outcomes[row] + half, row)];
  return [Number.isNaN(lower) ? -Infinity : lower, Number.isNaN(upper) ? Infinity : upper];
}
