// Departures from a baseline period's normal for the same unit and calendar month.
import { deviation, mean } from "d3-array";
import { type Panel, periodLabel } from "../../core/panel.ts";
import { refuse } from "../../core/problem.ts";
import type { Fault, UncheckedColumn } from "../../core/table.ts";
import type { Call, Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import { describeRow } from "../columns.ts";
import { learnedSummaries, type Summariser, spreadOverRows } from "./by-group.ts";
import { inheritFaults } from "./faults.ts";
import { keyOf, keysIn } from "./keys.ts";
import { asNumbers, bindArguments, isCondition, type Numbers, numbersOf, type Scope } from "./scope.ts";

export const ANOMALY_NAMES: readonly string[] = ["anomaly", "std_anomaly"];

const isYear = (value: number): boolean => value >= 1000 && value < 3000;

function unitAndMonth(call: Call, panel: Panel | undefined): UncheckedColumn[] {
  const fix = "Name the groups that have a normal of their own, as in by = c(region, month).";
  if (!panel) {
    refuse(
      call.span,
      `${call.callee.text}() needs to know each row's unit and month.`,
      `Add panel: to the spec. Or n${fix.slice(1)}`,
    );
  }
  const { unit, units, time, scale, timeName } = panel;
  const ofUnit: UncheckedColumn = { kind: "text", codes: unit, labels: units };
  if (scale.tick === "integer") {
    if (isYear(scale.origin)) return [ofUnit];
    refuse(call.span, `The time ${timeName} numbers the periods, and does not tell their calendar months.`, fix);
  }
  const months = new Map<number, number>();
  const values = Float64Array.from(time, (period) => {
    if (!months.has(period)) months.set(period, Number(periodLabel(scale, period).slice(5, 7)));
    return months.get(period) as number;
  });
  return [ofUnit, { kind: "number", values }];
}

function baselineRows(baseline: Expression, evaluate: Scope["evaluate"]): Numbers {
  const test = evaluate(baseline);
  if (!isCondition(test)) {
    refuse(
      baseline.span,
      "A baseline is a condition that is true in the baseline's rows.",
      "Write it as in baseline = year >= 1981 and year <= 2010.",
    );
  }
  return test;
}

export function evaluateAnomaly(call: Call, scope: Scope): UncheckedColumn {
  const isStandardised = call.callee.text === "std_anomaly";
  const [x, baseline, by] = bindArguments(call, { positional: ["x", "baseline"], required: 1, named: ["by"] });
  const own = numbersOf(x, scope);
  const keys = by ? keysIn(by).map((key) => keyOf(key, scope)) : unitAndMonth(call, scope.table.panel);

  const faultAt =
    (row: number, cause: string, fix: string): Fault =>
    () => ({
      message: `${printExpression(call)} has no value on ${describeRow(scope.table, row)}, because the baseline of its ${by ? "group" : "unit and calendar month"} ${cause}.`,
      fix,
      place: call.span,
    });
  const widen = "Widen the baseline, or add its rows to the table.";
  const summariser: Summariser = {
    ignoresFilter: true,
    read: (evaluate) => {
      const values = evaluate === scope.evaluate ? own : asNumbers(evaluate(x), x);
      if (!baseline) return { x: values };
      const test = baselineRows(baseline, evaluate);
      if (!test.faults) return { x: values, eligible: test.values };
      // A row that may or may not be in the baseline spoils its group's normal.
      const known = values.values.map((value, row) => (test.faults?.[row] ? Number.NaN : value));
      const eligible = test.values.map((value, row) => (test.faults?.[row] ? 1 : value));
      return { x: inheritFaults<Numbers>({ kind: "number", values: known }, [test, values]), eligible };
    },
    summarise: (values, row) => {
      if (values.length === 0) return faultAt(row, "has no values", widen);
      if (!isStandardised) return [mean(values) as number, 1];
      if (values.length === 1) return faultAt(row, "has only one value", widen);
      if (values.every((value) => value === values[0])) {
        const fix = "Use anomaly(), which does not divide by the SD, or choose such rows' value with if(test, …, …).";
        return faultAt(row, `is always ${values[0]}`, fix);
      }
      return [mean(values) as number, deviation(values) as number];
    },
  };
  const summaries = learnedSummaries(call, scope, keys, summariser);
  const result = spreadOverRows(summaries, (normal, row) => (own.values[row] - normal[0]) / normal[1], [own]);
  // A row without a value needs no normal.
  const faults = result.faults?.map((fault, row) => (Number.isNaN(own.values[row]) ? own.faults?.[row] : fault));
  return { ...result, faults };
}
