// One linear predictor: its intercept, slopes and offset with their names and priors, and its blocks.

import { refuse } from "../../core/problem.ts";
import { once } from "../../data/columns.ts";
import { thresholdsOf } from "../families/sized.ts";
import { buildGps } from "../gp/term.ts";
import { buildBlocks } from "./blocks.ts";
import { noteClashes } from "./clashes.ts";
import type { Context } from "./context.ts";
import { effectCurves } from "./curves.ts";
import { interceptPrior, parameterScale, responseScale, scalarPrior, slopePrior } from "./default-priors.ts";
import { designColumns, isLevel, type Limit } from "./design.ts";
import type { PredictorPlan } from "./family-call.ts";
import { boundedScale, LEVEL_OF_THRESHOLDS } from "./family-scalars.ts";
import { buildFixedBlock } from "./fixed-blocks.ts";
import { type Frame, numbersOf } from "./frame.ts";
import { groupingOf } from "./groupings.ts";
import { checkIdentified, type MeasuredSlope } from "./identification.ts";
import { MOST_COLUMNS } from "./limits.ts";
import type { DesignColumn, Predictor, Slope } from "./model.ts";
import { buildPeriods } from "./periods.ts";
import { REAL_LINE } from "./priors.ts";
import { checkFixedLevels, noteSeparation } from "./separation.ts";
import { buildPooledSmooth, buildSmooth } from "./smooths.ts";
import { spreadOf } from "./spread.ts";
import { termLabel } from "./terms.ts";
import { totalsOf } from "./totals.ts";
import type { Variable } from "./variable.ts";

const POPULATION: Limit = {
  columns: MOST_COLUMNS,
  of: "one predictor",
  fix: "Write a factor with many levels as (1 | g) or fe(g).",
};

/** Maximum likelihood has no priors to pool by. Beside gp(), pooled effects are integrated out with the process. */
export function refusePooling({ blocks, smooths, periods: [periods], gps }: PredictorPlan): void {
  const [smooth] = [...smooths, ...blocks.flatMap((block) => block.smooths)];
  if (smooth) {
    refuse(
      smooth.span,
      "s() is smoothed by a prior, which method: ml does not have.",
      "Use method: hmc, which is the default. Under ml, write a curve with poly(), bins() or hinge().",
    );
  }
  const block = periods ? { ...periods, group: [periods.time] } : gps.length === 0 && blocks[0];
  if (!block) return;
  const group = termLabel(block.group);
  refuse(
    block.span,
    `This term pools effects across ${group}, which method: ml cannot do.`,
    `Use method: hmc, which is the default. For unpooled effects under ml, write fe(${group}).`,
  );
}

/** What the choice between an exact gp() and a basis needs to know of the whole model. */
export interface Surroundings {
  readonly isSolePredictor: boolean;
  readonly hasWeights: boolean;
}

