// Reading an expression whose values only name groups or levels.
import type { UncheckedColumn } from "../../core/table.ts";
import type { Expression } from "../../grammar/ast.ts";
import { printName } from "../../grammar/print.ts";
import { isMissing } from "../columns.ts";
import { labelAt, textColumn } from "../labels.ts";
import type { Scope } from "./scope.ts";

/** Like `scope.evaluate`, but a file's column that mixes numbers or dates with words gives its cells as written. */
export function keyOf(expression: Expression, scope: Scope): UncheckedColumn {
  const typed = scope.evaluate(expression);
  if (expression.kind !== "name") return typed;
  const { name } = expression;
  const source = scope.table.columns.get(name);
  if (source?.kind !== "lazy") return typed;

  const stray = typed.faults?.findIndex(Boolean) ?? -1;
  if (stray < 0) {
    const twins = typed.kind === "number" && spellingsOfOneNumber(typed.values, source.asText());
    if (twins) {
      scope.warn(
        `"${twins[0]}" and "${twins[1]}" in the column "${name}" are one number, and so one level. If they are two, use text(${printName(name)}).`,
      );
    }
    return typed;
  }

  const written = source.asText();
  // Labels have faults of their own, such as a broken letter, which no reading cures.
  if (written.faults?.[stray]) return written;
  scope.warn(
    `The column "${name}" has cells such as "${labelAt(written, stray)}" among its ${typed.kind === "number" ? "numbers" : "dates"}, so each spelling in it is a level. Empty any cell that means a missing value.`,
  );
  // NA stays missing, as it would be without the words.
  const isBlank = (row: number): boolean => isMissing(typed, row) && !typed.faults?.[row];
  const labels = textColumn(scope.table.rowCount, (row) => (isBlank(row) ? undefined : labelAt(written, row)));
  return { ...labels, faults: written.faults };
}

/** Codes such as 1.1 and 1.10, or 01 and 1, which as numbers cannot be told apart. */
function spellingsOfOneNumber(values: Float64Array, written: UncheckedColumn): [string, string] | undefined {
  const spellings = new Map<number, string>();
  for (let row = 0; row < values.length; row++) {
    const spelling = labelAt(written, row);
    if (spelling === undefined || Number.isNaN(values[row])) continue;
    const earlier = spellings.get(values[row]);
    if (earlier === undefined) spellings.set(values[row], spelling);
    else if (earlier !== spelling) return [earlier, spelling];
  }
  return undefined;
}
