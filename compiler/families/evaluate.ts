// A family's expression as a quick function of plain numbers.
import { OPERATORS, type ScalarFunction } from "../../core/functions.ts";
import { betaTail, gammaTail } from "../../core/incomplete.ts";
import { numbers } from "../../core/numbers.ts";
import type { Random } from "../../core/random.ts";
import { VARIATES } from "../../core/variates.ts";
import type { BinaryOperator, Call, Expression } from "../../grammar/ast.ts";
import type { FamilySpec } from "../../grammar/sections/family.ts";

import { FAMILY_CONSTANTS, FAMILY_FUNCTIONS } from "./functions.ts";
import { reachedBy } from "./layers.ts";
import { LINKS, type LinkName } from "./links.ts";

/** A family's parameters, then its data arguments. */
export type Values = ArrayLike<number>;
export type Part = (y: number, values: Values, random?: Random) => number;
/** A function of a combinator's base, with up to two arguments. */
export type BaseFunction = (values: Values, first: number, second: number, random: Random) => number;

type Step = () => number;

export const valueNames = ({ parameters, data }: FamilySpec): string[] =>
  [...parameters, ...data].map(({ name }) => name.value);

function logRising(x: number, n: number): number {
  if (!(n >= 0 && n <= 12 && Number.isInteger(n) && x > 0 && x < 1e20)) return numbers.logRising(x, n);
  let product = 1;
  for (let step = 0; step < n; step++) product *= x + step;
  return Math.log(product);
}

const LOG_FACTORIALS = Float64Array.from({ length: 256 }, (_, at) => (at < 2 ? 0 : Number.NaN));

function lgamma(x: number): number {
  if (!(x >= 1 && x <= LOG_FACTORIALS.length && Number.isInteger(x))) return numbers.lgamma(x);
  if (Number.isNaN(LOG_FACTORIALS[x - 1])) LOG_FACTORIALS[x - 1] = numbers.lgamma(x);
  return LOG_FACTORIALS[x - 1];
}

/** Calls that follow each other mostly share the parameters, or else the response. */
function remembered(apply: (x: number, y: number) => number, x: Step, y: Step = () => 0): Step {
  const last = Float64Array.of(Number.NaN, 0, 0);
  return () => {
    const first = x();
    const second = y();
    if (first !== last[0] || second !== last[1]) {
      last[0] = first;
      last[1] = second;
      last[2] = apply(first, second);
    }
    return last[2];
  };
}

const choose =
  (test: Step, yes: Step, no: Step): Step =>
  () =>
    test() ? yes() : no();

/** Where a loop or a branch does better than the form that a graph needs, or the call is frequent. */
const ON_HOST: Partial<Record<string, (x: Step, y: Step, z: Step) => Step>> = {
  "+": (x, y) => () => x() + y(),
  "-": (x, y) => () => x() - y(),
  "/": (x, y) => () => x() / y(),
  // As in a graph, y * log(mu) is 0 where both are.
  "*": (x, y) => () => {
    const left = x();
    const right = y();
    const product = left * right;
    return Number.isNaN(product) && !Number.isNaN(left) && !Number.isNaN(right) ? 0 : product;
  },
  "^": (x, y) => () => {
    const base = x();
    const power = y();
    return power === 2 ? base * base : base ** power;
  },
  if: choose,
  either: choose,
  log: (x) => () => Math.log(x()),
  exp: (x) => () => Math.exp(x()),
  log1p: (x) => () => Math.log1p(x()),
  log1p_exp: (x) => () => {
    const value = x();
    return Math.max(value, 0) + Math.log1p(Math.exp(-Math.abs(value)));
  },
  lgamma: (x) => remembered(lgamma, x),
  log_rising_factorial: (x, n) => remembered(logRising, x, n),
  lchoose: (n, k) => remembered((all, some) => logRising(all - some + 1, some) - lgamma(some + 1), n, k),
  gamma_p: (shape, x) => () => gammaTail(shape(), x(), false),
  gamma_q: (shape, x) => () => gammaTail(shape(), x(), true),
  beta_p: (alpha, beta, odds) => () => betaTail(alpha(), beta(), odds(), false),
  beta_q: (alpha, beta, odds) => () => betaTail(alpha(), beta(), odds(), true),
};

function applied(name: string | BinaryOperator, [x, y, z]: readonly Step[]): Step {
  const quick = ON_HOST[name];
  if (quick) return quick(x, y, z);
  const { apply } = (FAMILY_FUNCTIONS.get(name) ?? OPERATORS.get(name)) as ScalarFunction;
  return y ? () => apply(numbers, x(), y()) : () => apply(numbers, x());
}

/** `expression` belongs to `family`, which is `whole` or one of its bases. The values are those of `whole`. */
export function compilePart(
  expression: Expression,
  family: FamilySpec,
  whole: FamilySpec = family,
  ofBase: Partial<Record<string, BaseFunction>> = {},
): Part {
  const names = valueNames(whole);
  const reached = reachedBy(expression, family);
  const needed = family.let.filter(({ name }) => reached.has(name.value));
  const locals = ["y", ...needed.map(({ name }) => name.value)];
  const slots = new Float64Array(locals.length);
  let values: Values = [];
  let random: Random;

  function named(name: string): Step {
    const slot = locals.indexOf(name);
    if (slot >= 0) return () => slots[slot];
    const position = names.indexOf(name);
    if (position >= 0) return () => values[position];
    const constant = FAMILY_CONSTANTS.get(name) ?? (whole.categories as readonly number[]).length;
    return () => constant;
  }

  function called({ callee: { text: name }, args }: Call): Step {
    const steps = args.map(({ value }) => compile(value));
    const [x = () => 0, y = () => 0] = steps;
    const elements = whole.vectors?.find((vector) => vector.name === name)?.elements;
    if (elements) {
      const before = names.indexOf(elements[0]) - 1;
      return () => values[before + Math.min(Math.max(Math.floor(x()), 1), elements.length)];
    }
    if (name === "inv_link") {
      const { inverse } = LINKS[whole.thresholdLink as LinkName];
      return () => inverse(numbers, x());
    }
    const variate = VARIATES.get(name);
    if (variate) return () => variate.draw(random, x(), y());
    const inBase = ofBase[name];
    return inBase ? () => inBase(values, x(), y(), random) : applied(name, steps);
  }

  function compile(node: Expression): Step {
    switch (node.kind) {
      case "number": {
        const { value } = node;
        return () => value;
      }
      case "name":
        return named(node.name);
      case "parentheses":
        return compile(node.inner);
      case "unary": {
        const operand = compile(node.operand);
        return node.operator === "-" ? () => -operand() : () => (operand() ? 0 : 1);
      }
      case "binary":
        return applied(node.operator, [compile(node.left), compile(node.right)]);
      case "call":
        return called(node);
      case "text":
        throw new Error("A family's text was not checked");
    }
  }

  const steps = needed.map((step) => compile(step.expression));
  const result = compile(expression);
  return (y, given, source) => {
    slots[0] = y;
    values = given;
    if (source) random = source;
    for (let at = 0; at < steps.length; at++) slots[at + 1] = steps[at]();
    return result();
  };
}
