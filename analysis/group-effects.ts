// Each group level's own effects: the population value plus the level's deviation, summed draw by draw.
import type { Block, Grouping, LevelEffect, Model, Predictor } from "../compiler/model/model.ts";
import type { BayesFit } from "./fit.ts";
import { type Interval, intervalOf } from "./interval.ts";
import { drawsByName, summaryOf } from "./named-draws.ts";

export interface LevelEffects {
  readonly label: string;
  /** The population value's mean. Without a population term the effects are the deviations alone. */
  readonly population?: number;
  /** In the order of the grouping's levels. */
  readonly levels: readonly Interval[];
  /** Set when the sums are so much less certain than the deviations that they hide how the levels differ. */
  readonly deviations?: readonly Interval[];
}

/** All that varies by one grouping in one predictor, with the data behind each level. */
export interface GroupEffects {
  readonly predictor: Predictor;
  readonly grouping: Grouping;
  readonly effects: readonly LevelEffects[];
  readonly rowCounts: Int32Array;
  readonly responseTotals: Float64Array;
}

const SWAMPED_WIDTH_RATIO = 1.5;

export function groupEffects(fit: BayesFit): GroupEffects[] {
  return fit.model.predictors.flatMap((predictor) => {
    // A spline's weights mean nothing one by one.
    const blocks: readonly Block[] = predictor.blocks.filter(({ isCurve }) => !isCurve);
    const groupings = new Map(blocks.map(({ grouping }) => [grouping.name, grouping]));
    return [...groupings.values()].map((grouping) => ({
      predictor,
      grouping,
      effects: blocks
        .filter((block) => block.grouping.name === grouping.name)
        .flatMap((block) => block.effects.map((effect) => levelEffects(fit, predictor, effect))),
      ...tallyLevels(fit.model, grouping),
    }));
  });
}

function levelEffects(fit: BayesFit, predictor: Predictor, { label, levelNames }: LevelEffect): LevelEffects {
  const slope = predictor.slopes.find((candidate) => candidate.label === label);
  const parameter = slope?.coefficient ?? (label === "Intercept" ? predictor.intercept : undefined);
  const deviations = levelNames
    .map((name) => summaryOf(fit, name))
    .map(({ estimate, lower, upper }) => ({ mean: estimate, lower, upper }));
  if (!parameter) return { label, levels: deviations };

  // The two are correlated, usually negatively, so adding their intervals would overstate the uncertainty.
  const drawsOf = drawsByName(fit.draws);
  const population = drawsOf(parameter.name);
  const sums = new Float64Array(population.length);
  const levels = levelNames.map((name) => intervalOf(addInto(sums, population, drawsOf(name))));
  const isSwamped = totalWidth(levels) > SWAMPED_WIDTH_RATIO * totalWidth(deviations);
  return { label, population: summaryOf(fit, parameter.name).estimate, levels, ...(isSwamped && { deviations }) };
}

const totalWidth = (intervals: readonly Interval[]): number =>
  intervals.reduce((sum, { lower, upper }) => sum + upper - lower, 0);

function addInto(sums: Float64Array, first: Float64Array, second: Float64Array): Float64Array {
  for (let draw = 0; draw < sums.length; draw++) sums[draw] = first[draw] + second[draw];
  return sums;
}

function tallyLevels(model: Model, { levels, index }: Grouping): Pick<GroupEffects, "rowCounts" | "responseTotals"> {
  const rowCounts = new Int32Array(levels.length);
  const responseTotals = new Float64Array(levels.length);
  for (let row = 0; row < index.length; row++) {
    rowCounts[index[row]]++;
    responseTotals[index[row]] += model.response.values[row];
  }
  return { rowCounts, responseTotals };
}
