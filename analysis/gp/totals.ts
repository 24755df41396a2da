// A column added up within groups, such as the people displaced in each country.
import { refuse } from "../../core/problem.ts";
import type { Table } from "../../core/table.ts";
import { evaluate } from "../../data/evaluate.ts";
import { groupRows } from "../../data/groups.ts";
import type { Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import type { Totals } from "./ranking.ts";

/** A row that lacks either value is left out. */
export function totalsOf(of: Expression, by: Expression, table: Table): Totals {
  const column = evaluate(of, table);
  if (column.kind === "text") refuse(of.span, "Text cannot be added up.", "Name a column of numbers.");
  const { index, levels } = groupRows([evaluate(by, table, { isKey: true })]);
  const groups = levels.map((label) => ({ label, total: 0, rows: 0 }));
  for (let row = 0; row < table.rowCount; row++) {
    if (index[row] < 0 || Number.isNaN(column.values[row])) continue;
    groups[index[row]].total += column.values[row];
    groups[index[row]].rows++;
  }
  return {
    of: printExpression(of),
    by: printExpression(by),
    groups: groups.filter(({ rows }) => rows > 0).sort((a, b) => b.total - a.total),
  };
}
