// Prints a syntax tree in one canonical spelling that parses back to the same tree.
import type { Argument, Expression, Formula } from "./ast.ts";
import { BINDING, bindingOf, isBar, rightBinding } from "./operators.ts";
import { isPlainName, quote } from "./tokens.ts";

/** Written parentheses are kept, and a tree that was built by hand gets those that it needs. */
export function printExpression(expression: Expression): string {
  return print(expression, BINDING.enclosedBar);
}

export function printFormula({ response, right }: Formula): string {
  return `${printExpression(response)} ~ ${printExpression(right)}`;
}

/** A name as it must be typed: in backticks unless it is plain. */
export function printName(name: string): string {
  return isPlainName(name) ? name : quote(name, "`");
}

function print(expression: Expression, loosest: number, enclosed = false): string {
  const wrap = (binding: number, text: string) => (binding < loosest ? `(${text})` : text);
  switch (expression.kind) {
    case "number":
      return wrap(expression.value < 0 ? BINDING.sign : BINDING.operand, String(expression.value));
    case "text":
      return quote(expression.value, '"');
    case "name":
      return printName(expression.name);
    case "parentheses":
      return `(${print(expression.inner, BINDING.enclosedBar, true)})`;
    case "call":
      return `${printName(expression.callee.text)}(${expression.args.map(printArgument).join(", ")})`;
    case "unary":
      return expression.operator === "not"
        ? wrap(BINDING.not, `not ${print(expression.operand, BINDING.not)}`)
        : wrap(BINDING.sign, `-${print(expression.operand, BINDING.sign)}`);
    case "binary": {
      const { operator, left, right } = expression;
      const binding = bindingOf(operator, enclosed);
      const chainsLeft = binding !== BINDING.power && binding !== BINDING.comparison;
      const isTight = operator === ":" || operator === "^" || (isBar(operator) && !enclosed);
      const operands = [print(left, chainsLeft ? binding : binding + 1), print(right, rightBinding(binding))];
      return wrap(binding, operands.join(isTight ? operator : ` ${operator} `));
    }
  }
}

function printArgument({ name, value }: Argument): string {
  return (name ? `${printName(name.text)} = ` : "") + printExpression(value);
}
