// From a prior as written, such as `normal(0, 2.5)`, to its distribution and checked arguments.
import { refuse } from "../../core/problem.ts";
import type { Table } from "../../core/table.ts";
import { evaluate } from "../../data/evaluate.ts";
import type { Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import { PRIOR_SIGNATURES, priorCall } from "../families/prior-call.ts";
import { DISTRIBUTIONS, type Distribution, type DistributionName } from "../families/prior-distributions.ts";
import type { Prior } from "./model.ts";

export type WrittenPrior = Prior | { readonly kind: "lkj"; readonly eta: number };

/** Arguments may use statistics of the columns of `table`. */
export function readPrior(expression: Expression, table: Table): WrittenPrior {
  const call = priorCall(expression);
  const name = call.callee.text;
  const args = (PRIOR_SIGNATURES.get(name) as Distribution["args"]).map(([argument, range], position) => {
    const written = call.args[position].value;
    const value = oneNumber(written, table);
    if (range === "positive" && value <= 0) {
      refuse(written.span, `The argument ${argument} of ${name} must be above 0, but it is ${value}.`, "Raise it.");
    }
    return value;
  });
  if (name === "lkj") return { kind: "lkj", eta: args[0] };
  if (name === "constant") return { kind: "constant", value: args[0], isDefault: false };
  if (name === "flat") return { kind: "flat", isDefault: false };
  const prior: Prior = { kind: "distribution", name: name as DistributionName, args, isDefault: false };
  const [lower, upper] = supportOf(prior);
  if (lower >= upper) {
    refuse(call.span, `This prior covers no values: it runs from ${lower} to ${upper}.`, "Put the lower bound first.");
  }
  return prior;
}

export function supportOf(prior: Prior): readonly [lower: number, upper: number] {
  if (prior.kind !== "distribution") return [-Infinity, Infinity];
  const { support }: Distribution = DISTRIBUTIONS[prior.name];
  return support(...prior.args);
}

function oneNumber(expression: Expression, table: Table): number {
  const column = expression.kind === "number" ? undefined : evaluate(expression, table);
  const values = expression.kind === "number" ? [expression.value] : column?.kind === "number" ? column.values : [NaN];
  const first = values[0];
  if (!Number.isFinite(first) || values.some((value) => value !== first)) {
    refuse(
      expression.span,
      `A prior's argument must be one finite number, which ${printExpression(expression)} is not.`,
      "Write a number, or a statistic of the whole table such as sd(x).",
    );
  }
  return first;
}
