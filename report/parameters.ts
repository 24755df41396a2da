// Sorts a model's parameters, other than the group levels' deviations, into the groups that the page shows.
import type { Range } from "../analysis/density-estimate.ts";
import { isOrthonormal } from "../compiler/model/design.ts";
import type { Model, PooledBlock, Predictor } from "../compiler/model/model.ts";
import { processParameters } from "../compiler/model/parameters.ts";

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
    .flatMap(({ blocks }) => blocks.filter((block): block is PooledBlock => !block.isFixed))
    .filter(({ isCurve }) => !isCurve)
    .flatMap(({ effects, correlation, process }): ShownParameter[] => [
      ...effects.map(({ sd }) => sd),
      ...(process?.correlation ? [process.correlation] : []),
      ...(correlation?.names ?? []).map((name) => ({ name, lower: -1, upper: 1 })),
    ]);
  const smooths = predictors.flatMap(({ bases, blocks }) => [
    ...bases.flatMap(({ gp, hyperparameters }) => (gp ? [] : hyperparameters[0].parameter)),
    ...blocks.flatMap((block) => (block.isCurve ? block.effects[0].sd : [])),
  ]);
  return [
    { heading: "Population effects", rows: predictors.flatMap(populationEffects) },
    { heading: "Size of the curves' bends", rows: smooths },
    { heading: "Gaussian process", rows: predictors.flatMap(processParameters) },
    { heading: "Group SDs and correlations", rows: spreads },
    { heading: "Family parameters", rows: scalars },
  ];
}

/** Whether any effect differs by level, pooled or not. */
export const hasGroups = ({ predictors }: Model): boolean => predictors.some(({ blocks }) => blocks.length > 0);

export const hasPooling = ({ predictors }: Model): boolean =>
  predictors.some(({ blocks }) => blocks.some(({ isFixed }) => !isFixed));

function populationEffects({ intercept, slopes, totals, link }: Predictor): ShownParameter[] {
  const hasRatio = link === "log" || link === "logit";
  const coefficients = [
    ...slopes.map((slope) => ({ ...slope.coefficient, hasRatio: hasRatio && !isOrthonormal(slope) })),
    ...totals.map(({ name }) => ({ name, lower: -Infinity, upper: Infinity, hasRatio })),
  ];
  if (!intercept) return coefficients;
  // An intercept's bounds hold at the columns' centres, and not for the uncentred value that is reported.
  const isShifted = slopes.some(({ centre }) => centre !== 0);
  return [isShifted ? { name: intercept.name, lower: -Infinity, upper: Infinity } : intercept, ...coefficients];
}
