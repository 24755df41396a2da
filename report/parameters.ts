// Sorts a model's parameters, other than the group levels' deviations, into the groups that the page shows.
import type { Range } from "../analysis/density-estimate.ts";
import type { Model, Predictor } from "../compiler/model/model.ts";

export interface ShownParameter extends Range {
  readonly name: string;
  /** Set for a slope whose exponential is a ratio. */
  readonly hasRatio?: boolean;
}

export interface ParameterGroup {
  readonly heading: string;
  readonly rows: readonly ShownParameter[];
}

/** Every group, in a fixed order, even where the model has nothing in it. */
export function parameterGroups({ predictors, scalars }: Model): ParameterGroup[] {
  const spreads = predictors
    .flatMap(({ blocks }) => blocks)
    .flatMap(({ effects, correlation }): ShownParameter[] => [
      ...effects.map(({ sd }) => sd),
      ...(correlation?.names ?? []).map((name) => ({ name, lower: -1, upper: 1 })),
    ]);
  return [
    { heading: "Population effects", rows: predictors.flatMap(populationEffects) },
    { heading: "Group SDs and correlations", rows: spreads },
    { heading: "Family parameters", rows: scalars },
  ];
}

export const hasGroups = ({ predictors }: Model): boolean => predictors.some(({ blocks }) => blocks.length > 0);

function populationEffects({ intercept, slopes, link }: Predictor): ShownParameter[] {
  const hasRatio = link === "log" || link === "logit";
  const coefficients = slopes.map(({ coefficient }) => ({ ...coefficient, hasRatio }));
  if (!intercept) return coefficients;
  // An intercept's bounds hold at the columns' centres, and not for the uncentred value that is reported.
  const isShifted = slopes.some(({ centre }) => centre !== 0);
  return [isShifted ? { name: intercept.name, lower: -Infinity, upper: Infinity } : intercept, ...coefficients];
}
