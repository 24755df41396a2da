// The rows that a spec's `filter` keeps.
import { refuse } from "../core/problem.ts";
import type { Table } from "../core/table.ts";
import type { Expression } from "../grammar/ast.ts";
import { printExpression } from "../grammar/print.ts";
import type { Definition } from "../grammar/spec.ts";
import { namesIn } from "../grammar/walk.ts";
import { rowsWhere } from "./columns.ts";
import { evaluate } from "./evaluate.ts";
import { callsAny, isCondition } from "./expressions/scope.ts";
import { STATISTIC_NAMES } from "./expressions/statistics.ts";
import { withDerived } from "./stages.ts";

/** The derived columns that the filter needs, directly or through others. They must not depend on which rows it keeps. */
function neededBy(filter: Expression, derive: readonly Definition[], table: Table): Definition[] {
  const uses = new Map(namesIn(filter).map(({ name, span }) => [name, span]));
  for (const { name } of derive) {
    if (uses.has(name.value) && table.columns.has(name.value)) {
      refuse(
        uses.get(name.value),
        `"${name.value}" could be the file's column or the derived one.`,
        "Give the derived column a name of its own.",
      );
    }
  }
  const needed: Definition[] = [];
  for (const definition of derive.toReversed()) {
    const { name, expression } = definition;
    const span = uses.get(name.value);
    if (!span) continue;
    if (callsAny(expression, (callee) => STATISTIC_NAMES.includes(callee))) {
      refuse(
        span,
        `The filter depends on "${name.value}", whose statistic is computed from the rows that the filter keeps.`,
        `Write ${printExpression(expression)} in the filter itself, where it sees every row.`,
      );
    }
    for (const used of namesIn(expression)) uses.set(used.name, span);
    needed.unshift(definition);
  }
  return needed;
}

export function filterRows(
  filter: Expression,
  derive: readonly Definition[],
  table: Table,
  warn: (note: string) => void,
): Int32Array {
  const cautions: string[] = [];
  const onWarning = (note: string) => cautions.push(note);
  const test = evaluate(filter, withDerived(table, neededBy(filter, derive, table)), { onWarning });
  if (!isCondition(test)) {
    refuse(
      filter.span,
      "The filter is not true or false in every row.",
      'Write a condition, such as year <= 2009 or region != "Bay".',
    );
  }
  const kept = rowsWhere(table.rowCount, (row) => test.values[row] === 1);
  if (kept.length === 0) {
    refuse(
      filter.span,
      `The filter keeps none of the ${table.rowCount} rows of ${table.origin.file}.`,
      cautions.join(" ") || "Check its values against the data, or remove it.",
    );
  }
  cautions.forEach(warn);
  const unknown = rowsWhere(table.rowCount, (row) => Number.isNaN(test.values[row])).length;
  if (unknown > 0)
    warn(`The filter left out ${unknown} ${unknown === 1 ? "row" : "rows"} where it met a missing value.`);
  return kept;
}
