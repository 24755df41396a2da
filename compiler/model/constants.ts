// The numbers and switches that a term takes as arguments, which must be known before any data are seen.
import { refuse } from "../../core/problem.ts";
import type { Expression } from "../../grammar/ast.ts";

const TRUTHS = new Map(Object.entries({ TRUE: true, true: true, FALSE: false, false: false }));

function typedNumber(expression: Expression): number | undefined {
  if (expression.kind === "number") return expression.value;
  if (expression.kind !== "unary" || expression.operator !== "-" || expression.operand.kind !== "number") return;
  return -expression.operand.value;
}

/** `role` starts a sentence, and `usage` is a call to copy. */
export const numberIn = (expression: Expression, role: string, usage: string): number =>
  typedNumber(expression) ?? refuse(expression.span, `${role} must be a number.`, `Write ${usage}.`);

export function wholeNumberIn(
  expression: Expression,
  [least, most]: readonly [number, number],
  role: string,
  usage: string,
): number {
  const value = typedNumber(expression);
  if (value !== undefined && Number.isInteger(value) && value >= least && value <= most) return value;
  return refuse(expression.span, `${role} must be a whole number from ${least} to ${most}.`, `Write ${usage}.`);
}

export const truthIn = (expression: Expression, role: string): boolean =>
  (expression.kind === "name" ? TRUTHS.get(expression.name) : undefined) ??
  refuse(expression.span, `${role} must be TRUE or FALSE.`, "Write one of the two, or leave it out.");

/** Numbers that are listed one by one, or in R's `c()`. */
export function risingNumbers(listed: readonly Expression[], noun: string, usage: string): number[] {
  const each = listed.flatMap((one) =>
    one.kind === "call" && one.callee.text === "c" && one.args.length > 0 ? one.args.map(({ value }) => value) : one,
  );
  const values = each.map((one) => numberIn(one, `A ${noun}`, usage));
  const early = values.findIndex((value, at) => at > 0 && value <= values[at - 1]);
  if (early > 0) refuse(each[early].span, `Each ${noun} must be larger than the one before.`, `Write ${usage}.`);
  return values;
}
