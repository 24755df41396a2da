// Evaluating an expression over a table, a column at a time.
import { CONSTANTS } from "../core/functions.ts";
import { numbers } from "../core/numbers.ts";
import { refuse, suggest } from "../core/problem.ts";
import type { Column, Table, UncheckedColumn } from "../core/table.ts";
import type { Call, Expression } from "../grammar/ast.ts";
import { printExpression } from "../grammar/print.ts";
import { checked, PreparedColumns, type Reading, uncheckedColumnNamed } from "./columns.ts";
import { ANOMALY_NAMES, evaluateAnomaly } from "./expressions/anomaly.ts";
import { COMPARISONS, compare, operandOf } from "./expressions/comparison.ts";
import { mapLogic, mapRows, ROW_FUNCTIONS, ROW_OPERATORS, type RowFunction } from "./expressions/element-wise.ts";
import { keyOf } from "./expressions/keys.ts";
import { evaluateOverTime, OVER_TIME_NAMES } from "./expressions/over-time.ts";
import { bindArguments, callsAny, type Numbers, numbersOf, type Scope } from "./expressions/scope.ts";
import type { Setting } from "./expressions/setting.ts";
import { evaluateStatistic, STATISTIC_NAMES } from "./expressions/statistics.ts";
import { TABLE_FUNCTIONS } from "./expressions/table-functions.ts";

export interface EvaluateOptions extends Reading {
  /** More element-wise functions. Each is called once per row, in row order, even on constants, so it may draw at random. */
  readonly functions?: ReadonlyMap<string, RowFunction>;
}

/** A column of the same name comes first. */
const TABLE_CONSTANTS: ReadonlyMap<string, number> = new Map([
  ...CONSTANTS,
  ...Object.entries({ TRUE: 1, FALSE: 0, true: 1, false: 0, NA: Number.NaN }),
]);

/** The functions whose value in a row depends on other rows. */
const ACROSS_ROWS: ReadonlyMap<string, (call: Call, scope: Scope) => UncheckedColumn> = new Map([
  ...STATISTIC_NAMES.map((name) => [name, evaluateStatistic] as const),
  ...ANOMALY_NAMES.map((name) => [name, evaluateAnomaly] as const),
  ...OVER_TIME_NAMES.map((name) => [name, evaluateOverTime] as const),
]);

export const looksBeyondRow = (expression: Expression): boolean =>
  callsAny(expression, (name) => ACROSS_ROWS.has(name));

/** What R and Stata call our functions. */
const OTHER_NAMES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    ifelse: "if",
    if_else: "if",
    cond: "if",
    ln: "log",
    ceil: "ceiling",
    "is.na": "is_missing",
    missing: "is_missing",
    inlist: "is_in",
    "as.character": "text",
    plogis: "inv_logit",
    qlogis: "logit",
    pnorm: "Phi",
    n: "count",
    l: "lag",
    L: "lag",
    shift: "lag",
    f: "lead",
    F: "lead",
    d: "diff",
    D: "diff",
    rollmean: "rolling_mean",
    frollmean: "rolling_mean",
    rollsum: "rolling_sum",
    frollsum: "rolling_sum",
    rle: "run_length",
    make_date: "date",
  }),
);

const constant = (value: number, { rowCount }: Table): Numbers => ({
  kind: "number",
  values: new Float64Array(rowCount).fill(value),
});

function evaluateName({ name, span }: Extract<Expression, { kind: "name" }>, { table, warn }: Scope): UncheckedColumn {
  const value = table.columns.has(name) ? undefined : TABLE_CONSTANTS.get(name);
  if (value !== undefined) return constant(value, table);
  const column = uncheckedColumnNamed(table, name, span);
  if (column.caution) warn(column.caution);
  return column;
}

