// Finds the names that an expression uses.
import type { Expression } from "./ast.ts";

export type NameNode = Extract<Expression, { kind: "name" }>;

/** In the order written, with repeats. Callees and the names of arguments are not among them. */
export function namesIn(expression: Expression): NameNode[] {
  switch (expression.kind) {
    case "number":
    case "text":
      return [];
    case "name":
      return [expression];
    case "unary":
      return namesIn(expression.operand);
    case "binary":
      return namesIn(expression.left).concat(namesIn(expression.right));
    case "parentheses":
      return namesIn(expression.inner);
    case "call":
      return expression.args.flatMap((argument) => namesIn(argument.value));
  }
}
