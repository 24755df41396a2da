// Reads a call of `ar1()` or `rw()` before any data are seen.
import { refuse, type Span } from "../../core/problem.ts";
import { bindArguments } from "../../data/expressions/scope.ts";
import type { Call } from "../../grammar/ast.ts";
import { readVariable, type Variable } from "./variable.ts";

export interface PeriodTerms {
  readonly kind: "ar1" | "rw";
  /** Read as labels. */
  readonly time: Variable;
  readonly span: Span;
}

export function readPeriods(call: Call): PeriodTerms {
  const [time] = bindArguments(call, { positional: ["time"] });
  const kind = call.callee.text as PeriodTerms["kind"];
  if (time.kind === "binary" && ["|", ":", "+"].includes(time.operator)) {
    refuse(
      time.span,
      `${kind}() takes one column of times, and all rows of a period share its effect.`,
      `Write ${kind}(year), or build the time, as in ${kind}(date(year, month)).`,
    );
  }
  return { kind, time: { ...readVariable(time), isFactor: true }, span: call.span };
}
