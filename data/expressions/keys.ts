// Reading an expression whose values only name groups or levels.
import { refuse } from "../../core/problem.ts";
import type { UncheckedColumn } from "../../core/table.ts";
import type { Expression } from "../../grammar/ast.ts";
import { printExpression, printName } from "../../grammar/print.ts";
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
    const twins = typed.kind === "number" && typed.hasSpellings && spellingsOfOneNumber(typed.values, source.asText());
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
  if (written.kind !== "text") return undefined;
  const { codes, labels } = written;
  const isSeen = new Uint8Array(labels.length);
  const spellings = new Map<number, string>();
  for (let row = 0; row < values.length; row++) {
    if (codes[row] < 0 || isSeen[codes[row]] || Number.isNaN(values[row])) continue;
    isSeen[codes[row]] = 1;
    const earlier = spellings.get(values[row]);
    if (earlier !== undefined) return [earlier, labels[codes[row]]];
    spellings.set(values[row], labels[codes[row]]);
  }
  return undefined;
}

/** Several keys are written `c(a, b)` or, as in a formula, `a:b`. */
export function keysIn(by: Expression): Expression[] {
  if (by.kind === "parentheses") return keysIn(by.inner);
  if (by.kind === "binary" && by.operator === ":") return [...keysIn(by.left), ...keysIn(by.right)];
  if (by.kind === "call" && by.callee.text === "c" && by.args.length > 0)
    return by.args.flatMap(({ value }) => keysIn(value));
  if (by.kind === "text")
    refuse(
      by.span,
      "A key in quotes is the same text in every row.",
      `Write by = ${by.value} to group by that column.`,
    );
  if (
    by.kind === "binary" &&
    (by.operator === "+" || by.operator === "*") &&
    by.left.kind === "name" &&
    by.right.kind === "name"
  ) {
    refuse(
      by.span,
      `This would group by the value of ${printExpression(by)}, and not by both columns.`,
      `Write by = c(${printExpression(by.left)}, ${printExpression(by.right)}), or I(${printExpression(by)}) for the value.`,
    );
  }
  return [by];
}
