// Applying a spec's `filter` and `derive` to its table.
import { refuse } from "../core/problem.ts";
import type { Table } from "../core/table.ts";
import type { Expression } from "../grammar/ast.ts";
import { printExpression } from "../grammar/print.ts";
import type { Definition, Spec } from "../grammar/spec.ts";
import { namesIn } from "../grammar/walk.ts";
import { allRows, takeRows } from "./columns.ts";
import { evaluate, evaluateUnchecked } from "./evaluate.ts";
import { usesStatistic } from "./expressions/statistics.ts";

type Warn = (note: string) => void;

function refuseForwardUse(derive: readonly Definition[], table: Table): void {
  const pending = new Set(derive.map(({ name }) => name.value).filter((name) => !table.columns.has(name)));
  for (const { name, expression } of derive) {
    const early = namesIn(expression).find((used) => pending.has(used.name));
    if (early?.name === name.value) {
      refuse(
        early.span,
        `"${name.value}" is defined in terms of itself.`,
        "Use a column of the file, or one derived above it.",
      );
    }
    if (early)
      refuse(
        early.span,
        `"${early.name}" is used before it is derived.`,
        `Move "${early.name}" above "${name.value}".`,
      );
    pending.delete(name.value);
  }
}

function withDerived(table: Table, derive: readonly Definition[], onWarning?: Warn): Table {
  const columns = new Map(table.columns);
  const extended = { ...table, columns };
  for (const { name, expression } of derive)
    columns.set(name.value, evaluateUnchecked(expression, extended, { onWarning }));
  return extended;
}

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
    if (usesStatistic(expression)) {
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

function applyFilter(filter: Expression, derive: readonly Definition[], table: Table, warn: Warn): Table {
  const cautions: string[] = [];
  const onWarning = (note: string) => cautions.push(note);
  const test = evaluate(filter, withDerived(table, neededBy(filter, derive, table)), { onWarning });
  if (test.kind === "text" || test.values.some((value) => value !== 0 && value !== 1 && !Number.isNaN(value))) {
    refuse(
      filter.span,
      "The filter is not true or false in every row.",
      'Write a condition, such as year <= 2009 or region != "Bay".',
    );
  }
  const kept = allRows(table.rowCount).filter((row) => test.values[row] === 1);
  if (kept.length === 0) {
    refuse(
      filter.span,
      `The filter keeps none of the ${table.rowCount} rows of ${table.origin.file}.`,
      cautions.join(" ") || "Check its values against the data, or remove it.",
    );
  }
  cautions.forEach(warn);
  const unknown = test.values.filter(Number.isNaN).length;
  if (unknown > 0)
    warn(`The filter left out ${unknown} ${unknown === 1 ? "row" : "rows"} where it met a missing value.`);
  return takeRows(table, kept);
}

/** The filtered rows with their derived columns, and what the user should be told about them. */
export function prepareTable(
  { filter, derive }: Pick<Spec, "filter" | "derive">,
  table: Table,
): { table: Table; notes: string[] } {
  const notes = new Set(table.origin.notes);
  const warn = (note: string) => notes.add(note);
  refuseForwardUse(derive, table);
  const filtered = filter ? applyFilter(filter, derive, table, warn) : table;
  return { table: withDerived(filtered, derive, warn), notes: [...notes] };
}
