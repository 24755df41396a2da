// Reads a gp() call before any data are seen: its inputs, and its kernel multiplied out into a sum of products.
import { refuse, type Span, suggest } from "../../core/problem.ts";
import type { Argument, Call, Expression } from "../../grammar/ast.ts";
import { readVariable, type Variable } from "../model/variable.ts";
import { KERNEL_NAMES, type KernelName } from "./kernels.ts";

export interface FactorPlan {
  readonly kernel: KernelName;
  readonly inputs: readonly number[];
}

export interface GpPlan {
  readonly variables: readonly Variable[];
  readonly factors: readonly FactorPlan[];
  /** Each lists positions among the factors. */
  readonly products: readonly (readonly number[])[];
  /** Basis functions per input, and how far the basis reaches past the data. Either asks for a basis. */
  readonly k?: number;
  readonly c?: number;
  readonly span: Span;
}

const OPTIONS = ["kernel", "k", "c"];
const DEFAULT_KERNELS: readonly KernelName[] = ["linear", "ard"];
const MOST_PRODUCTS = 16;
const MOST_INPUTS = 1000;

export function planGp({ args, span }: Call): GpPlan {
  const variables = readInputs(
    args.filter(({ name }) => !name),
    span,
  );
  const options = new Map<string, Expression>();
  for (const { name, value } of args) {
    if (!name) continue;
    if (!OPTIONS.includes(name.text)) {
      refuse(name.span, `gp() has no argument "${name.text}".`, suggest(name.text, OPTIONS, "named arguments"));
    }
    if (options.has(name.text)) refuse(name.span, `${name.text} is given twice.`, "Keep one.");
    options.set(name.text, value);
  }
  const kernel = options.get("kernel");
  const all = variables.map((_, at) => at);
  const factors: FactorPlan[] = kernel ? [] : DEFAULT_KERNELS.map((name) => ({ kernel: name, inputs: all }));
  const products = kernel ? multiplyOut(kernel, variables, factors) : factors.map((_, at) => [at]);
  const unused = variables.find((_, at) => !factors.some(({ inputs }) => inputs.includes(at)));
  if (unused) {
    refuse(unused.expression.span, `No kernel reads ${unused.label}.`, "Name it in a kernel, or remove the input.");
  }
  const k = readNumber(options.get("k"), (x) => Number.isInteger(x) && x >= 2, "k must be a whole number from 2 up.");
  const c = readNumber(options.get("c"), (x) => x >= 1.1 && x <= 100, "c must be a number from 1.1 to 100.");
  return { variables, factors, products, k, c, span };
}

function readInputs(args: readonly Argument[], span: Span): Variable[] {
  if (args.length === 0) refuse(span, "gp() needs at least one input.", "Write gp(x), or gp(lat, lon).");
  if (args.length > MOST_INPUTS) refuse(span, `gp() takes at most ${MOST_INPUTS} inputs.`, "Use fewer.");
  const keys = new Set<string>();
  return args.map(({ value }) => {
    if (value.kind === "binary" && value.operator === "+") {
      refuse(value.span, "The inputs of gp() are parted by commas.", "Write gp(a, b), or gp(I(a + b)) for the sum.");
    }
    const variable = readVariable(value);
    if (variable.isFactor) {
      refuse(value.span, "An input of gp() must be numbers, not categories.", "Add it beside gp(), as (1 | g).");
    }
    if (keys.has(variable.key)) refuse(value.span, `${variable.label} is an input twice.`, "Keep one.");
    keys.add(variable.key);
    return variable;
  });
}

function readNumber(given: Expression | undefined, isValid: (x: number) => boolean, rule: string): number | undefined {
  if (!given) return undefined;
  if (given.kind === "number" && isValid(given.value)) return given.value;
  return refuse(given.span, rule, "Write one as in gp(x, k = 30, c = 2), or leave it out.");
}

/** Adds each kernel that it meets to `factors`. */
function multiplyOut(expression: Expression, variables: readonly Variable[], factors: FactorPlan[]): number[][] {
  if (expression.kind === "parentheses") return multiplyOut(expression.inner, variables, factors);
  if (expression.kind !== "binary" || (expression.operator !== "+" && expression.operator !== "*")) {
    return [[factors.push(readFactor(expression, variables)) - 1]];
  }
  const [left, right] = [expression.left, expression.right].map((side) => multiplyOut(side, variables, factors));
  const products =
    expression.operator === "+" ? [...left, ...right] : left.flatMap((a) => right.map((b) => [...a, ...b]));
  if (products.length > MOST_PRODUCTS) {
    refuse(expression.span, `This kernel multiplies out to more than ${MOST_PRODUCTS} products.`, "Simplify it.");
  }
  return products;
}

function readFactor(expression: Expression, variables: readonly Variable[]): FactorPlan {
  if (expression.kind !== "name" && expression.kind !== "call") {
    refuse(
      expression.span,
      "A kernel is a sum or product of named kernels.",
      `Write it as in kernel = linear + ard. The kernels are ${KERNEL_NAMES.join(", ")}.`,
    );
  }
  const typed = expression.kind === "name" ? expression.name : expression.callee.text;
  const kernel =
    KERNEL_NAMES.find((name) => name === typed) ??
    refuse(expression.span, `There is no kernel "${typed}".`, suggest(typed, KERNEL_NAMES, "kernels"));
  if (expression.kind === "name") return { kernel, inputs: variables.map((_, at) => at) };
  if (expression.args.length === 0 || expression.args.some(({ name }) => name)) {
    refuse(expression.span, "A kernel's brackets hold only the inputs that it reads.", `Write ${kernel}(x).`);
  }
  const inputs = readInputs(expression.args, expression.span).map(({ key, label, expression: { span } }) => {
    const at = variables.findIndex((variable) => variable.key === key);
    return at >= 0 ? at : refuse(span, `${label} is not an input of this gp().`, "List it before kernel =, too.");
  });
  return { kernel, inputs };
}
