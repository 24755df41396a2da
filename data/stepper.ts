// Tables for simulating a panel period by period, where each simulated world's responses feed its own later lags.
import { gather } from "../core/gather.ts";
import type { Panel } from "../core/panel.ts";
import { refuse } from "../core/problem.ts";
import type { Table, UncheckedColumn } from "../core/table.ts";
import type { Call, Expression, Formula } from "../grammar/ast.ts";
import { printExpression } from "../grammar/print.ts";
import {
  lazyColumn,
  missingColumn,
  PreparedColumns,
  type Reading,
  takeCells,
  takeCellsOrMissing,
  takeRows,
} from "./columns.ts";
import { evaluateIn } from "./evaluate.ts";
import { nextRunLength, OVER_TIME_NAMES, readTimeCall } from "./expressions/over-time.ts";
import { asNumbers, type Numbers } from "./expressions/scope.ts";
import { WINDOWS } from "./expressions/windows.ts";
import { asLabels } from "./labels.ts";
import { lineageOf } from "./lineage.ts";
import { rowAt, timelineOf } from "./panel/timeline.ts";
import type { Replayed } from "./prepare.ts";
import { evaluateAt, type Stage, settingOf } from "./stages.ts";

/** Where in `derive` an expression stands. */
interface Position {
  readonly stage: Stage;
  readonly prefix: string;
}

function cached<K, V>(cache: Map<K, V>, key: K, compute: () => V): V {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key) as V;
}

const keyOf = (expression: Expression, { prefix }: Position): string => prefix + printExpression(expression);

/**
 * All that does not read the response is computed once, over the whole panel. The rest is computed for one period at a
 * time, with every row of that period repeated `copies` times, and forgotten once no lag reaches it.
 */
export class Stepper {
  private readonly last: Position;
  private readonly panel: Panel;
  private readonly response: Expression;
  private readonly responseColumn: string;
  private readonly copies: number;
  private readonly rowsByPeriod = new Map<number, number[]>();
  /** Each row's position among the rows of its period. */
  private readonly places: Int32Array;
  private readonly unsimulated = new Map<string, UncheckedColumn>();
  private readonly computed = new Map<number, Map<string, UncheckedColumn>>();
  private readonly responses = new Map<number, Numbers>();
  private first = Infinity;
  private current = -Infinity;
  /** The farthest that any expression has looked back. */
  private reach = 0;
  private open: Int32Array = new Int32Array();

  constructor({ stage }: Replayed, { response }: Formula, copies: number) {
    this.last = { stage, prefix: "" };
    this.panel = stage.table.panel as Panel;
    this.response = response;
    this.responseColumn = lineageOf(response, stage.steps).fileColumns[0];
    this.copies = copies;
    this.places = this.panel.time.map((period, row) => cached(this.rowsByPeriod, period, () => []).push(row) - 1);
  }

  /** Rows of one period, later than the last call's, each repeated for every copy. Their response is missing. */
  tableAt(rows: Int32Array): Table {
    const period = this.panel.time[rows[0]];
    if (period <= this.current) throw new Error("Periods must be simulated in rising order.");
    this.current = period;
    this.first = Math.min(this.first, period);
    this.open = this.repeated(gather(this.places, rows), (place, copy) => place * this.copies + copy);
    const observed = takeCells(this.withoutSimulation(this.response, this.last), this.layoutOf(period));
    const { values } = asNumbers(observed, this.response);
    for (const position of this.open) values[position] = Number.NaN;
    this.responses.set(period, { kind: "number", values });

    const table = this.tableOf(this.last, period);
    const columns = new PreparedColumns(
      table.columns,
      (expression, _, reading) => this.valuesAt(expression, this.last, period, reading),
      this.last.stage.steps,
    );
    return takeRows({ ...table, columns }, this.open);
  }

  /** The responses of the last table's rows, or NaN where there is none. */
  record(values: Float64Array): void {
    const responses = (this.responses.get(this.current) as Numbers).values;
    for (let at = 0; at < values.length; at++) responses[this.open[at]] = values[at];
    this.computed.delete(this.current);
    for (const cache of [this.computed, this.responses]) {
      for (const period of cache.keys()) if (period < this.current - this.reach) cache.delete(period);
    }
  }

  private repeated(entries: ArrayLike<number>, valueAt: (entry: number, copy: number) => number): Int32Array {
    const { copies } = this;
    const values = new Int32Array(entries.length * copies);
    for (let at = 0; at < entries.length; at++) {
      for (let copy = 0; copy < copies; copy++) values[at * copies + copy] = valueAt(entries[at], copy);
    }
    return values;
  }

  private layoutOf(period: number): Int32Array {
    return this.repeated(this.rowsByPeriod.get(period) ?? [], (row) => row);
  }

  private readsResponse(expression: Expression, { stage }: Position): boolean {
    return lineageOf(expression, stage.steps).fileColumns.includes(this.responseColumn);
  }

  private isResponse(expression: Expression, { stage }: Position): boolean {
    const depth = (one: Stage) => lineageOf(expression, one.steps).definitions.length;
    return printExpression(expression) === printExpression(this.response) && depth(stage) === depth(this.last.stage);
  }

