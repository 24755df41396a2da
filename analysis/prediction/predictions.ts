// Each row's forecast as a few figures, with what the reader must know about them.
import { withCommas } from "../../core/digits.ts";
import { refuse } from "../../core/problem.ts";
import { varianceOf } from "../moments.ts";
import { normalQuantile } from "../normal-scores.ts";
import { quantile } from "../quantile.ts";
import type { GroupChoice } from "./draw-source.ts";
import { countUnder, isUnstable, type Outcome, type RowForecast } from "./row-forecast.ts";
import { SampleSorter, sampleQuantile } from "./sample-quantile.ts";

/** The first four describe the expected response, and the others one new observation. */
export const FIGURES = [
  ...["expected", "latent_sd", "expected_lower", "expected_upper"],
  ...["median", "predictive_sd", "lower", "upper"],
] as const;
export type PredictedFigure = (typeof FIGURES)[number];

export interface RowPredictions {
  /** One value for each row of the table, in its order. A row that cannot be predicted has NaN. */
  readonly figures: Readonly<Record<PredictedFigure, Float64Array>>;
  /** Why a row has no prediction, or what is unusual about it. */
  readonly remarks: readonly (string | undefined)[];
  /** In full sentences. */
  readonly notes: readonly string[];
}

const MOST_REASONS_LISTED = 5;
const NOT_PREDICTED = "not predicted, because";

/** In the order of `FIGURES`. */
function figuresOf(
  { expected, means, simulated, exact }: RowForecast,
  tail: number,
  sorters: SampleSorter[],
): number[] {
  if (exact) {
    const around = (sd: number) => [
      expected,
      sd,
      ...[1, -1].map((side) => expected + side * normalQuantile(tail) * sd),
    ];
    return [...around(exact.latentSd), ...around(exact.predictiveSd)];
  }
  const [latent, outcomes] = [sorters[0].sort(means), sorters[1].sort(simulated)];
  return [
    ...[expected, Math.sqrt(varianceOf(means)), quantile(latent, tail), quantile(latent, 1 - tail)],
    ...[sampleQuantile(outcomes, 0.5), Math.sqrt(varianceOf(simulated))],
    ...[sampleQuantile(outcomes, tail), sampleQuantile(outcomes, 1 - tail)],
  ];
}

/** What sets a row apart: a few words for its line, and the end of a sentence that starts "12 rows". */
function traitsOf(forecast: RowForecast, groups: GroupChoice): [string, string][] {
  const { newGroupings = [], isAtLimit, isStepped } = forecast;
  const traits = (groups === "own" ? newGroupings : []).map((name): [string, string] => [
    `new level of ${name}`,
    `at a new level of ${name}, whose effect was drawn. The expected value there averages over such levels, and is not that of a typical one`,
  ]);
  if (isAtLimit) {
    traits.push([
      "infinite effect",
      "in a level whose estimated effect is infinite, so the prediction claims a certainty that the data cannot give",
    ]);
  }
  if (isUnstable(forecast)) {
    traits.push([
      "unstable mean",
      "given a mean and SDs that are infinite or rest on a few extreme draws. Use the median and the intervals there",
    ]);
  }
  if (isStepped) traits.push(["step by step", "forecast step by step, with simulated responses in the lags"]);
  return traits;
}

const rowsAre = (count: number): string => (count === 1 ? "1 row is" : `${withCommas(count)} rows are`);

/** What became of some of the rows, beside their figures. */
export interface Share {
  /** By record. A row that was predicted and is not unusual has an empty text. */
  readonly remarks: ReadonlyMap<number, string>;
  /** The number of rows, by why they were not predicted and by what is unusual about them. */
  readonly reasons: ReadonlyMap<string, number>;
  readonly traits: ReadonlyMap<string, number>;
}

/** Writes each row's `FIGURES` at its record in `columns`. `level` is the share that each interval holds. */
export function recordForecasts(
  outcomes: Iterable<Outcome>,
  columns: readonly Float64Array[],
  { level, groups }: { level: number; groups: GroupChoice },
): Share {
  const remarks = new Map<number, string>();
  const sorters = [new SampleSorter(), new SampleSorter()];
  const [reasons, traits] = [new Map<string, number>(), new Map<string, number>()];
  for (const outcome of outcomes) {
    const { record } = outcome;
    if ("reason" in outcome) {
      remarks.set(record, `${NOT_PREDICTED} ${outcome.reason}`);
      countUnder(reasons, outcome.reason);
      continue;
    }
    for (const [at, value] of figuresOf(outcome, (1 - level) / 2, sorters).entries()) columns[at][record] = value;
    const own = traitsOf(outcome, groups);
    for (const [, sentence] of own) countUnder(traits, sentence);
    remarks.set(record, own.map(([words]) => words).join("; "));
  }
  return { remarks, reasons, traits };
}

/** The largest first, in an order that does not depend on how the rows were shared. */
function totalled(counts: readonly ReadonlyMap<string, number>[]): [string, number][] {
  const totals = new Map<string, number>();
  for (const [text, count] of counts.flatMap((own) => [...own])) totals.set(text, (totals.get(text) ?? 0) + count);
  return [...totals].sort(([a, first], [b, second]) => second - first || (a < b ? -1 : 1));
}

/** Refuses a table of which no row was predicted. */
export function joinShares(shares: readonly Share[], columns: readonly Float64Array[], file: string): RowPredictions {
  const remarks = new Array<string | undefined>(columns[0].length).fill(`${NOT_PREDICTED} it has no unit or no time`);
  for (const share of shares) for (const [record, remark] of share.remarks) remarks[record] = remark || undefined;
  const reasons = totalled(shares.map((share) => share.reasons));
  if (remarks.every((remark) => remark?.startsWith(NOT_PREDICTED))) {
    refuse(
      { file },
      `No row can be predicted, because ${reasons[0][0]}.`,
      "Give rows that the model can read, or use another model.",
    );
  }
  return {
    figures: Object.fromEntries(FIGURES.map((name, at) => [name, columns[at].slice()])) as RowPredictions["figures"],
    remarks,
    notes: [
      ...reasons
        .slice(0, MOST_REASONS_LISTED)
        .map(([reason, count]) => `${rowsAre(count)} ${NOT_PREDICTED} ${reason}.`),
      ...(reasons.length > MOST_REASONS_LISTED ? ["Further rows are not predicted, and each says why."] : []),
      ...totalled(shares.map(({ traits }) => traits)).map(([sentence, count]) => `${rowsAre(count)} ${sentence}.`),
    ],
  };
}
