// A family's expressions over any algebra, without loops or branches, so that a graph can hold and differentiate them.
import type { Algebra } from "../../core/algebra.ts";
import { OPERATORS, type ScalarFunction } from "../../core/functions.ts";
import type { Call, Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import type { FamilySpec } from "../../grammar/spec.ts";
import { FAMILY_CONSTANTS, FAMILY_FUNCTIONS } from "../families/functions.ts";
import { readsParameters } from "../families/layers.ts";
import { LINKS, type LinkName } from "../families/links.ts";
import { LOG_NOTHING, logMass, type SymbolicLaw } from "./tails.ts";

export interface Setting<T> {
  readonly algebra: Algebra<T>;
  readonly constant: (value: number) => T;
  /** The family as its model holds it. */
  readonly whole: FamilySpec;
  /** Its parameters and data arguments. */
  readonly bindings: ReadonlyMap<string, T>;
  /** Known to meet every condition that depends on the data alone. */
  readonly response?: T;
}

/** What Inf stands for in a limit, because a GPU cannot compare with an infinity. */
const NO_LIMIT = 1e38;

/** An index outside the vector gives the nearest element. */
function elementAt<T>(a: Algebra<T>, elements: readonly T[], index: T): T {
  const position = a.min(a.max(a.floor(index), 1), elements.length);
  return elements
    .map((element, at) => a.mul(a.equal(position, at + 1), element))
    .reduce((sum, term) => a.add(sum, term));
}

/** `family` is the whole one, or one of its bases. */
export function symbolicLaw<T>(setting: Setting<T>, family: FamilySpec = setting.whole): SymbolicLaw<T> {
  const { algebra: a, constant, whole, bindings, response } = setting;
  const base = family.base && symbolicLaw(setting, family.base);

  function at(root: Expression, y: T, infinity = Infinity): T {
    const steps = new Map<string, T>([["y", y]]);
    function named(name: string): T {
      if (name === "Inf") return constant(infinity);
      const step = family.let.find((definition) => definition.name.value === name);
      if (step && !steps.has(name)) steps.set(name, evaluate(step.expression));
      return (
        steps.get(name) ?? bindings.get(name) ?? constant(FAMILY_CONSTANTS.get(name) ?? whole.categories?.length ?? 0)
      );
    }
    function called({ callee: { text: name }, args }: Call): T {
      if (base && name === "base_mass") {
        const [from, to] = args.map(({ value }) =>
          /^-?Inf$/.test(printExpression(value)) ? undefined : evaluate(value),
        );
        return a.exp(logMass(base, from, to));
      }
      const operands = args.map(({ value }) => evaluate(value));
      if (base && name === "base_log_density") return base.logDensity(operands[0]);
      if (name === "inv_link") return LINKS[whole.thresholdLink as LinkName].inverse(a, operands[0]);
      const elements = whole.vectors?.find((vector) => vector.name === name)?.elements;
      if (elements) return elementAt(a, elements.map(named), operands[0]);
      return (FAMILY_FUNCTIONS.get(name) as ScalarFunction).apply(a, ...operands);
    }
    function evaluate(node: Expression): T {
      switch (node.kind) {
        case "number":
          return constant(node.value);
        case "name":
          return named(node.name);
        case "parentheses":
          return evaluate(node.inner);
        case "unary":
          return node.operator === "-" ? a.neg(evaluate(node.operand)) : a.not(evaluate(node.operand));
        case "binary":
          return (OPERATORS.get(node.operator) as ScalarFunction).apply(a, evaluate(node.left), evaluate(node.right));
        case "call":
          return called(node);
        case "text":
          throw new Error("A family's text was not checked");
      }
    }
    return evaluate(root);
  }

  const [lower, upper] = [family.lower, family.upper].map((limit) => limit && at(limit, constant(0), NO_LIMIT));

  function logDensity(y: T): T {
    const isTested = (expression?: Expression): expression is Expression =>
      expression !== undefined && (y !== response || readsParameters(expression, family));
    const conditions = [
      ...(isTested(family.lower) ? [a.lessEqual(lower as T, y)] : []),
      ...(isTested(family.upper) ? [a.lessEqual(y, upper as T)] : []),
      ...(isTested(family.requires) ? [at(family.requires, y)] : []),
    ];
    const written = at(family.logDensity, y);
    if (conditions.length === 0) return written;
    const isInside = conditions.reduce((all, next) => a.and(all, next));
    return a.select(isInside, written, y === response ? -Infinity : LOG_NOTHING);
  }

  return { a, constant, family, reach: whole.reach ?? 1, lower, upper, at, logDensity };
}
