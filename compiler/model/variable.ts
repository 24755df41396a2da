// The leaves of the term algebra: a column, an expression of columns, `I()` or `factor()`.
import { refuse } from "../../core/problem.ts";
import type { Call, Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";

export type Form =
  | { readonly kind: "poly"; readonly degree: number; readonly isRaw: boolean }
  /** `cuts` are the cut points, or the number of bins. `reference` is a value in the reference bin. */
  | { readonly kind: "bins"; readonly cuts: readonly number[] | number; readonly reference?: number }
  | { readonly kind: "hinge"; readonly knots: readonly number[] };

/** How a nonlinear term makes columns of its input. All lags of the term have the shape of the unlagged one. */
export interface Shape {
  readonly form: Form;
  readonly key: string;
  readonly input: Expression;
}

export interface Variable {
  /** Equal for two variables exactly when they are the same. */
  readonly key: string;
  /** As in parameter names. */
  readonly label: string;
  readonly expression: Expression;
  /** Whether it is a factor even if its values are numbers. */
  readonly isFactor: boolean;
  /** With one, `expression` is the input. */
  readonly shape?: Shape;
}

/** These have no single column of values. */
const WHOLE_TERMS = ["fe", "gp", "s", "poly", "bins", "hinge", "lags", "within_between", "ar1", "rw"];
const PLAIN_GROUP = "Name the grouping column itself, as in (1 | g).";
const UNAVAILABLE: ReadonlyMap<string, string> = new Map([
  ...["t2", "te", "ti"].map((name) => [name, "Use gp(a, b) for a surface."] as const),
  ...["bs", "ns", "cut"].map((name) => [name, "Use s(x), poly(x, 3), bins(x, n = 5) or hinge(x, 30)."] as const),
  ...["mo", "cs", "i", "C", "relevel", "ordered"].map((name) => [name, "Use factor(x) for categories."] as const),
  ...["me", "mi"].map((name) => [name, "Use the column as it was measured."] as const),
  ...["ar", "ma", "arma", "rw1"].map((name) => [name, "Use ar1(period) or rw(period) for period effects."] as const),
  ["car", "Use gp(lat, lon) for effects in space."],
  ...["gr", "mm"].map((name) => [name, PLAIN_GROUP] as const),
]);

/** A column's name without backticks, and anything else as it would be typed. */
export const labelOf = (expression: Expression): string =>
  expression.kind === "name" ? expression.name : printExpression(expression);

export function soleArgument(call: Call): Expression {
  if (call.args.length !== 1 || call.args[0].name !== undefined) {
    const name = call.callee.text;
    refuse(call.span, `${name}() takes one argument, without a name.`, `Write ${name}(x).`);
  }
  return call.args[0].value;
}

/** The expression that `I()` shields from the term algebra. */
export const unshielded = (expression: Expression): Expression =>
  expression.kind === "call" && expression.callee.text === "I" ? soleArgument(expression) : expression;

export function readVariable(expression: Expression): Variable {
  checkIsVariable(expression);
  const key = printExpression(expression);
  if (expression.kind === "call" && ["factor", "as.factor"].includes(expression.callee.text)) {
    const inner = soleArgument(expression);
    const label = inner.kind === "name" ? inner.name : key;
    return { key: `factor(${printExpression(inner)})`, label, expression: inner, isFactor: true };
  }
  return { key, label: labelOf(expression), expression: unshielded(expression), isFactor: false };
}

/** The numeric argument of a term such as `s()`. Arithmetic needs no `I()` there. */
export function readInput(expression: Expression, { callee }: Call): Variable {
  const isArithmetic = expression.kind === "unary" || expression.kind === "binary";
  const variable = readVariable(
    isArithmetic
      ? { kind: "call", callee: { ...callee, text: "I" }, args: [{ value: expression }], span: expression.span }
      : expression,
  );
  if (variable.isFactor) refuse(expression.span, `${callee.text}() needs numbers, not categories.`, "Remove factor().");
  return isArithmetic ? { ...variable, label: printExpression(expression) } : variable;
}

function checkIsVariable(expression: Expression): void {
  const { span } = expression;
  if (expression.kind === "number") {
    refuse(
      span,
      `The number ${expression.value} cannot stand here: in a formula, + - * / and : combine terms.`,
      "Put arithmetic inside I(), as in I(x / 100). On its own, 0 removes the intercept and 1 keeps it.",
    );
  }
  if (expression.kind === "text") {
    refuse(span, "Text in quotes is not a term.", `To name a column, use backticks: \`${expression.value}\`.`);
  }
  if (expression.kind === "unary" && expression.operator === "-") {
    refuse(span, "A minus cannot stand here.", "Write a - b to remove a term, or I(-x) to negate a column.");
  }
  if (expression.kind === "call" && WHOLE_TERMS.includes(expression.callee.text)) {
    refuse(span, `${expression.callee.text}() cannot stand inside this term.`, "Add it to the formula on its own.");
  }
  if (expression.kind === "call" && UNAVAILABLE.has(expression.callee.text)) {
    const name = expression.callee.text;
    refuse(expression.callee.span, `${name}() is not available in this version.`, UNAVAILABLE.get(name) as string);
  }
  if (expression.kind === "binary" && expression.operator === "^" && isSumOfTerms(expression.left)) {
    refuse(
      span,
      "A power of a sum is ambiguous: R reads it as interactions, and here x^2 is the square.",
      `Write I(${printExpression(expression)}) for the power, or a * b for the interactions.`,
    );
  }
}

function isSumOfTerms(expression: Expression): boolean {
  if (expression.kind !== "parentheses") return false;
  const { inner } = expression;
  return inner.kind === "binary" && inner.operator === "+" && ![inner.left.kind, inner.right.kind].includes("number");
}
