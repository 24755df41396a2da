// R's term algebra: from a sum such as `a * b - 1` to its terms in R's order, before any data are seen.

import { withCommas } from "../../core/digits.ts";
import { refuse, type Span } from "../../core/problem.ts";
import type { Call, Expression } from "../../grammar/ast.ts";
import { isBar } from "../../grammar/operators.ts";
import { printExpression } from "../../grammar/print.ts";
import { MOST_COLUMNS } from "./limits.ts";
import { readVariable, soleArgument, type Variable } from "./variable.ts";

export type Binary = Extract<Expression, { kind: "binary" }>;

/** A main effect or an interaction, with its variables in the order of their first appearance in the formula. */
export type Term = readonly Variable[];

export interface Terms {
  readonly hasIntercept: boolean;
  readonly terms: readonly Term[];
  readonly span: Span;
}

export interface Bar {
  readonly bar: Binary;
  readonly isBare: boolean;
}

export interface Expansion extends Terms {
  readonly offsets: readonly Variable[];
  readonly bars: readonly Bar[];
}

export const termLabel = (term: Term): string => term.map(({ label }) => label).join(":");

const isBarTerm = (expression: Expression): expression is Binary & { operator: "|" | "||" } =>
  expression.kind === "binary" && isBar(expression.operator);

/** The terms of `parts` added together. A bare bar gives its left side to the terms, and is listed among the bars. */
export function expandTerms(...parts: Expression[]): Expansion {
  const expander = new Expander();
  const terms = parts.reduce<Product[]>((sum, part) => expander.sum(part, sum, true), []);
  return {
    hasIntercept: expander.hasIntercept,
    terms: terms.toSorted((a, b) => a.length - b.length).map((product) => expander.termOf(product)),
    offsets: [...expander.offsets.values()],
    bars: expander.bars,
    span: parts[0].span,
  };
}

/** Ascending positions among the variables seen so far. */
type Product = readonly number[];

class Expander {
  hasIntercept = true;
  readonly offsets = new Map<string, Variable>();
  readonly bars: Bar[] = [];
  private readonly variables: Variable[] = [];
  private readonly positions = new Map<string, number>();

  termOf(product: Product): Term {
    return product.map((position) => this.variables[position]);
  }

  /** `isOutermost` says that the sum is no operand of a product, so that it may hold 0, 1, offsets and bars. */
  sum(expression: Expression, start: readonly Product[], isOutermost: boolean): Product[] {
    const sum = new Map(start.map((product) => [product.join(), product]));
    for (const { summand, isRemoved } of summandsOf(expression)) {
      if (summand.kind === "number" && isOutermost && (summand.value === 0 || summand.value === 1)) {
        this.hasIntercept = (summand.value === 1) !== isRemoved;
      } else if (isRemoved) {
        const found = this.products(summand, false).filter((product) => sum.delete(product.join()));
        if (found.length === 0) {
          refuse(
            summand.span,
            `"${printExpression(summand)}" is removed, but it is not among the terms before it.`,
            "In a formula a minus removes a term. For a difference, write I(a - b).",
          );
        }
      } else {
        for (const product of this.products(summand, isOutermost)) sum.set(product.join(), product);
        checkCount(sum.size, expression.span);
      }
    }
    return [...sum.values()];
  }

  private products(expression: Expression, isOutermost: boolean): Product[] {
    if (expression.kind === "parentheses") {
      if (!isBarTerm(expression.inner)) return this.sum(expression.inner, [], isOutermost);
      this.addBar({ bar: expression.inner, isBare: false }, isOutermost);
      return [];
    }
    if (isBarTerm(expression)) {
      this.addBar({ bar: expression, isBare: true }, isOutermost);
      return expression.left.kind === "number" ? [] : this.products(expression.left, false);
    }
    if (expression.kind === "call" && expression.callee.text === "offset") {
      this.addOffset(expression, isOutermost);
      return [];
    }
    if (expression.kind === "binary" && [":", "*", "/"].includes(expression.operator)) return this.crossed(expression);
    const variable = readVariable(expression);
    if (!this.positions.has(variable.key)) this.positions.set(variable.key, this.variables.push(variable) - 1);
    return [[this.positions.get(variable.key) as number]];
  }

  private crossed({ operator, left, right, span }: Binary): Product[] {
    const lefts = this.products(left, false);
    const rights = this.products(right, false);
    // In a/b, b is nested in all the variables of a at once.
    const outers = operator === "/" ? [lefts.flat()] : lefts;
    checkCount(outers.length * rights.length, span);
    const interactions = outers.flatMap((outer) =>
      rights.map((inner) => [...new Set([...outer, ...inner])].sort((a, b) => a - b)),
    );
    const all = [...(operator === ":" ? [] : lefts), ...(operator === "*" ? rights : []), ...interactions];
    return [...new Map(all.map((product) => [product.join(), product])).values()];
  }

  private addBar(bar: Bar, isOutermost: boolean): void {
    if (!isOutermost) {
      refuse(
        bar.bar.span,
        "A term with a bar cannot be multiplied, removed or put inside another bar.",
        "Add each one on its own, as in x + (1 + x | g) + (1 | h).",
      );
    }
    this.bars.push(bar);
  }

  private addOffset(call: Call, isOutermost: boolean): void {
    if (!isOutermost) {
      refuse(call.span, "An offset has no coefficient, so it can only be added.", "Write it alone: x + offset(z).");
    }
    const expression = soleArgument(call);
    const label = printExpression(expression);
    this.offsets.set(label, { key: label, label, expression, isFactor: false });
  }
}

/** The operands of a chain of + and -, from left to right. */
function summandsOf(expression: Expression): { summand: Expression; isRemoved: boolean }[] {
  const signed = (summand: Expression, isRemoved: boolean) =>
    summand.kind === "unary" && summand.operator === "-"
      ? { summand: summand.operand, isRemoved: !isRemoved }
      : { summand, isRemoved };
  const summands = [];
  let rest = expression;
  while (rest.kind === "binary" && (rest.operator === "+" || rest.operator === "-")) {
    summands.push(signed(rest.right, rest.operator === "-"));
    rest = rest.left;
  }
  summands.push(signed(rest, false));
  return summands.reverse();
}

function checkCount(count: number, span: Span): void {
  if (count <= MOST_COLUMNS) return;
  refuse(
    span,
    `This expands to more than ${withCommas(MOST_COLUMNS)} terms, which is the limit.`,
    "Write only the interactions that you need, such as a + b + c + a:b.",
  );
}
