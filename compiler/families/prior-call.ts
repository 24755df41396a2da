// The form of a prior as written: a known name with the right number of arguments.
import { refuse, suggest } from "../../core/problem.ts";
import type { Call, Expression } from "../../grammar/ast.ts";
import { DISTRIBUTIONS, type Distribution } from "./prior-distributions.ts";

export const PRIOR_SIGNATURES: ReadonlyMap<string, Distribution["args"]> = new Map<string, Distribution["args"]>([
  ...Object.entries(DISTRIBUTIONS).map(([name, { args }]) => [name, args] as const),
  ["lkj", [["eta", "positive"]]],
  ["constant", [["value", "real"]]],
  ["flat", []],
]);

/** Checks a prior's name and the number of its arguments, which needs no data. */
export function priorCall(expression: Expression): Call {
  const { span } = expression;
  if (expression.kind === "number") {
    refuse(span, "A number is not a prior.", `To fix the parameter, write constant(${expression.value}).`);
  }
  if (expression.kind !== "call" && expression.kind !== "name") {
    refuse(span, "This is not a prior.", "Name one distribution with its arguments, as in cauchy(0, 1).");
  }
  const call: Call =
    expression.kind === "call" ? expression : { kind: "call", callee: { text: expression.name, span }, args: [], span };
  const name = call.callee.text;
  const signature =
    PRIOR_SIGNATURES.get(name) ??
    refuse(call.callee.span, `There is no prior "${name}".`, suggest(name, [...PRIOR_SIGNATURES.keys()], "priors"));
  const fix = `Write ${name}(${signature.map(([argument]) => argument).join(", ")}), with numbers in that order.`;
  if (call.args.length !== signature.length) {
    const wanted = signature.length === 1 ? "1 argument" : `${signature.length} arguments`;
    refuse(span, `The prior ${name} takes ${wanted}, not ${call.args.length}.`, fix);
  }
  for (const argument of call.args) {
    if (argument.name) refuse(argument.name.span, "A prior's arguments have no names.", fix);
  }
  return call;
}
