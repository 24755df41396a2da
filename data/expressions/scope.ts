// What the parts of the evaluator share: the table, and the checks on a call's arguments.
import { refuse } from "../../core/problem.ts";
import type { Table, UncheckedColumn } from "../../core/table.ts";
import type { Call, Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import type { Setting } from "./setting.ts";

export interface Scope extends Setting {
  readonly table: Table;
  evaluate(expression: Expression): UncheckedColumn;
  warn(note: string): void;
}

export type Numbers = Extract<UncheckedColumn, { kind: "number" }>;

export function asNumbers(column: UncheckedColumn, expression: Expression): Numbers {
  if (column.kind === "number") return column;
  const text = printExpression(expression);
  refuse(
    expression.span,
    `${text} is text, but a number is needed here.`,
    expression.kind === "text"
      ? "Remove the quotes. A column name with spaces goes in backticks."
      : `Compare it with a label, as in ${text} == ${JSON.stringify(column.labels[0] ?? "a")}.`,
  );
}

export const numbersOf = (expression: Expression, scope: Scope): Numbers =>
  asNumbers(scope.evaluate(expression), expression);

export function operandsOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case "unary":
      return [expression.operand];
    case "binary":
      return [expression.left, expression.right];
    case "parentheses":
      return [expression.inner];
    case "call":
      return expression.args.map(({ value }) => value);
    default:
      return [];
  }
}

export interface Signature {
  /** The arguments that may be given by position, in order. */
  readonly positional: readonly string[];
  /** How many of them must be given. All, unless stated. */
  readonly required?: number;
  readonly named?: readonly string[];
}

/** The call's arguments, in the order of `positional` and then `named`. Optional ones may be undefined. */
export function bindArguments(
  call: Call,
  { positional, required = positional.length, named = [] }: Signature,
): Expression[] {
  const callee = call.callee.text;
  const names = [...positional, ...named];
  const usage = `Write ${callee}(${[...positional, ...named.map((name) => `${name} = …`)].join(", ")}).`;
  const bound = new Map<string, Expression>();
  for (const { name, value } of call.args) {
    if (!name) continue;
    if (name.text === "na.rm") refuse(name.span, "Statistics always skip missing values.", "Remove na.rm.");
    if (!names.includes(name.text)) refuse(name.span, `${callee}() has no argument "${name.text}".`, usage);
    if (bound.has(name.text)) refuse(name.span, `${callee}() is given "${name.text}" twice.`, usage);
    bound.set(name.text, value);
  }
  for (const { value } of call.args.filter((argument) => !argument.name)) {
    const free = positional.find((name) => !bound.has(name));
    const byRow =
      callee === "min" || callee === "max" ? ` To compare two values in each row, use p${callee}(x, y).` : "";
    if (!free) refuse(value.span, `${callee}() is given too many arguments.`, usage + byRow);
    bound.set(free, value);
  }
  if (positional.slice(0, required).some((name) => !bound.has(name))) {
    refuse(call.span, `${callee}() needs ${required} ${required === 1 ? "argument" : "arguments"}.`, usage);
  }
  return names.map((name) => bound.get(name) as Expression);
}

/** Whether the expression calls, at any depth, a function that passes the test. */
export function callsAny(expression: Expression, test: (name: string) => boolean): boolean {
  return (
    (expression.kind === "call" && test(expression.callee.text)) ||
    operandsOf(expression).some((operand) => callsAny(operand, test))
  );
}

/** Whether every present value is 1 or 0. */
export function isCondition(column: UncheckedColumn): column is Numbers {
  return column.kind === "number" && column.values.every((value) => value === 0 || value === 1 || Number.isNaN(value));
}
