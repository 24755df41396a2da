// Statistics of the whole table or of groups of its rows, given back to each row.
import { deviation, max, mean, median, min, quantile, sum, variance } from "d3-array";
import { refuse } from "../../core/problem.ts";
import type { Fault, UncheckedColumn } from "../../core/table.ts";
import type { Call, Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import { describeRow, isMissing } from "../columns.ts";
import { type Summariser, spreadOverRows, summariesBy } from "./by-group.ts";
import { keysIn } from "./keys.ts";
import { asNumbers, bindArguments, type Numbers, numbersOf, type Scope, type Signature } from "./scope.ts";

interface Statistic extends Signature {
  /** Takes a group's present values. Undefined means that there are too few. */
  readonly summarise: (values: number[], probability: number) => number | undefined;
}

const ofX = (summarise: Statistic["summarise"]): Statistic => ({ positional: ["x"], summarise });

const STATISTICS: ReadonlyMap<string, Statistic> = new Map(
  Object.entries({
    mean: ofX((values) => mean(values)),
    median: ofX((values) => median(values)),
    sd: ofX((values) => deviation(values)),
    var: ofX((values) => variance(values)),
    sum: ofX((values) => sum(values)),
    min: ofX((values) => min(values)),
    max: ofX((values) => max(values)),
    count: { ...ofX((values) => values.length), required: 0 },
    quantile: { positional: ["x", "p"], summarise: (values: number[], p: number) => quantile(values, p) },
    // Summarised by its divisor. The centring follows.
    scale: ofX((values) => deviation(values) || undefined),
  }),
);

export const STATISTIC_NAMES: readonly string[] = [...STATISTICS.keys()];

function probabilityIn(expression: Expression, scope: Scope): number {
  const { values } = numbersOf(expression, scope);
  if (!values.every((p) => p === values[0] && p >= 0 && p <= 1)) {
    refuse(
      expression.span,
      "A quantile needs one probability from 0 to 1.",
      "Write quantile(x, 0.9) for the 90th percentile.",
    );
  }
  return values[0];
}

/** `count` needs only to know which rows are present, so it also takes text, or nothing. */
function presenceOf(column: UncheckedColumn | undefined, scope: Scope): Numbers {
  const values = new Float64Array(scope.table.rowCount).map((_, row) =>
    column && isMissing(column, row) ? Number.NaN : 1,
  );
  return { kind: "number", values, faults: column?.faults };
}

// A centre this small beside values of both signs is mostly what their cancellation happened to leave.
const NEAR_ZERO = 0.25;

function instabilityOf(members: readonly (readonly number[])[], summaries: readonly number[]): string | undefined {
  const nearZero = members.filter(
    (values, group) =>
      values.some((value) => value < 0) &&
      values.some((value) => value > 0) &&
      Math.abs(summaries[group]) < NEAR_ZERO * (mean(values, Math.abs) as number),
  ).length;
  const reasons: string[] = [];
  if (nearZero > 0)
    reasons.push(members.length > 1 ? `is near zero in ${nearZero} of ${members.length} groups` : "is near zero");
  if (summaries.some((value) => value < 0) && summaries.some((value) => value > 0))
    reasons.push("changes sign between groups");
  return reasons.join(" and ") || undefined;
}

export function undefinedFault(call: Call, scope: Scope, row: number, values: readonly number[]): Fault {
  return () => {
    const cause =
      values.length === 1
        ? "there is only one value"
        : deviation(values) === 0
          ? "the values are all the same"
          : "the values are too large";
    return {
      message: `${printExpression(call)} has no value on ${describeRow(scope.table, row)}, because ${cause}.`,
      fix: "Leave such groups out with a filter, or choose their value with if(test, …, …).",
      place: call.span,
    };
  };
}

export function evaluateStatistic(call: Call, scope: Scope): UncheckedColumn {
  const name = call.callee.text;
  const statistic = STATISTICS.get(name) as Statistic;
  const bound = bindArguments(call, { ...statistic, named: ["by"] });
  const by = bound.pop();
  const [x, p] = bound;
  const probability = p ? probabilityIn(p, scope) : Number.NaN;
  const own = name === "scale" ? numbersOf(x, scope) : undefined;
  const summariser: Summariser = {
    read: (evaluate) => {
      if (own && evaluate === scope.evaluate) return { x: own };
      return { x: name === "count" ? presenceOf(x && evaluate(x), scope) : asNumbers(evaluate(x), x) };
    },
    summarise: (values, row) => {
      const summary = statistic.summarise(values, probability) ?? Number.NaN;
      if (!Number.isFinite(summary)) return values.length > 0 ? undefinedFault(call, scope, row, values) : [];
      return own ? [summary, mean(values) as number] : [summary];
    },
  };
  const summaries = summariesBy(call, scope, by ? keysIn(by) : [], summariser, name === "sum" || name === "count");
  if (own) return spreadOverRows(summaries, (summary, row) => (own.values[row] - summary[1]) / summary[0], [own]);

  const column = spreadOverRows(summaries, (summary) => summary[0]);
  const { members, results } = summaries;
  if (!members || ["sd", "var", "count"].includes(name)) return column;
  const centres = Array.from(members.keys(), (group) => {
    const result = results[group];
    return typeof result === "function" ? Number.NaN : result[0];
  });
  return { ...column, instability: instabilityOf([...members.values()], centres) };
}
