// Predicts replayed rows from any fit: all at once, or period by period where predictors need responses that are unknown.
import type { Model } from "../../compiler/model/model.ts";
import { replayModel } from "../../compiler/model/replay.ts";
import { gather } from "../../core/gather.ts";
import { InputError } from "../../core/problem.ts";
import type { Table } from "../../core/table.ts";
import { allRows, keepRows } from "../../data/columns.ts";
import type { Replayed } from "../../data/prepare.ts";
import { evaluateAt } from "../../data/stages.ts";
import type { ModelSpec, Spec } from "../../grammar/spec.ts";
import type { Estimated } from "../fit.ts";
import { feedsBack } from "./feedback.ts";
import { forecastRows, type RowOptions } from "./forecast-rows.ts";
import { forecastSteps } from "./forecast-steps.ts";
import { attempt, missingReason, type Outcome, reasonFrom } from "./row-forecast.ts";
import { hasPrecisions } from "./row-parameters.ts";

/** A fit with what replays it. */
export interface Fitted {
  readonly spec: Spec;
  readonly entry: ModelSpec;
  readonly fit: Estimated;
}

export interface ForecastOptions extends RowOptions {
  /** The rows of the replayed table to predict, rising. The default is all of them. */
  readonly rows?: Int32Array;
  /** Whether a lagged response is simulated even where the table holds it, as under a shock. */
  readonly simulatesAll?: boolean;
  /** By record, the response of a row that cannot be predicted, from which its unit's simulation then starts. */
  readonly restartFrom?: ReadonlyMap<number, number>;
  /** Whether a row at a factor's level that the fit never saw is given a reason. Otherwise it is refused. */
  readonly dropsUnknown?: boolean;
  readonly onNote?: (note: string) => void;
}

/** Gives one outcome for each row, in no fixed order. */
export function* forecast(fitted: Fitted, replayed: Replayed, options: ForecastOptions): Generator<Outcome> {
  const { spec, entry, fit } = fitted;
  const { table } = replayed;
  const { rows = allRows(table.rowCount), dropsUnknown, onNote } = options;

  function modelOn(some: Table): Model {
    const needs = { needsResponse: false, needsWeights: hasPrecisions(fit), dropsUnknown };
    const model = replayModel(entry, some, spec.families, needs);
    for (const note of model.notes) onNote?.(note);
    return model;
  }
  function* atOnce(some: Table, model = modelOn(some)): Generator<Outcome> {
    const records = new Map(Array.from(some.records, (record) => [some.origin.numberOf(record), record]));
    for (const { number, missing } of model.rows.dropped) {
      yield { record: records.get(number) as number, reason: missingReason(missing) };
    }
    yield* forecastRows(fit, model, options);
  }

  const time = table.panel?.time;
  if (!time || !feedsBack(spec, entry, table)) return yield* atOnce(keepRows(table, rows));
  const known = options.simulatesAll ? undefined : responsesOf(replayed, entry);
  const isUnknown = (row: number): boolean => !known || Number.isNaN(known[row]);
  const first = gather(time, rows.filter(isUnknown)).reduce((a, b) => Math.min(a, b), Infinity);
  if (rows.every((row) => time[row] <= first)) return yield* atOnce(keepRows(table, rows));

  // Rows that only give their successors a history may lack every lag, which is no error while others can be predicted.
  const early = keepRows(
    table,
    rows.filter((row) => time[row] < first),
  );
  const model = early.rowCount > 0 ? attempt(() => modelOn(early)) : undefined;
  if (model instanceof InputError)
    yield* Array.from(early.records, (record) => ({ record, reason: reasonFrom(model) }));
  else if (model) yield* atOnce(early, model);
  const later = rows.filter((row) => time[row] >= first);
  yield* forecastSteps(fitted, replayed, { rows: later, known, modelOn }, options);
}

/** By row of the replayed table, with NaN where it is not known. */
export function responsesOf({ stage }: Replayed, { formula }: ModelSpec): Float64Array | undefined {
  const column = evaluateAt(stage, formula.response, "", stage.table.encodings);
  return column.kind === "number" ? column.values : undefined;
}
