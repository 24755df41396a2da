// A family's expression as a function over any algebra: nodes for the density, numbers for simulation.
import type { Algebra } from "../../core/algebra.ts";
import { OPERATORS } from "../../core/functions.ts";
import type { Expression } from "../../grammar/ast.ts";
import type { FamilySpec } from "../../grammar/spec.ts";
import { namesIn } from "../../grammar/walk.ts";
import { FAMILY_CONSTANTS, FAMILY_FUNCTIONS } from "../families/functions.ts";

export interface Setting<T> {
  readonly algebra: Algebra<T>;
  readonly constant: (value: number) => T;
  /** Functions beyond the language's own, such as random draws. */
  readonly extra?: (name: string) => ((...args: T[]) => T) | undefined;
}

type Evaluator<T> = (slots: readonly T[]) => T;

function compile<T>(expression: Expression, names: readonly string[], setting: Setting<T>): Evaluator<T> {
  const { algebra, constant, extra } = setting;
  const applied = (apply: (...args: T[]) => T, operands: readonly Expression[]): Evaluator<T> => {
    const [x, y, z] = operands.map((operand) => compile(operand, names, setting));
    return (slots) => apply(x(slots), y?.(slots), z?.(slots));
  };
  const builtIn = (name: string, table: typeof FAMILY_FUNCTIONS): ((...args: T[]) => T) => {
    const found = table.get(name);
    if (!found) throw new Error(`A family's ${name} was not checked`);
    return (x, y, z) => found.apply(algebra, x, y, z);
  };
  switch (expression.kind) {
    case "number":
      return () => constant(expression.value);
    case "name": {
      const slot = names.indexOf(expression.name);
      return slot >= 0 ? (slots) => slots[slot] : () => constant(FAMILY_CONSTANTS.get(expression.name) as number);
    }
    case "parentheses":
      return compile(expression.inner, names, setting);
    case "unary":
      return applied(expression.operator === "-" ? (x) => algebra.neg(x) : (x) => algebra.not(x), [expression.operand]);
    case "binary":
      return applied(builtIn(expression.operator, OPERATORS), [expression.left, expression.right]);
    case "call": {
      const name = expression.callee.text;
      return applied(
        extra?.(name) ?? builtIn(name, FAMILY_FUNCTIONS),
        expression.args.map((arg) => arg.value),
      );
    }
    case "text":
      throw new Error("A family's text was not checked");
  }
}

/** The expression as a function of the values of `names`. It works out the `let` entries that it needs. */
export function familyFunction<T>(
  family: FamilySpec,
  expression: Expression,
  names: readonly string[],
  setting: Setting<T>,
): (values: readonly T[]) => T {
  const wanted = new Set(namesIn(expression).map(({ name }) => name));
  for (const definition of family.let.toReversed()) {
    if (wanted.has(definition.name.value)) for (const { name } of namesIn(definition.expression)) wanted.add(name);
  }
  const needed = family.let.filter(({ name }) => wanted.has(name.value));
  const allNames = [...names, ...needed.map(({ name }) => name.value)];
  const steps = needed.map((definition) => compile(definition.expression, allNames, setting));
  const result = compile(expression, allNames, setting);
  return (values) => {
    const slots = [...values];
    for (const step of steps) slots.push(step(slots));
    return result(slots);
  };
}