function evaluateBinary(expression: Extract<Expression, { kind: "binary" }>, scope: Scope): UncheckedColumn {
  const { operator, left, right, span } = expression;
  if (COMPARISONS.has(operator)) {
    if ([left, right].some((side) => side.kind === "name" && side.name === "NA" && !scope.table.columns.has("NA"))) {
      refuse(
        span,
        "A comparison with NA is missing in every row.",
        'Test for missing values with is_missing(x). The label is "NA", in quotes.',
      );
    }
    return compare(expression, operator, operandOf(left, scope), operandOf(right, scope), scope);
  }
  const operation = ROW_OPERATORS.get(operator);
  if (!operation) {
    refuse(
      span,
      `"${operator}" joins the terms of a formula, and has no value here.`,
      operator === ":" ? 'Multiply with "*".' : 'Write "or".',
    );
  }
  const [x, y] = [numbersOf(left, scope), numbersOf(right, scope)];
  if (operator === "and" || operator === "or") return mapLogic(operation.apply, x, y);
  if (operator === "/" && y.instability) {
    scope.warn(
      `The divisor ${printExpression(right)} ${y.instability}, so ${printExpression(expression)} is unstable and may point the wrong way. ` +
        "A standardised value, scale(x, by = …), is stable.",
    );
  }
  const result = mapRows(expression, scope.table, operation.apply, [x, y]);
  return operator === "*" ? { ...result, instability: x.instability ?? y.instability } : result;
}

function refuseUnknownFunction({ callee }: Call, extra: Iterable<string>): never {
  if (callee.text === "factor") {
    refuse(callee.span, "factor() works only as a term of a formula.", "Use it in the formula, or write text() here.");
  }
  const ours = OTHER_NAMES.get(callee.text);
  const known = new Set([...ACROSS_ROWS.keys(), ...ROW_FUNCTIONS.keys(), ...TABLE_FUNCTIONS.keys(), ...extra]);
  refuse(
    callee.span,
    `There is no function "${callee.text}".`,
    ours ? `Write ${ours}() instead.` : suggest(callee.text, [...known], "functions"),
  );
}

function evaluateCall(call: Call, scope: Scope, extra: ReadonlyMap<string, RowFunction>): UncheckedColumn {
  const name = call.callee.text;
  if (!extra.has(name)) {
    const tableFunction = ACROSS_ROWS.get(name) ?? TABLE_FUNCTIONS.get(name);
    if (tableFunction) return tableFunction(call, scope);
  }
  const { arity, apply } = extra.get(name) ?? ROW_FUNCTIONS.get(name) ?? refuseUnknownFunction(call, extra.keys());
  const positional = Array.from({ length: arity }, (_, at) => "xyz"[at] ?? `x${at + 1}`);
  const inputs = bindArguments(call, { positional }).map((argument) => numbersOf(argument, scope));
  return mapRows(call, scope.table, apply, inputs);
}

/** Evaluates over the rows of `table` and no others. */
export function evaluateIn(
  root: Expression,
  table: Table,
  setting: Setting,
  options: EvaluateOptions,
): UncheckedColumn {
  const { functions = new Map(), onWarning, isKey } = options;
  const notes = new Set<string>();
  const scope: Scope = { ...setting, table, evaluate: visit, warn: (note) => notes.add(note) };

  function visit(expression: Expression): UncheckedColumn {
    const known = setting.shortcut?.(expression);
    if (known) return known;
    switch (expression.kind) {
      case "number":
        return constant(expression.value, table);
      case "text":
        return { kind: "text", codes: new Int32Array(table.rowCount), labels: [expression.value] };
      case "name":
        return evaluateName(expression, scope);
      case "parentheses":
        return visit(expression.inner);
      case "unary": {
        const apply = expression.operator === "-" ? numbers.neg : numbers.not;
        return mapRows(expression, table, apply, [numbersOf(expression.operand, scope)]);
      }
      case "binary":
        return evaluateBinary(expression, scope);
      case "call":
        return evaluateCall(expression, scope, functions);
    }
  }

  const result = isKey ? keyOf(root, scope) : visit(root);
  for (const note of notes) onWarning?.(note);
  return result;
}

/** Like `evaluate`, but leaves each fault in its row, for a column that may be used only in part or not at all. */
export function evaluateUnchecked(root: Expression, table: Table, options: EvaluateOptions = {}): UncheckedColumn {
  const { columns, encodings } = table;
  return columns instanceof PreparedColumns && looksBeyondRow(root)
    ? columns.evaluate(root, encodings, options)
    : evaluateIn(root, table, {}, options);
}

/** The expression's value in each row. It refuses to turn present values into missing ones, as log(0) would. */
export function evaluate(expression: Expression, table: Table, options?: EvaluateOptions): Column {
  return checked(evaluateUnchecked(expression, table, options));
}
