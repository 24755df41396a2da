// Whether a model's predictors read its own response, so that outcomes must be hidden from them or simulated for them.
import { expressionsOf } from "../../compiler/model/build.ts";
import type { Table } from "../../core/table.ts";
import { OVER_TIME_NAMES } from "../../data/expressions/over-time.ts";
import { operandsOf } from "../../data/expressions/scope.ts";
import { lineageOf, responseColumn } from "../../data/lineage.ts";
import type { Expression } from "../../grammar/ast.ts";
import type { Definition, ModelSpec, Spec } from "../../grammar/spec.ts";

type Derived = Pick<Spec, "derive" | "families">;

const reads = (column: string | undefined, expression: Expression, derive: readonly Definition[]): boolean =>
  column !== undefined && lineageOf(expression, derive).fileColumns.includes(column);

/** In any way, as by `mean(y, by = region)`. `table` is prepared or replayed. */
export function readsResponse(spec: Derived, entry: ModelSpec, table: Table): boolean {
  const column = responseColumn(spec, entry.formula);
  return expressionsOf(entry, table, spec.families).some((read) => reads(column, read, spec.derive));
}

/** In other periods, as by `lag(y)`. */
export function feedsBack(spec: Derived, entry: ModelSpec, table: Table): boolean {
  const { derive } = spec;
  const column = responseColumn(spec, entry.formula);
  const lags = (expression: Expression, above: readonly Definition[]): boolean =>
    expression.kind === "call" && OVER_TIME_NAMES.includes(expression.callee.text)
      ? reads(column, expression, above)
      : operandsOf(expression).some((operand) => lags(operand, above));
  const isLagged = (step: Definition): boolean => lags(step.expression, derive.slice(0, derive.indexOf(step)));
  return expressionsOf(entry, table, spec.families).some(
    (read) => lags(read, derive) || lineageOf(read, derive).definitions.some(isLagged),
  );
}
