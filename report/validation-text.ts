// A validation as rows and sentences, for the page and the terminal alike.
import { groups } from "d3-array";
import { type Figure, type Scores, scoredRows, scoresByForecaster } from "../analysis/validation/summary.ts";
import { METRICS, type Metric } from "../analysis/validation/tally.ts";
import type { Forecaster, ValidationRun } from "../analysis/validation/validation.ts";
import { counted, formatCount, formatEstimate, formatSignificant, formatToPlace, listed, NO_VALUE } from "./format.ts";

export interface ScoreRow {
  readonly name: string;
  readonly forecaster: Forecaster;
  readonly run: ValidationRun;
  readonly scores: Scores;
}

/** The runs of one scheme whose scores are on one scale. */
export interface ScoreTable {
  readonly runs: readonly ValidationRun[];
  readonly subsets: readonly { readonly name: string; readonly size: number; readonly rows: readonly ScoreRow[] }[];
}

/** A 95% interval that holds less than this is marked. */
export const LOW_COVERAGE = 0.9;

export const FORECASTER_NAMES: Record<Exclude<Forecaster, "model">, string> = {
  naive: "naive (training mean)",
  unit: "naive by unit",
  linear: "linear",
};

/** The models, and then each baseline once, unless it differs between them. */
function rowsOf(runs: readonly ValidationRun[]): ScoreRow[] {
  const all = runs.flatMap((run) =>
    scoresByForecaster(run).map(([forecaster, scores]) => ({ name: run.model, forecaster, run, scores })),
  );
  const baselines = Object.entries(FORECASTER_NAMES).flatMap(([forecaster, name]) => {
    const own = all.filter((row) => row.forecaster === forecaster);
    // A lag costs a model a few training rows, which is no reason to list its naive forecast again.
    const kindOf = ({ run, scores }: ScoreRow): string =>
      forecaster === "linear"
        ? scores.rmse.value.toPrecision(8)
        : run.folds.map(({ tallies }) => tallies.model?.count).join();
    return groups(own, kindOf).map(([, alike]) => {
      const isShared = alike.length === all.filter((row) => row.forecaster === "model").length;
      return { ...alike[0], name: isShared ? name : `${name}, for ${listed(alike.map(({ run }) => run.model))}` };
    });
  });
  return [...all.filter(({ forecaster }) => forecaster === "model"), ...baselines];
}

/** `runs` belong to one scheme. */
export const scoreTables = (runs: readonly ValidationRun[]): ScoreTable[] =>
  groups(runs, ({ response, isDiscrete }) => `${isDiscrete} ${response}`)
    .map(([, alike]) => ({
      runs: alike,
      subsets: groups(alike, ({ subset }) => subset)
        .map(([name, own]) => ({ name, size: own[0].rows, rows: rowsOf(own) }))
        .filter(({ rows }) => rows.length > 0),
    }))
    .filter(({ subsets }) => subsets.length > 0);

/** The runs of each scheme, under its title for the subset of every row. */
export const byScheme = (runs: readonly ValidationRun[]): [title: string, runs: ValidationRun[]][] =>
  groups(runs, ({ scheme }) => scheme).map(([, own]) => [(own.find(({ isWhole }) => isWhole) ?? own[0]).title, own]);

/** With `hasSpread`, the second text is the SD over the splits. */
export function formatScore(metric: Metric, { value, sd }: Figure, hasSpread: boolean): [string, string?] {
  if (Number.isNaN(value)) return [NO_VALUE];
  const spread = hasSpread && sd > 0 && Number.isFinite(sd) ? sd : undefined;
  if (metric.includes("coverage")) {
    const percent = (share: number): string => formatToPlace(100 * share, -1);
    return [`${percent(value)}%`, spread === undefined ? undefined : `± ${percent(spread)}`];
  }
  if (spread !== undefined) return [formatEstimate(value, spread), `± ${formatSignificant(spread, 2)}`];
  return [["log_score", "r2", "explained"].includes(metric) ? formatToPlace(value, -3) : formatSignificant(value, 3)];
}

/** In how many folds the model's CRPS is below the naive forecast's, as in "9 of 10". */
export function foldsWon({ folds }: ValidationRun): string {
  const pairs = folds.flatMap(({ tallies: { model, naive } }) =>
    model && naive ? [METRICS.crps(model) < METRICS.crps(naive)] : [],
  );
  return pairs.length === 0 ? NO_VALUE : `${formatCount(pairs.filter(Boolean).length)} of ${formatCount(pairs.length)}`;
}

/** The model's coverage, if it is low by more than chance. Repeated splits hold out the same rows again. */
function lowCoverageOf(run: ValidationRun): string | undefined {
  const figure = scoresByForecaster(run).find(([forecaster]) => forecaster === "model")?.[1].coverage_95;
  const chance = 2 * Math.sqrt((0.95 * 0.05) / Math.min(scoredRows(run), run.rows));
  const isLow = figure && figure.value < Math.min(LOW_COVERAGE, 0.95 - chance);
  return isLow ? formatScore("coverage_95", figure, false)[0] : undefined;
}

/** What kept a run from scoring every row, with the first example of each kind, and whether its intervals fall short. */
export function shortfallsOf(run: ValidationRun, namesSubset: boolean): string[] {
  const { model, subset, folds } = run;
  const subject = namesSubset ? `${model} (${subset})` : model;
  const example = (some: typeof folds): string =>
    `For example, ${some[0].label}: ${some[0].reasons.slice(0, 2).join(" ")}`;
  const failed = folds.filter(({ status }) => status === "failed");
  const others = folds.filter(({ status, reasons }) => status !== "failed" && reasons.length > 0);
  const heldOut = folds.reduce((sum, fold) => sum + fold.heldOut, 0);
  const scored = scoredRows(run);
  const extent =
    scored === 0
      ? "cannot be scored in this way"
      : `is scored on ${scored < heldOut ? formatCount(scored) : "all"} of its ${counted(heldOut, "held-out row")}`;
  const coverage = lowCoverageOf(run);
  const isScored = failed.some(({ tallies }) => tallies.model);
  return [
    ...(failed.length > 0
      ? [
          `${subject}: ${formatCount(failed.length)} of ${counted(folds.length, "refit")} failed, and ${isScored ? "those with estimates are scored all the same" : "are not scored"}. ${example(failed)}`,
        ]
      : []),
    ...(others.length > 0 ? [`${subject} ${extent}. ${example(others)}`] : []),
    ...(coverage
      ? [`${subject} is too sure of itself: its 95% intervals held only ${coverage} of the held-out outcomes.`]
      : []),
  ];
}
