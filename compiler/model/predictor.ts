// One linear predictor: its intercept, slopes and offset with their names and priors, and its blocks.
import { buildBlocks } from "./blocks.ts";
import type { Context } from "./context.ts";
import { interceptPrior, parameterScale, responseScale, scalarPrior, slopePrior } from "./default-priors.ts";
import { designColumns, isLevel, type Limit } from "./design.ts";
import type { PredictorPlan } from "./family-call.ts";
import { type Frame, numbersOf } from "./frame.ts";
import { checkIdentified, type MeasuredSlope } from "./identification.ts";
import { MOST_COLUMNS } from "./limits.ts";
import type { DesignColumn, Predictor } from "./model.ts";
import { noteSeparation } from "./separation.ts";
import { spreadOf } from "./spread.ts";
import type { Variable } from "./variable.ts";

const POPULATION: Limit = {
  columns: MOST_COLUMNS,
  of: "one predictor",
  fix: "Write a factor with many levels as (1 | g).",
};
const REAL_LINE = { lower: -Infinity, upper: Infinity };

export function buildPredictor(plan: PredictorPlan, context: Context): Predictor {
  const { parameter, link, population } = plan;
  const { family, frame, observed, priors, notes } = context;
  const position = family.parameters.findIndex(({ name }) => name.value === parameter);
  const owner = position === 0 ? undefined : parameter;
  const prefix = owner ? `${owner}_` : "";
  const slot = (label: string, priorClass: string) => ({
    name: `b_${prefix}${label}`,
    classes: [`${prefix}${priorClass}`],
    range: REAL_LINE,
    span: population.span,
  });

  const offset = sumOfOffsets(plan.offsets, frame);
  const declared = family.parameters[position];
  const scale =
    position === 0 && declared.prior === undefined
      ? responseScale(link, observed, offset?.values)
      : parameterScale(link, scalarPrior(declared, observed), offset?.values);
  // Without an intercept, the other effects have to carry the predictor's level as well.
  const unit = population.hasIntercept ? scale.unit : Math.hypot(scale.unit, scale.location);

  const intercept = population.hasIntercept
    ? priors.parameter(slot("Intercept", "Intercept"), () => interceptPrior(scale))
    : undefined;
  // A prior under the intercept's own name is about the value reported under that name, which is uncentred.
  const isCentred = intercept !== undefined && !priors.has(intercept.name);
  const slopes = designColumns(population, frame, POPULATION).map((column): MeasuredSlope => {
    const spread = spreadOf(column.values);
    const coefficient = priors.parameter(slot(column.label, "b"), () => slopePrior(unit, spread));
    return { ...column, spread, coefficient, centre: isCentred ? spread.mean : 0 };
  });
  checkIdentified(slopes, intercept, population.span, notes);
  if (position === 0) noteSeparation(slopes, population.hasIntercept, observed.response, family.support, notes);

  const blocks = buildBlocks(plan.blocks, owner, unit, context);
  for (const {
    grouping: { name },
    effects: [first],
  } of blocks) {
    if (first.term || !slopes.some(({ term }) => term?.label === name && isLevel(term.parts[0]))) continue;
    notes.push(
      `${name} is both a factor and a group, so only the priors share its effects between the two, and ${first.sd.name} says little. Keep one of them.`,
    );
  }

  return { parameter, link, scale, intercept, slopes, offset, blocks };
}

function sumOfOffsets(offsets: readonly Variable[], frame: Frame): DesignColumn | undefined {
  if (offsets.length === 0) return undefined;
  return {
    label: offsets.map(({ label }) => label).join(" + "),
    values: offsets
      .map(({ expression }) => numbersOf(frame, expression, "The offset"))
      .reduce((sum, values) => sum.map((value, row) => value + values[row])),
  };
}
