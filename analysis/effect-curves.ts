// A predictor's effect curves on the scale of the response, at a row whose other terms are at their averages.
import { distributionOf } from "../compiler/families/distribution.ts";
import { inverseLink } from "../compiler/families/links.ts";
import type { DesignColumn, EffectCurve, Model, Predictor } from "../compiler/model/model.ts";
import { addScaled } from "../core/linear-algebra.ts";
import { numbers } from "../core/numbers.ts";
import { allRows } from "../data/columns.ts";
import { drawSourceOf, type Parametric } from "./prediction/row-parameters.ts";
import { quantile } from "./quantile.ts";

/** Keyed as in results.json. */
export interface ResponseCurve extends Pick<EffectCurve, "input" | "terms" | "rise"> {
  /** The family's parameter whose predictor has the terms. */
  readonly parameter: string;
  /** The expected response, or that parameter. For distributed lags, the values are changes in it. */
  readonly of: "mean" | "parameter";
  readonly level?: string;
  readonly points: readonly number[];
  /** For period effects, what each point is called. */
  readonly labels?: readonly string[];
  /** The median and the 95% interval at each point. */
  readonly median: readonly number[];
  readonly lower: readonly number[];
  readonly upper: readonly number[];
}

interface Sample {
  readonly count: number;
  readonly drawsOf: (name: string) => Float64Array;
  /** Marks the rows whose level has an infinite effect, which no average can include. */
  readonly isSeparated: Uint8Array;
}

const [USUAL_DRAWS, DRAWS_OF_COSTLY_MEAN] = [2000, 200];

/** The predictor's mean over the rows, at each draw. */
function averageOf(predictor: Predictor, rows: Int32Array, { count, drawsOf, isSeparated }: Sample): Float64Array {
  const { intercept, slopes, offset, bases, blocks } = predictor;
  const meanOf = ({ values }: DesignColumn): number => rows.reduce((sum, row) => sum + values[row], 0) / rows.length;
  const sums = new Float64Array(count).fill(offset ? meanOf(offset) : 0);
  if (intercept) addScaled(sums, 1, drawsOf(intercept.name));
  for (const slope of slopes) addScaled(sums, meanOf(slope), drawsOf(slope.coefficient.name));
  for (const column of bases.flatMap(({ columns }) => columns)) addScaled(sums, meanOf(column), drawsOf(column.name));
  const finite = rows.some((row) => !isSeparated[row]) ? rows.filter((row) => !isSeparated[row]) : rows;
  for (const { grouping, effects } of blocks) {
    for (const { values, levelNames } of effects) {
      const shares = new Float64Array(levelNames.length);
      for (const row of finite) shares[grouping.index[row]] += values[row] / finite.length;
      for (const [level, share] of shares.entries())
        if (share !== 0) addScaled(sums, share, drawsOf(levelNames[level]));
    }
  }
  return sums;
}

type Outcome = (draw: number, move: number) => number;

/** What is shown once `moved` has left its average, with the other parameters at theirs and the data at their medians. */
function outcomes(
  model: Model,
  moved: Predictor,
  rows: Int32Array,
  sample: Sample,
): Record<ResponseCurve["of"], Outcome> {
  const average = averageOf(moved, rows, sample);
  const parameter: Outcome = (draw, move) => inverseLink(numbers, moved, average[draw] + move);
  const others = model.family.parameters.map(({ name: { value: name } }) => {
    const predictor = model.predictors.find((one) => one.parameter === name);
    if (name === moved.parameter) return undefined;
    if (!predictor) return sample.drawsOf(name);
    return averageOf(predictor, rows, sample).map((eta) => inverseLink(numbers, predictor, eta));
  });
  const data = [...model.data.values()].map(
    ({ values }) => Float64Array.from(rows, (row) => values[row]).sort()[rows.length >> 1],
  );
  const values = Float64Array.from([...others.map(() => 0), ...data]);
  const distribution = distributionOf(model);
  const mean: Outcome = (draw, move) => {
    for (let at = 0; at < others.length; at++) values[at] = others[at]?.[draw] ?? parameter(draw, move);
    return distribution.mean(values);
  };
  return { mean, parameter };
}

function band({ points, contrasts, rise, periods }: EffectCurve, outcome: Outcome, { count, drawsOf }: Sample) {
  const [draws, values] = [contrasts.map(({ name }) => drawsOf(name)), new Float64Array(count)];
  const before = values.map((_, draw) => (rise === undefined ? 0 : outcome(draw, 0)));
  const ends = Array.from(points, (_, at) => {
    if (periods) values.set(drawsOf(periods.names[at]));
    else values.fill(0);
    for (const [which, contrast] of contrasts.entries()) addScaled(values, contrast.values[at], draws[which]);
    for (let draw = 0; draw < count; draw++) values[draw] = outcome(draw, values[draw]) - before[draw];
    values.sort();
    return [0.5, 0.025, 0.975].map((share) => quantile(values, share, count));
  });
  const [middle, lower, upper] = [0, 1, 2].map((which) => ends.map((end) => end[which]));
  return { points: [...points], median: middle, lower, upper };
}

/** A period's own effect takes the place of the periods' average. */
const withoutPeriodsOf = ({ periods }: EffectCurve, predictor: Predictor): Predictor => ({
  ...predictor,
  blocks: predictor.blocks.filter(({ effects }) => effects[0].levelNames[0] !== periods?.names[0]),
});

export function responseCurves(fit: Parametric, model: Model, seed: number): ResponseCurve[] {
  const source = drawSourceOf(fit, {
    draws: distributionOf(model).isCostly ? DRAWS_OF_COSTLY_MEAN : USUAL_DRAWS,
    seed,
  });
  const isSeparated = new Uint8Array(model.rows.count);
  for (const row of fit.kind === "ml" ? fit.separated.rows : []) isSeparated[row] = 1;
  const sample = { count: source.count, drawsOf: source.lookUp(model), isSeparated };
  return model.predictors.flatMap((predictor, position) =>
    predictor.curves.map((curve): ResponseCurve => {
      const { input, terms, rise, level, periods } = curve;
      const shown = outcomes(
        model,
        withoutPeriodsOf(curve, predictor),
        level?.rows ?? allRows(model.rows.count),
        sample,
      );
      const ofMean = position === 0 ? band(curve, shown.mean, sample) : undefined;
      // A heavy tail can leave the response without a mean.
      const hasMean = ofMean !== undefined && [...ofMean.lower, ...ofMean.upper].every(Number.isFinite);
      const facts = {
        input,
        terms,
        rise,
        level: level?.label,
        labels: periods?.labels,
        parameter: predictor.parameter,
      };
      return hasMean
        ? { ...facts, of: "mean", ...ofMean }
        : { ...facts, of: "parameter", ...band(curve, shown.parameter, sample) };
    }),
  );
}
