// Whether a user's density sums or integrates to one where the fit uses it. A score from one that does not means nothing.
import { normalisationFault } from "../../compiler/families/normalised.ts";
import type { Model } from "../../compiler/model/model.ts";
import type { RowParameters } from "../prediction/row-values.ts";
import { emptyValues } from "../replicates.ts";

const TRIALS = 6;

export function normalisationFaultAt(model: Model, parameters: RowParameters): string | undefined {
  const fitted = Array.from({ length: TRIALS }, (_, trial) => {
    const spread = (count: number): number => Math.floor(((trial + 0.5) * count) / TRIALS);
    const values = emptyValues(model);
    parameters.valuesAt(spread(model.rows.count), spread(parameters.count), values);
    return values;
  });
  return normalisationFault(model, fitted);
}
