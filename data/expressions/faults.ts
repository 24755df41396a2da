// Faults in computed columns: where they arise, and how they travel.
import type { Fault, Table, UncheckedColumn } from "../../core/table.ts";
import type { Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import { describeRow, isMissing } from "../columns.ts";
import { operandsOf } from "./scope.ts";

/** A missing result takes the first fault among its row's inputs. A present one did not need them. */
export function inheritFaults<T extends UncheckedColumn>(result: T, inputs: readonly UncheckedColumn[]): T {
  const sources = inputs.flatMap(({ faults }) => (faults ? [faults] : []));
  if (sources.length === 0) return result;
  const faults = Array.from(sources[0], (_, row) =>
    isMissing(result, row) ? (sources.find((source) => source[row])?.[row] ?? result.faults?.[row]) : undefined,
  );
  return { ...result, faults };
}

function fixFor(expression: Expression): string {
  if (expression.kind === "binary" && (expression.operator === "/" || expression.operator === "%")) {
    const divisor = printExpression(expression.right);
    return `Leave such rows out with "filter: ${divisor} != 0", or choose their value with if(${divisor} != 0, …, …).`;
  }
  if (expression.kind === "call" && /^(?:log|log2|log10|sqrt)$/.test(expression.callee.text)) {
    const x = printExpression(expression.args[0].value);
    const isRoot = expression.callee.text === "sqrt";
    const test = `${x} ${isRoot ? ">=" : ">"} 0`;
    const zeros = isRoot ? "" : ` For counts with zeros, log1p(${x}) is usual.`;
    return `Leave such rows out with "filter: ${test}", or choose their value with if(${test}, …, …).${zeros}`;
  }
  return "Leave such rows out with a filter, or choose their value with if(test, …, …).";
}

/** The fault of an element-wise step that made NaN or an infinity out of present values. */
export function nonFiniteFault(
  expression: Expression,
  table: Table,
  row: number,
  inputs: readonly Float64Array[],
): Fault {
  return () => {
    const causes = operandsOf(expression).flatMap((operand, at) =>
      operand.kind === "number" ? [] : [`${printExpression(operand)} is ${Number(inputs[at][row].toPrecision(6))}`],
    );
    const where = causes.length > 0 ? `, where ${causes.join(" and ")}` : "";
    const message = `${printExpression(expression)} has no finite value on ${describeRow(table, row)}${where}.`;
    return { message, fix: fixFor(expression), place: expression.span };
  };
}
