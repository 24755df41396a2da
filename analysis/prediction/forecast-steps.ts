// Forecasts a lagged response period by period. Each draw is a world of its own, whose outcomes feed its later lags.
import { group } from "d3-array";
import { type Distribution, distributionOf, type Values } from "../../compiler/families/distribution.ts";
import type { Model } from "../../compiler/model/model.ts";
import type { Panel } from "../../core/panel.ts";
import { InputError } from "../../core/problem.ts";
import type { Table } from "../../core/table.ts";
import { allRows } from "../../data/columns.ts";
import type { Replayed } from "../../data/prepare.ts";
import { Stepper } from "../../data/stepper.ts";
import { gpMoments } from "../gp/moments.ts";
import type { Fitted, ForecastOptions } from "./forecast.ts";
import { noiseOf, normalValues } from "./forecast-rows.ts";
import { limitRows, newGroupings, obstaclesOf } from "./obstacles.ts";
import { attempt, missingReason, type Outcome, RUNAWAY, reasonFrom, rowForecaster } from "./row-forecast.ts";
import { drawSourceOf, parametersByDraw, type RowParameters } from "./row-parameters.ts";

export interface Steps {
  /** Of the replayed table. */
  readonly rows: Int32Array;
  /** The responses that need no simulation, with NaN for the others. */
  readonly known?: Float64Array;
  modelOn(table: Table): Model;
}

/** Every world holds a copy of a period's rows, so a panel of many units gets fewer worlds. */
const [MOST_ROWS_AT_ONCE, FEWEST_WORLDS] = [1_000_000, 100];
const UNDEFINED = "a simulated response of an earlier period left its predictors undefined";

type ByWorld = (world: number) => Pick<RowParameters, "valuesAt">;

export function* forecastSteps(
  { entry, fit }: Fitted,
  replayed: Replayed,
  { rows, known, modelOn }: Steps,
  options: ForecastOptions,
): Generator<Outcome> {
  const { distributionFor = distributionOf, restartFrom } = options;
  const { records } = replayed.table;
  const { time } = replayed.table.panel as Panel;
  const periods = [...group(rows, (row) => time[row])].sort(([a], [b]) => a - b);
  const widest = periods.reduce((most, [, own]) => Math.max(most, own.length), 0);
  const draws = Math.min(options.draws, Math.max(FEWEST_WORLDS, Math.floor(MOST_ROWS_AT_ONCE / widest)));
  const source = fit.kind === "gp" ? undefined : drawSourceOf(fit, { ...options, draws });
  const worlds = source?.count ?? draws;
  const stepper = new Stepper(replayed, entry.formula, worlds);
  let refusal: InputError | undefined;
  let hasPredicted = false;

  function parametersOf(model: Model): ByWorld {
    if (fit.kind !== "gp") return parametersByDraw(fit, source as NonNullable<typeof source>, model);
    const marginals = normalValues(gpMoments(fit, model));
    return () => marginals;
  }

  /** Leaves each row's simulated responses in `responses`, world by world. */
  function* forecastPeriod(own: readonly number[], model: Model, responses: Float64Array): Generator<Outcome> {
    const positions = new Int32Array(responses.length).fill(-1);
    for (let at = 0; at < model.rows.count; at++) positions[model.rows.records[at]] = at;
    const lacking = new Map(model.rows.dropped.map(({ number, missing }) => [number, missing]));
    const [obstacleAt, newAt, isAtLimit] = [
      obstaclesOf(fit, model, source),
      newGroupings(model, source),
      limitRows(fit, model),
    ];
    const reasons = own.map((row, at) => {
      const copies = positions.subarray(at * worlds, (at + 1) * worlds);
      if (!copies.includes(-1)) return obstacleAt(copies[0]);
      if (copies.some((position) => position >= 0)) return UNDEFINED;
      return missingReason(lacking.get(replayed.table.origin.numberOf(records[row])) ?? []);
    });
    const valuesAt = tabulate(parametersOf(model), positions, reasons, worlds);
    const forecastAt = rowForecaster({ count: worlds, valuesAt }, capped(distributionFor(model)), worlds);

    for (const [at, row] of own.entries()) {
      const [record, reason, position] = [records[row], reasons[at], positions[at * worlds]];
      if (reason) {
        // Starting again from an observed value would hide that the simulation broke down.
        if (reason === UNDEFINED) responses.fill(Number.NaN, at * worlds, (at + 1) * worlds);
        yield { record, reason };
        continue;
      }
      const outcome = forecastAt(at, record, noiseOf(model, position, record, options));
      responses.set(outcome.simulated, at * worlds);
      hasPredicted = true;
      const facts = { isStepped: true, newGroupings: newAt(position), isAtLimit: isAtLimit(position) };
      yield { ...outcome, ...facts };
    }
  }

  for (const [, own] of periods) {
    const responses = new Float64Array(own.length * worlds);
    const table = numbered(stepper.tableAt(Int32Array.from(own)));
    for (const [at, row] of own.entries()) {
      responses.fill(restartFrom?.get(records[row]) ?? Number.NaN, at * worlds, (at + 1) * worlds);
    }
    const model = attempt(() => modelOn(table));
    if (model instanceof InputError) {
      refusal ??= model;
      yield* own.map((row) => ({ record: records[row], reason: reasonFrom(model) }));
    } else yield* forecastPeriod(own, model, responses);
    for (const [at, row] of own.entries()) {
      if (known && !Number.isNaN(known[row])) responses.fill(known[row], at * worlds, (at + 1) * worlds);
    }
    stepper.record(responses);
  }
  if (refusal && !hasPredicted) throw refusal;
}

/** A world that feeds on itself until it overflows stays at the cap, and costs the other worlds nothing. */
function capped(distribution: Distribution): Distribution {
  const cap = (value: number): number => Math.max(-RUNAWAY, Math.min(RUNAWAY, value));
  const hasRunAway = (values: Values): boolean => Math.abs(values[0]) >= RUNAWAY;
  return {
    ...distribution,
    draw: (random, values) => cap(hasRunAway(values) ? values[0] : distribution.draw(random, values)),
    logDensity: (y, values) => (hasRunAway(values) ? -Infinity : distribution.logDensity(y, values)),
    mean: (values) => (hasRunAway(values) ? cap(values[0]) : distribution.mean(values)),
  };
}

/** Gives each copy of a row a record of its own, so that a model says which copies it kept. */
function numbered(table: Table): Table {
  const { origin, records } = table;
  return {
    ...table,
    records: allRows(table.rowCount),
    origin: {
      ...origin,
      numberOf: (copy) => origin.numberOf(records[copy]),
      placeOf: (copy, column) => origin.placeOf(records[copy], column),
    },
  };
}

/** Evaluates world by world, for reading row by row. A row with a reason is left out. */
function tabulate(
  parametersIn: ByWorld,
  positions: Int32Array,
  reasons: readonly (string | undefined)[],
  worlds: number,
): RowParameters["valuesAt"] {
  const values: number[] = [];
  const columns: Float64Array[] = [];
  for (let world = 0; world < worlds; world++) {
    const parameters = parametersIn(world);
    for (let row = 0; row < reasons.length; row++) {
      if (reasons[row]) continue;
      parameters.valuesAt(positions[row * worlds + world], 0, values);
      for (let at = 0; at < values.length; at++) {
        columns[at] ??= new Float64Array(positions.length);
        columns[at][row * worlds + world] = values[at];
      }
    }
  }
  return (row, world, into) => {
    for (let at = 0; at < columns.length; at++) into[at] = columns[at][row * worlds + world];
  };
}
