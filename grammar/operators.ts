// How tightly each operator binds, for the parser and the printer alike.
import type { BinaryOperator } from "./ast.ts";

/** From loosest to tightest. */
export const BINDING = {
  enclosedBar: 0,
  or: 1,
  and: 2,
  not: 3,
  comparison: 4,
  sum: 5,
  bareBar: 6,
  product: 7,
  interaction: 8,
  sign: 9,
  power: 10,
  operand: 11,
} as const;

const BINARY_BINDING: Record<BinaryOperator, number> = {
  or: BINDING.or,
  and: BINDING.and,
  "<": BINDING.comparison,
  "<=": BINDING.comparison,
  ">": BINDING.comparison,
  ">=": BINDING.comparison,
  "==": BINDING.comparison,
  "!=": BINDING.comparison,
  "+": BINDING.sum,
  "-": BINDING.sum,
  "|": BINDING.bareBar,
  "||": BINDING.bareBar,
  "*": BINDING.product,
  "/": BINDING.product,
  "%": BINDING.product,
  ":": BINDING.interaction,
  "^": BINDING.power,
};

export const isBar = (operator: string): boolean => operator === "|" || operator === "||";

/** An operator is `enclosed` when it stands directly in parentheses that are not a call's. */
export const bindingOf = (operator: BinaryOperator, enclosed = false): number =>
  enclosed && isBar(operator) ? BINDING.enclosedBar : BINARY_BINDING[operator];

/** The loosest binding that the right operand may have. Only `^` groups from the right, and it admits a sign: 2^-x. */
export const rightBinding = (binding: number): number => (binding === BINDING.power ? BINDING.sign : binding + 1);
