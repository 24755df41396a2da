// Lags, leads, differences, windows and run lengths, which follow each unit of the panel by its time values.
import { withCommas } from "../../core/digits.ts";
import { gather } from "../../core/gather.ts";
import { describeStep, type Panel, periodLabel } from "../../core/panel.ts";
import { refuse } from "../../core/problem.ts";
import type { Fault, UncheckedColumn } from "../../core/table.ts";
import type { Call, Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import { takeCellsOrMissing } from "../columns.ts";
import { rowsEarlier, timelineOf } from "../panel/timeline.ts";
import { mapRows } from "./element-wise.ts";
import { bindArguments, type Numbers, numbersOf, type Scope } from "./scope.ts";
import { WINDOWS, type Window } from "./windows.ts";

export const OVER_TIME_NAMES: readonly string[] = ["lag", "lead", "diff", ...WINDOWS.keys(), "run_length"];

/** What a call looks at: `x`, over or across this many periods. */
export function readTimeCall(call: Call): { x: Expression; periods: number } {
  const name = call.callee.text;
  if (name === "run_length") return { x: bindArguments(call, { positional: ["test"] })[0], periods: 1 };
  const [x, n] = bindArguments(call, { positional: ["x", "n"], required: WINDOWS.has(name) ? 2 : 1 });
  if (!n) return { x, periods: 1 };
  const least = name === "rolling_sd" ? 2 : name === "lag" || name === "lead" ? 0 : 1;
  if (n.kind !== "number" || !Number.isSafeInteger(n.value) || n.value < least) {
    refuse(
      n.span,
      `${name}() needs a whole number of periods, ${least} or more.`,
      `Write ${name}(${printExpression(x)}, 3).${name === "lag" ? " For later periods, use lead()." : ""}`,
    );
  }
  return { x, periods: n.value };
}

function overWindow(window: Window, x: Numbers, width: number, panel: Panel): Numbers {
  const { order } = timelineOf(panel);
  const { unit, time } = panel;
  const values = new Float64Array(order.length);
  const faults = x.faults && new Array<Fault | undefined>(order.length);
  const series = gather(x.values, order);
  for (let from = 0, to = 1; from < order.length; from = to++) {
    while (to < order.length && unit[order[to]] === unit[order[from]] && time[order[to]] === time[order[to - 1]] + 1)
      to++;
    const results = window(series.subarray(from, to), time[order[from]], width);
    for (let at = from, faulty = -Infinity; at < to; at++) {
      values[order[at]] = results[at - from];
      if (!faults) continue;
      if (x.faults?.[order[at]]) faulty = at;
      if (at - faulty < width && at - from + 1 >= width) faults[order[at]] = x.faults?.[order[faulty]];
    }
  }
  return { kind: "number", values, faults };
}

/** A run that is under way after a gap or a missing value began at an unknown time, and stays missing until it ends. */
export const nextRunLength = (before: number, test: number): number =>
  Number.isNaN(test) ? Number.NaN : test === 0 ? 0 : before + 1;

function runLengths(call: Call, test: Numbers, panel: Panel, scope: Scope): Numbers {
  const { order, starts } = timelineOf(panel);
  const { time } = panel;
  const { givenRows = Infinity } = scope;
  const values = new Float64Array(order.length);
  const faults = test.faults && new Array<Fault | undefined>(order.length);
  let unknown = 0;
  for (let unit = 0; unit + 1 < starts.length; unit++) {
    let hasBegun = false;
    let run = 0;
    let fault: Fault | undefined;
    for (let at = starts[unit]; at < starts[unit + 1]; at++) {
      const row = order[at];
      if (at > starts[unit] && time[row] !== time[order[at - 1]] + 1) {
        run = Number.NaN;
        // New rows that do not follow on from the fitted ones are a series of their own.
        if (row < givenRows && order[at - 1] >= givenRows) hasBegun = false;
      }
      run = nextRunLength(hasBegun ? run : 0, test.values[row]);
      fault = Number.isNaN(run) ? (test.faults?.[row] ?? fault) : undefined;
      hasBegun ||= !Number.isNaN(run) || fault !== undefined;
      values[row] = run;
      if (faults) faults[row] = fault;
      if (Number.isNaN(run) && !fault && !Number.isNaN(test.values[row]) && row < givenRows) unknown++;
    }
  }
  if (unknown > 0) {
    scope.warn(
      `${printExpression(call)} is missing in ${withCommas(unknown)} ${unknown === 1 ? "row" : "rows"}, where the run reaches back to a gap or a missing value.`,
    );
  }
  return { kind: "number", values, faults };
}

/** Periods that no unit has may mean that the step is not the one intended. */
function warnOfEmptyPeriods({ time, scale, timeName }: Panel, scope: Scope): void {
  const seen = new Set<number>();
  for (let row = 0; row < time.length; row++) seen.add(time[row]);
  const periods = Int32Array.from(seen).sort();
  const empty = periods[periods.length - 1] - periods[0] + 1 - periods.length;
  if (empty === 0) return;
  const first = periods[0] + periods.findIndex((period, at) => period !== periods[0] + at);
  scope.warn(
    `${timeName} has steps of ${describeStep(scale)}, and no unit has a row in ${withCommas(empty)} of its periods, starting with ${periodLabel(scale, first)}. Lags and windows do not reach across them.`,
  );
}

export function evaluateOverTime(call: Call, scope: Scope): UncheckedColumn {
  const name = call.callee.text;
  const { table } = scope;
  const { panel } = table;
  if (!panel) {
    refuse(
      call.span,
      `${name}() needs to know each row's unit and time.`,
      "Name their columns in the spec, as in panel: {unit: region, time: year}.",
    );
  }
  const { x, periods } = readTimeCall(call);
  if (!scope.encodings?.isReplay) {
    scope.remember?.(x);
    warnOfEmptyPeriods(panel, scope);
  }
  if (name === "lag" || name === "lead") {
    return takeCellsOrMissing(scope.evaluate(x), rowsEarlier(panel, name === "lag" ? periods : -periods));
  }
  const input = numbersOf(x, scope);
  if (name === "run_length") return runLengths(call, input, panel, scope);
  if (name === "diff") {
    const earlier = takeCellsOrMissing(input, rowsEarlier(panel, periods)) as Numbers;
    return mapRows(call, table, (now, then) => now - then, [input, earlier]);
  }
  return overWindow(WINDOWS.get(name) as Window, input, periods, panel);
}