export function buildPredictor(plan: PredictorPlan, surroundings: Surroundings, context: Context): Predictor {
  const { parameter, link, bounds } = plan;
  const { family, method, frame, encodings, observed, priors } = context;
  const position = family.parameters.findIndex(({ name }) => name.value === parameter);
  const owner = position === 0 ? undefined : parameter;
  const prefix = owner ? `${owner}_` : "";
  const slot = (label: string, priorClass: string) => ({
    name: `b_${prefix}${label}`,
    classes: [`${prefix}${priorClass}`],
    range: REAL_LINE,
    span: plan.population.span,
  });

  const offset = sumOfOffsets(plan.offsets, frame);
  const declared = family.parameters[position];
  const scale = encodings.learn(`scale of ${parameter}`, () =>
    position === 0 && declared.prior === undefined
      ? responseScale(link, observed, offset?.values)
      : bounds
        ? boundedScale(plan, scalarPrior(declared, observed))
        : parameterScale(link, scalarPrior(declared, observed), offset?.values),
  );
  const { hasIntercept } = plan.population;
  // Without an intercept, the other effects have to carry the predictor's level as well.
  const unit = hasIntercept ? scale.unit : Math.hypot(scale.unit, scale.location);

  const isAbsorbed = method === "ml" && plan.fixed.length > 0;
  const thresholds = position === 0 ? thresholdsOf(family)?.elements : undefined;
  const intercept =
    hasIntercept && !isAbsorbed && !thresholds
      ? priors.parameter(slot("Intercept", "Intercept"), () => interceptPrior(scale))
      : undefined;
  // A prior under the intercept's own name is about the value reported under that name, which is uncentred.
  const levels = intercept ? [intercept.name] : method === "hmc" ? thresholds : undefined;
  const isCentred = levels?.every((name) => !priors.has(name));
  // Any fe() spans a constant, so a factor needs no column for its reference level.
  const population = { ...plan.population, hasIntercept: hasIntercept || plan.fixed.length > 0 };
  const slopes = designColumns(population, context, POPULATION).map((column): Slope => {
    const spread = once(() => spreadOf(column.values));
    const coefficient = priors.parameter(slot(column.label, "b"), () => slopePrior(unit, spread()));
    const centre = isCentred ? encodings.learn(`centre of ${coefficient.name}`, () => spread().mean) : 0;
    return { ...column, coefficient, centre };
  });
  const place = { owner, unit };
  const blocks = [
    ...buildBlocks(plan.blocks, owner, unit, context),
    ...plan.blocks.flatMap(({ group, smooths }) =>
      smooths.map((smooth) => buildPooledSmooth(smooth, groupingOf(group, context), place, context)),
    ),
    ...plan.periods.map((terms) => buildPeriods(terms, place, context)),
    ...plan.fixed.map((terms) => buildFixedBlock(terms, owner, unit, context)),
  ];
  const splines = plan.smooths.flatMap((smooth) => buildSmooth(smooth, place, context));
  const hasSplines = splines.length > 0 || blocks.some(({ isCurve }) => isCurve);
  const { gps, bases } = buildGps(plan.gps, { ...place, ...surroundings, link, blocks, hasSplines }, context);
  const terms = { slopes, blocks, bases: [...splines, ...bases] };
  const totals = plan.bundles.flatMap((bundle) => totalsOf(bundle, slopes, prefix, context));
  const curves = encodings.isReplay ? [] : effectCurves(terms, plan.bundles, context);

  const predictor = {
    parameter,
    link,
    ...(bounds && { bounds }),
    scale,
    intercept,
    offset,
    ...terms,
    gps,
    totals,
    curves,
  };
  // Under ml, the fitter finds collinearity and separation as it absorbs the effects.
  if (method === "hmc" && !encodings.isReplay) checkEffects(predictor, plan, position === 0, context);
  return predictor;
}

/** Says what the data cannot decide: in a note where the priors do, and in an error where they cannot. */
function checkEffects(predictor: Predictor, { population }: PredictorPlan, isFirst: boolean, context: Context): void {
  const { intercept, blocks } = predictor;
  const { family, observed, notes } = context;
  const { span, hasIntercept } = population;
  const slopes = predictor.slopes.map((slope): MeasuredSlope => ({ ...slope, spread: spreadOf(slope.values) }));
  checkIdentified(slopes, intercept ?? (hasIntercept ? LEVEL_OF_THRESHOLDS : undefined), span, notes);
  noteClashes({ slopes, intercept, blocks, span }, context);
  if (isFirst) noteSeparation(slopes, hasIntercept, observed.response, family.support, notes);
  for (const block of blocks) {
    if (block.isFixed) {
      notes.push(...checkFixedLevels(block, observed.response, isFirst ? family.support : "real", span));
      continue;
    }
    const [{ name }, [first]] = [block.grouping, block.effects];
    if (first.term || !slopes.some(({ term }) => term?.label === name && isLevel(term.parts[0]))) continue;
    notes.push(
      `${name} is both a factor and a group, so only the priors share its effects between the two, and ${first.sd.name} says little. Keep one of them.`,
    );
  }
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
