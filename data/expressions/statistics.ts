// Statistics of the whole table or of groups of its rows, given back to each row.
import { deviation, max, mean, median, min, quantile, sum, variance } from "d3-array";
import { refuse } from "../../core/problem.ts";
import type { Fault, UncheckedColumn } from "../../core/table.ts";
import type { Call, Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import { describeRow, isMissing } from "../columns.ts";
import { indexRows } from "../groups.ts";
import { inheritFaults } from "./faults.ts";
import { keyOf } from "./keys.ts";
import { bindArguments, type Numbers, numbersOf, operandsOf, type Scope, type Signature } from "./scope.ts";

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

/** Whether a row's value depends on which other rows the table has. */
export function usesStatistic(expression: Expression): boolean {
  return (
    (expression.kind === "call" && STATISTICS.has(expression.callee.text)) || operandsOf(expression).some(usesStatistic)
  );
}

/** Several keys are written `c(a, b)` or, as in a formula, `a:b`. */
function keysIn(by: Expression): Expression[] {
  if (by.kind === "parentheses") return keysIn(by.inner);
  if (by.kind === "binary" && by.operator === ":") return [...keysIn(by.left), ...keysIn(by.right)];
  if (by.kind === "call" && by.callee.text === "c" && by.args.length > 0)
    return by.args.flatMap(({ value }) => keysIn(value));
  if (by.kind === "text")
    refuse(
      by.span,
      "A key in quotes is the same text in every row.",
      `Write by = ${by.value} to group by that column.`,
    );
  if (
    by.kind === "binary" &&
    (by.operator === "+" || by.operator === "*") &&
    by.left.kind === "name" &&
    by.right.kind === "name"
  ) {
    refuse(
      by.span,
      `This would group by the value of ${printExpression(by)}, and not by both columns.`,
      `Write by = c(${printExpression(by.left)}, ${printExpression(by.right)}), or I(${printExpression(by)}) for the value.`,
    );
  }
  return [by];
}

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
function presenceOf(x: Expression | undefined, scope: Scope): Numbers {
  const column = x && scope.evaluate(x);
  const values = new Float64Array(scope.table.rowCount).map((_, row) =>
    column && isMissing(column, row) ? Number.NaN : 1,
  );
  return { kind: "number", values, faults: column?.faults };
}

// A centre this small beside values of both signs is mostly what their cancellation happened to leave.
const NEAR_ZERO = 0.25;

function instabilityOf(members: readonly number[][], summaries: readonly number[]): string | undefined {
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

function undefinedFault(call: Call, scope: Scope, row: number, values: readonly number[]): Fault {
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
  const x = name === "count" ? presenceOf(bound[0], scope) : numbersOf(bound[0], scope);
  const probability = bound[1] ? probabilityIn(bound[1], scope) : Number.NaN;
  const keys = by ? keysIn(by).map((key) => keyOf(key, scope)) : [];
  const { rowCount } = scope.table;
  const { index, count } = by ? indexRows(keys) : { index: new Int32Array(rowCount), count: 1 };

  const members = Array.from({ length: count }, (): number[] => []);
  const groupFaults = new Map<number, Fault>();
  for (let row = 0; row < rowCount; row++) {
    const group = index[row];
    if (group < 0) continue;
    const fault = x.faults?.[row];
    if (fault && !groupFaults.has(group)) groupFaults.set(group, fault);
    if (!Number.isNaN(x.values[row])) members[group].push(x.values[row]);
  }
  const summaries = members.map((values) => statistic.summarise(values, probability) ?? Number.NaN);
  const centres = name === "scale" ? members.map((values) => mean(values) as number) : undefined;

  const values = new Float64Array(rowCount).fill(Number.NaN);
  let faults: (Fault | undefined)[] | undefined;
  for (let row = 0; row < rowCount; row++) {
    const group = index[row];
    if (group < 0) continue;
    if (!groupFaults.has(group) && !Number.isFinite(summaries[group]) && members[group].length > 0) {
      groupFaults.set(group, undefinedFault(call, scope, row, members[group]));
    }
    const fault = groupFaults.get(group);
    if (fault) {
      faults ??= new Array(rowCount);
      faults[row] = fault;
    } else values[row] = centres ? (x.values[row] - centres[group]) / summaries[group] : summaries[group];
  }
  const isLocation = !["sd", "var", "scale", "count"].includes(name);
  const instability = isLocation ? instabilityOf(members, summaries) : undefined;
  return inheritFaults<Numbers>({ kind: "number", values, faults, instability }, keys);
}