  private withoutSimulation(expression: Expression, position: Position, reading: Reading = {}): UncheckedColumn {
    const { stage, prefix } = position;
    return cached(this.unsimulated, `${Boolean(reading.isKey)} ${keyOf(expression, position)}`, () =>
      evaluateAt(stage, expression, prefix, stage.table.encodings, reading),
    );
  }

  private tableOf(position: Position, period: number): Table {
    const table = takeRows(position.stage.table, this.layoutOf(period));
    const columns = new Map(table.columns);
    for (const name of columns.keys()) {
      const expression: Expression = { kind: "name", name, span: this.response.span };
      if (!this.readsResponse(expression, position)) continue;
      const typed = () => this.shortcut(expression, position, period) as UncheckedColumn;
      columns.set(
        name,
        lazyColumn(typed, () => asLabels(typed())),
      );
    }
    return { ...table, columns };
  }

  private valuesAt(expression: Expression, position: Position, period: number, reading: Reading = {}): UncheckedColumn {
    const known = this.shortcut(expression, position, period, reading);
    if (known) return known;
    const { stage, prefix } = position;
    const { standing } = stage.footing;
    const setting = {
      ...settingOf(stage, prefix, stage.table.encodings),
      standing: standing && gather(standing, this.layoutOf(period)),
      givenRows: undefined,
      unshocked: undefined,
      copy: this.repeated(this.rowsByPeriod.get(period) ?? [], (_, copy) => copy),
      shortcut: (part: Expression) => this.shortcut(part, position, period),
    };
    return evaluateIn(expression, this.tableOf(position, period), setting, reading);
  }

  /** The values of all but the steps within one period, which the evaluator takes. */
  private shortcut(
    part: Expression,
    position: Position,
    period: number,
    reading?: Reading,
  ): UncheckedColumn | undefined {
    const observed = () => takeCells(this.withoutSimulation(part, position, reading), this.layoutOf(period));
    if (!this.readsResponse(part, position)) return observed();
    this.reach = Math.max(this.reach, this.current - period);
    if (this.isResponse(part, position)) return this.responses.get(period) ?? observed();
    const remembered = (compute: () => UncheckedColumn) =>
      cached(
        cached(this.computed, period, () => new Map()),
        keyOf(part, position),
        compute,
      );
    if (part.kind === "name") {
      const step = position.stage.steps.findLast(({ name }) => name.value === part.name);
      if (step) return remembered(() => this.valuesAt(step.expression, step, period));
      if (period === this.current) return missingColumn(this.layoutOf(period).length);
      const response = printExpression(this.response);
      refuse(
        part.span,
        `A forecast simulates ${response}, which does not give the earlier values of ${part.name} that this needs.`,
        `Lag the response as it is written, as in lag(${response}).`,
      );
    }
    if (part.kind !== "call" || !OVER_TIME_NAMES.includes(part.callee.text)) return undefined;
    if (part.callee.text === "run_length" && period < this.first) return observed();
    return remembered(() => this.overTime(part, position, period));
  }

  /** The expression's values `periods` earlier, in the layout of `period`. */
  private earlier(expression: Expression, position: Position, period: number, periods: number): UncheckedColumn {
    const { panel, places, copies } = this;
    this.reach = Math.max(this.reach, this.current - period + periods);
    const timeline = timelineOf(panel);
    const rows = (this.rowsByPeriod.get(period) ?? []).map((row) =>
      rowAt(panel, timeline, panel.unit[row], period - periods),
    );
    const positions = this.repeated(rows, (row, copy) => (row < 0 ? -1 : places[row] * copies + copy));
    if (!this.rowsByPeriod.has(period - periods))
      return takeCellsOrMissing(this.withoutSimulation(expression, position), positions);
    return takeCellsOrMissing(this.valuesAt(expression, position, period - periods), positions);
  }

  private overTime(call: Call, position: Position, period: number): UncheckedColumn {
    const name = call.callee.text;
    const { x, periods } = readTimeCall(call);
    const numbers = (expression: Expression, back: number) =>
      asNumbers(this.earlier(expression, position, period, back), expression).values;
    if (name === "lag") return this.earlier(x, position, period, periods);
    if (name === "lead") {
      refuse(call.span, "A forecast cannot use later values of the response that it simulates.", "Remove the lead.");
    }
    const now = numbers(x, 0);
    const window = WINDOWS.get(name);
    if (!window) {
      const before = name === "diff" ? numbers(x, periods) : numbers(call, 1);
      const next = name === "diff" ? (then: number, value: number) => value - then : nextRunLength;
      return { kind: "number", values: now.map((value, at) => next(before[at], value)) };
    }
    // Laid end to end, the windows of all rows make one series.
    const series = new Float64Array(now.length * periods);
    for (let back = 0; back < periods; back++) {
      const values = numbers(x, back);
      for (let at = 0; at < now.length; at++) series[(at + 1) * periods - 1 - back] = values[at];
    }
    const results = window(series, 0, periods);
    return { kind: "number", values: now.map((_, at) => results[(at + 1) * periods - 1]) };
  }
}
