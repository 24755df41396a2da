// The left side of a formula: an expression, or lme4's `cbind(successes, failures)`.
import { refuse } from "../../core/problem.ts";
import type { Argument, Expression } from "../../grammar/ast.ts";
import type { FamilySpec } from "../../grammar/spec.ts";
import { unshielded } from "./variable.ts";

export interface ResponseSide {
  readonly response: Expression;
  /** The family's data arguments that follow from this side. */
  readonly data: readonly Argument[];
}

export function readResponse(side: Expression, family: FamilySpec): ResponseSide {
  if (side.kind !== "call" || !["cbind", "mvbind"].includes(side.callee.text)) {
    return { response: unshielded(side), data: [] };
  }
  const { callee, args, span } = side;
  if (callee.text !== "cbind" || args.length !== 2 || !family.data.some(({ name }) => name.value === "trials")) {
    refuse(
      span,
      "Several responses in one model are not available in this version.",
      "Write one model for each. cbind(successes, failures) works with a family that takes trials.",
    );
  }
  const [left, right] = args.map(({ value }) => value);
  const trials: Expression = { kind: "binary", operator: "+", left, right, span };
  return { response: left, data: [{ name: { text: "trials", span }, value: trials }] };
}
