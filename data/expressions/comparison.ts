// Comparing numbers with numbers, and text with text.
import { refuse, suggest } from "../../core/problem.ts";
import type { TextColumn, UncheckedColumn } from "../../core/table.ts";
import type { Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import { compareByCodePoint, valuesByLabel } from "../labels.ts";
import { mapRows, ROW_OPERATORS, type RowFunction } from "./element-wise.ts";
import type { Numbers, Scope } from "./scope.ts";

export const COMPARISONS: ReadonlySet<string> = new Set(["<", "<=", ">", ">=", "==", "!="]);

export interface Operand {
  readonly expression: Expression;
  readonly column: UncheckedColumn;
}

export const operandOf = (expression: Expression, scope: Scope): Operand => ({
  expression,
  column: scope.evaluate(expression),
});

/** Each row's position among `labels`, so that text compares as numbers do. */
function positionsIn(labels: readonly string[], column: UncheckedColumn & TextColumn): Numbers {
  const positions = new Map(labels.map((label, position) => [label, position]));
  const byCode = column.labels.map((label) => positions.get(label) as number);
  return { kind: "number", values: valuesByLabel(column, byCode), faults: column.faults };
}

function warnOfUnknownLabel(literal: Expression, { expression, column }: Operand, scope: Scope): void {
  if (literal.kind !== "text" || expression.kind === "text" || column.kind !== "text") return;
  if (column.labels.includes(literal.value)) return;
  const advice = column.labels.length > 0 ? ` ${suggest(literal.value, column.labels, "labels")}` : "";
  scope.warn(`${printExpression(expression)} is never "${literal.value}".${advice}`);
}

function refuseMixed(whole: Expression, text: Expression, number: Expression): never {
  const [shownText, shownNumber] = [printExpression(text), printExpression(number)];
  refuse(
    whole.span,
    `${shownText} is text and ${shownNumber} is a number, so they cannot be compared.`,
    number.kind === "name"
      ? `Compare ${shownNumber} with a number, or use text(${shownNumber}) for its labels.`
      : `Put a label or a date in quotes, as in "${shownNumber.replaceAll(" ", "")}".`,
  );
}

export function compare(whole: Expression, operator: string, left: Operand, right: Operand, scope: Scope): Numbers {
  const { apply } = ROW_OPERATORS.get(operator) as RowFunction;
  const [a, b] = [left.column, right.column];
  if (a.kind === "number" && b.kind === "number") return mapRows(whole, scope.table, apply, [a, b]);
  if (a.kind === "number") refuseMixed(whole, right.expression, left.expression);
  if (b.kind === "number") refuseMixed(whole, left.expression, right.expression);
  if (operator === "==" || operator === "!=") {
    warnOfUnknownLabel(left.expression, right, scope);
    warnOfUnknownLabel(right.expression, left, scope);
  }
  const labels = [...new Set([...a.labels, ...b.labels])].sort(compareByCodePoint);
  return mapRows(whole, scope.table, apply, [positionsIn(labels, a), positionsIn(labels, b)]);
}
