// Simulates responses from a fit, or from its priors, for the predictive checks.
import { distributionOf } from "../compiler/families/distribution.ts";
import type { Model } from "../compiler/model/model.ts";
import type { Random } from "../core/random.ts";
import type { Replicates } from "./fit.ts";
import type { RowParameters } from "./prediction/row-values.ts";

export const REPLICATE_COUNT = 200;

/** Room for the `values` of a model's distribution. */
export const emptyValues = ({ family, data }: Model): Float64Array =>
  new Float64Array(family.parameters.length + data.size);

/** The replicates are spread evenly over the draws. With one draw, as under `ml`, they all share it. */
export function simulateReplicates(
  model: Model,
  parameters: RowParameters,
  rows: Int32Array,
  random: Random,
): Replicates {
  const { draw } = distributionOf(model);
  const values = emptyValues(model);
  const simulated = Array.from({ length: REPLICATE_COUNT }, () => new Float64Array(rows.length));
  const drawAt = Int32Array.from(simulated, (_, replicate) => (replicate * parameters.count) / REPLICATE_COUNT);
  for (let at = 0; at < rows.length; at++) {
    for (let replicate = 0; replicate < REPLICATE_COUNT; replicate++) {
      parameters.valuesAt(rows[at], drawAt[replicate], values);
      const response = draw(random, values);
      // Only a parameter that overflowed leaves no value.
      simulated[replicate][at] = Number.isNaN(response) ? Infinity : response;
    }
  }
  return { rows, simulated };
}
