// A run's folds as one figure for each score, with its spread.
import { meanOf, varianceOf } from "../moments.ts";
import { METRICS, type Metric, pooled, type Tally } from "./tally.ts";
import { FORECASTERS, type Forecaster, type Validation, type ValidationRun } from "./validation.ts";

export interface Figure {
  /** The mean over repeated splits. Where each row is held out once, the score of all held-out rows together. */
  readonly value: number;
  /** Over the folds in which the score is defined. */
  readonly mean: number;
  readonly sd: number;
}

export type Scores = Readonly<Record<Metric, Figure>>;

export const talliesOf = ({ folds }: ValidationRun, forecaster: Forecaster): Tally[] =>
  folds.flatMap(({ tallies }) => tallies[forecaster] ?? []);

export const scoredRows = (run: ValidationRun): number => pooled(talliesOf(run, "model")).count;

function scoresOf(run: ValidationRun, forecaster: Forecaster): Scores {
  const tallies = talliesOf(run, forecaster);
  const total = pooled(tallies);
  const figureOf = (metric: (tally: Tally) => number): Figure => {
    const values = Float64Array.from(tallies, metric).filter((value) => !Number.isNaN(value));
    const mean = values.find((value) => !Number.isFinite(value)) ?? meanOf(values, 0, values.length);
    return { value: run.scheme === "splits" ? mean : metric(total), mean, sd: Math.sqrt(varianceOf(values)) };
  };
  const figures = Object.entries(METRICS).map(([name, metric]) => [name, figureOf(metric)]);
  const scores = Object.fromEntries(figures) as Scores;
  // A constant has no correlation. Pooled, the folds' different constants would fake one.
  return forecaster === "naive" ? { ...scores, r2: { value: NaN, mean: NaN, sd: NaN } } : scores;
}

/** The forecasters that were scored on all the rows that the model was. */
export function scoresByForecaster(run: ValidationRun): [Forecaster, Scores][] {
  const scored = talliesOf(run, "model").length;
  return FORECASTERS.filter((forecaster) => scored > 0 && talliesOf(run, forecaster).length === scored).map(
    (forecaster) => [forecaster, scoresOf(run, forecaster)],
  );
}

export const hasFailedRefit = ({ runs, subsetFits }: Validation): boolean =>
  subsetFits.some(({ failure }) => failure !== undefined) ||
  runs.some(({ folds }) => folds.some(({ status }) => status === "failed"));
