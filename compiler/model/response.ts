// The left side of a formula, with brms's `y | trials(n)` and lme4's `cbind(successes, failures)`.
import { refuse } from "../../core/problem.ts";
import type { Argument, Call, Expression } from "../../grammar/ast.ts";
import type { FamilySpec } from "../../grammar/spec.ts";
import { isBar, summandsOf } from "./terms.ts";
import { soleArgument, unshielded } from "./variable.ts";

export interface ResponseSide {
  readonly response: Expression;
  /** The family's data arguments that were written on this side. */
  readonly data: readonly Argument[];
}

export function readResponse(left: Expression, family: FamilySpec): ResponseSide {
  // The bar binds tighter than +, so it is in the first summand of y | trials(n) + weights(w).
  const [first, ...others] = summandsOf(left).map(({ summand }) => summand);
  if (isBar(first)) {
    return { response: unshielded(first.left), data: [first.right, ...others].map((call) => addition(call, family)) };
  }
  if (left.kind === "call" && ["cbind", "mvbind"].includes(left.callee.text)) return successesAndFailures(left, family);
  return { response: unshielded(left), data: [] };
}

const takes = (family: FamilySpec, argument: string): boolean =>
  family.data.some(({ name }) => name.value === argument);

function addition(expression: Expression, family: FamilySpec): Argument {
  if (expression.kind !== "call" || !takes(family, expression.callee.text)) {
    const names = family.data.map(({ name }) => `${name.value}()`);
    refuse(
      expression.span,
      `This addition to the response is not available in this version for the family ${family.name.value}.`,
      names.length > 0 ? `Only ${names.join(" and ")} may follow the bar.` : "Remove the bar and what follows it.",
    );
  }
  return { name: expression.callee, value: soleArgument(expression) };
}

function successesAndFailures(call: Call, family: FamilySpec): ResponseSide {
  if (call.callee.text !== "cbind" || call.args.length !== 2 || !takes(family, "trials")) {
    refuse(
      call.span,
      "Several responses in one model are not available in this version.",
      "Write one model for each. cbind(successes, failures) works with a family that takes trials.",
    );
  }
  const { span } = call;
  const [left, right] = call.args.map(({ value }) => value);
  const trials: Expression = { kind: "binary", operator: "+", left, right, span };
  return { response: left, data: [{ name: { text: "trials", span }, value: trials }] };
}
