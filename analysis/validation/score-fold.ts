// Scores a refit's forecasts of its held-out rows, and the baselines' forecasts of the same rows.
import type { Distribution } from "../../compiler/families/distribution.ts";
import type { Model } from "../../compiler/model/model.ts";
import { withCommas } from "../../core/digits.ts";
import { countUnder, isUnstable, type Outcome } from "../prediction/row-forecast.ts";
import { linearForecast } from "./linear-baseline.ts";
import { atomsOf, type Measure, NaiveForecast } from "./naive.ts";
import { SortedSample } from "./sample-scores.ts";
import { addRow, emptyTally } from "./tally.ts";
import type { Fold, HeldOutRows } from "./validation.ts";

export interface Scored extends Pick<Fold, "tallies"> {
  readonly rows: HeldOutRows;
  /** What makes a score infinite or meaningless, in full sentences. */
  readonly cautions: readonly string[];
}

const FIELDS = ["observed", "expected", "lower", "upper", "logScore", "crps"] as const;
/** A unit with fewer training rows, or with no spread of a continuous response, gets the naive forecast of all units. */
const LEAST_OWN_ROWS = 5;
/** An infinite effect is stored as a large one, whose improbable outcomes are in truth impossible. */
const IMPOSSIBLE = -20;

function measureOf({ family }: Model, isDiscrete: boolean): Measure {
  if (isDiscrete) return "discrete";
  return family.support === "real" || family.support === "unit" ? family.support : "positive";
}

/** The naive forecast from each unit's own training rows, by a held-out row's position. */
function unitForecasts(
  training: Model,
  heldOut: Model,
  measure: Measure,
): ((row: number) => NaiveForecast | undefined) | undefined {
  const [fitted, fresh] = [training.panel, heldOut.panel];
  if (!fitted || !fresh) return undefined;
  const values = new Map<string, number[]>(fitted.units.map((unit) => [unit, []]));
  for (const [row, unit] of fitted.unit.entries()) values.get(fitted.units[unit])?.push(training.response.values[row]);
  const forecasts = fresh.units.map((unit) => {
    const own = values.get(unit) ?? [];
    const distinct = new Set(own.filter((value) => !atomsOf(measure).includes(value))).size;
    const isEnough = own.length >= LEAST_OWN_ROWS && (measure === "discrete" || distinct > 1);
    return isEnough ? new NaiveForecast(Float64Array.from(own), measure) : undefined;
  });
  return fresh.unit.some((unit) => forecasts[unit]) ? (row) => forecasts[fresh.unit[row]] : undefined;
}

/** The population columns and the inputs of Gaussian processes in the first predictor. */
function columnsOf({ predictors: [{ slopes, gps, bases }] }: Model): Float64Array[] {
  const processes = [...gps, ...bases.flatMap(({ gp }) => gp?.term ?? [])];
  return [...slopes, ...processes.flatMap(({ inputs }) => inputs)].map(({ values }) => values);
}

export interface Scoring {
  /** Of the forecasts. */
  readonly distribution: Distribution;
  /** False where the columns read held-out outcomes, which the model was not shown. */
  readonly hasLinear: boolean;
  /** Gets the number of rows that were not scored, by the reason. */
  readonly unscored: Map<string, number>;
}

/** `outcomes` may come in any order, and may include rows that `heldOut` lacks. */
export function scoreFold(training: Model, heldOut: Model, outcomes: Iterable<Outcome>, scoring: Scoring): Scored {
  const { count, records, numbers } = heldOut.rows;
  const positions = new Map(Array.from(records, (record, row) => [record, row]));
  const { distribution, hasLinear, unscored } = scoring;
  const measure = measureOf(training, distribution.isDiscrete);
  const naive = new NaiveForecast(training.response.values, measure);
  const ownAt = unitForecasts(training, heldOut, measure);
  const linear = hasLinear
    ? linearForecast(training.response.values, columnsOf(training), columnsOf(heldOut), count)
    : undefined;
  const tallies = {
    model: emptyTally(),
    naive: emptyTally(),
    unit: ownAt && emptyTally(),
    linear: linear && emptyTally(),
  };
  const table = FIELDS.map(() => new Float64Array(count));
  const scoredNumbers: number[] = [];
  let [ruledOut, unstable] = [0, 0];
  const sample = new SortedSample();

  for (const outcome of outcomes) {
    const row = positions.get(outcome.record);
    if (row === undefined) continue;
    if ("reason" in outcome) {
      countUnder(unscored, outcome.reason);
      continue;
    }
    const y = heldOut.response.values[row];
    const logScore = outcome.logScore(y);
    const isRuledOut = outcome.isAtLimit && logScore < IMPOSSIBLE;
    if (isRuledOut) ruledOut++;
    if (isUnstable(outcome)) unstable++;
    const drawn = sample.take(outcome.simulated).score(y, isRuledOut ? -Infinity : logScore);
    // A censored value is no outcome to measure a distance from, but its probability is still a fair score.
    const score = distribution.hidesValues
      ? { ...drawn, crps: Number.NaN, below: Number.NaN, upTo: Number.NaN }
      : drawn;
    addRow(tallies.model, y, distribution.hidesValues ? Number.NaN : outcome.expected, score);
    addRow(tallies.naive, y, naive.mean, naive.score(y));
    const own = ownAt?.(row) ?? naive;
    if (tallies.unit) addRow(tallies.unit, y, own.mean, own.score(y));
    if (linear && tallies.linear) addRow(tallies.linear, y, linear[row]);

    const cells = { ...score, observed: y, expected: outcome.expected };
    for (const [at, field] of FIELDS.entries()) table[at][scoredNumbers.length] = cells[field];
    scoredNumbers.push(numbers[row]);
  }

  const columns = FIELDS.map((field, at) => [field, table[at].slice(0, scoredNumbers.length)]);
  const rows = { numbers: Int32Array.from(scoredNumbers), ...Object.fromEntries(columns) };
  const cautions = [
    ruledOut > 0 &&
      `${withCommas(ruledOut)} of its outcomes had been ruled out by an infinite effect, as of a group with no events, so the log score is −∞.`,
    unstable > 0 &&
      `For ${withCommas(unstable)} of its rows the predicted mean rests on a few extreme draws, as a log link gives with a poorly known group SD or a lag that feeds itself. So r², the mean error and the RMSE say little.`,
  ];
  const shown = distribution.hidesValues ? { model: tallies.model } : tallies;
  return {
    tallies: scoredNumbers.length > 0 ? shown : {},
    rows,
    cautions: cautions.filter((caution) => caution !== false),
  };
}
