// Reads a call of `s()` before any data are seen.
import { refuse, type Span } from "../../core/problem.ts";
import { bindArguments } from "../../data/expressions/scope.ts";
import type { Call } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import { wholeNumberIn } from "./constants.ts";
import { MOST_KNOTS } from "./limits.ts";
import { readInput, readVariable, type Variable } from "./variable.ts";

export interface Smooth {
  /** As it would be typed. */
  readonly label: string;
  readonly input: Variable;
  readonly by?: Variable;
  readonly knots?: number;
  readonly span: Span;
}

export const FEWEST_KNOTS = 3;

export function readSmooth(call: Call): Smooth {
  const { args, span } = call;
  if (args.filter(({ name }) => !name).length > 1) {
    refuse(
      span,
      "s() takes one input.",
      "Write gp(a, b) for a surface, s(x)|g for pooled curves by group, or s(x, k = 20) for more knots.",
    );
  }
  const [x, k, by, bs] = bindArguments(call, { positional: ["x"], named: ["k", "by", "bs"] });
  if (bs && !(bs.kind === "text" && bs.value === "cr")) {
    refuse(bs.span, 's() has one basis: the natural cubic spline, which mgcv calls "cr".', "Remove bs.");
  }
  return {
    label: printExpression(call),
    input: readInput(x, call),
    by: by && readVariable(by),
    knots: k && wholeNumberIn(k, [FEWEST_KNOTS, MOST_KNOTS], "k", "s(x, k = 20)"),
    span,
  };
}
