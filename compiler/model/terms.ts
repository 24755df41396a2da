// R's term algebra: from a sum such as `a * b - 1` to its terms in R's order, before any data are seen.

import { withCommas } from "../../core/digits.ts";
import { refuse, type Span } from "../../core/problem.ts";
import type { Call, Expression } from "../../grammar/ast.ts";
import { isBar } from "../../grammar/operators.ts";
import { printExpression } from "../../grammar/print.ts";
import { MOST_COLUMNS } from "./limits.ts";
import { readTermVariable } from "./shapes.ts";
import { type Bundle, SHORTHANDS } from "./shorthands.ts";
import { readSmooth, type Smooth } from "./smooth-call.ts";
import { soleArgument, type Variable } from "./variable.ts";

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
  /** The calls of `STANDALONE` terms. */
  readonly standalones: readonly Call[];
  /** Their straight lines are among the terms. */
  readonly smooths: readonly Smooth[];
  /** Their members are among the terms. */
  readonly bundles: readonly Bundle[];
}

/** Terms that are no columns, and so can only be added. */
const STANDALONE = ["fe", "gp", "ar1", "rw"];

const isSmooth = (expression: Expression): boolean => expression.kind === "call" && expression.callee.text === "s";

/** `(a + b + c)`, for a shorthand that stands for several terms. */
export const sumOf = (summands: readonly Expression[], span: Span): Expression => ({
  kind: "parentheses",
  inner: summands.reduce((left, right) => ({ kind: "binary", operator: "+", left, right, span })),
  span,
});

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
    standalones: [...expander.standalones.values()],
    smooths: [...expander.smooths.values()],
    bundles: [...expander.bundles.values()],
    span: parts[0].span,
  };
}

/** Ascending positions among the variables seen so far. */
type Product = readonly number[];

class Expander {
  hasIntercept = true;
  readonly offsets = new Map<string, Variable>();
  readonly bars: Bar[] = [];
  readonly standalones = new Map<string, Call>();
  readonly smooths = new Map<string, Smooth>();
  readonly bundles = new Map<string, Bundle>();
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
      return expression.left.kind === "number" ? [] : this.products(expression.left, isSmooth(expression.left));
    }
    if (expression.kind === "binary" && [":", "*", "/"].includes(expression.operator)) return this.crossed(expression);
    const special = expression.kind === "call" ? this.special(expression, isOutermost) : undefined;
    return special ?? [[this.positionOf(readTermVariable(expression))]];
  }

  /** The products of a call that is no variable. */
  private special(call: Call, isOutermost: boolean): Product[] | undefined {
    const name = call.callee.text;
    const shorthand = SHORTHANDS.get(name);
    if (shorthand) return shorthand(call).flatMap((bundle) => this.addBundle(bundle));
    if (isSmooth(call)) return [this.addSmooth(call, isOutermost)];
    if (name === "offset") this.addOffset(call, isOutermost);
    else if (STANDALONE.includes(name)) this.addStandalone(call, isOutermost);
    else return undefined;
    return [];
  }

  private positionOf(variable: Variable): number {
    if (!this.positions.has(variable.key)) this.positions.set(variable.key, this.variables.push(variable) - 1);
    return this.positions.get(variable.key) as number;
  }

  private addBundle(bundle: Bundle): Product[] {
    const { base, members, span } = bundle;
    const key = JSON.stringify([base.key, bundle.kind === "means" && bundle.by]);
    const earlier = this.bundles.get(key);
    if (earlier?.kind === "lags" && bundle.kind === "lags" && earlier.lags.join() !== bundle.lags.join()) {
      refuse(span, `${base.label} has two sets of lags.`, "Write one range, and any other lag as lag(x, 12).");
    }
    this.bundles.set(key, bundle);
    return members.map((member) => {
      const position = this.positionOf(member);
      this.variables[position] = member;
      return [position];
    });
  }

  private addSmooth(call: Call, isOutermost: boolean): Product {
    if (!isOutermost) {
      refuse(
        call.span,
        "s() cannot be multiplied, removed or share a bar with other terms.",
        "Write s(x, by = f) for a curve per level of a factor, or s(x)|g for pooled curves by a group.",
      );
    }
    const smooth = readSmooth(call);
    this.smooths.set(smooth.label, smooth);
    return [smooth.input, ...(smooth.by ? [smooth.by] : [])].map((one) => this.positionOf(one)).sort((a, b) => a - b);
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

  private addStandalone(call: Call, isOutermost: boolean): void {
    if (!isOutermost) {
      refuse(
        call.span,
        `${call.callee.text}() cannot be multiplied, removed or put before a bar.`,
        `Add it on its own, as in x + ${printExpression(call)}.`,
      );
    }
    this.standalones.set(printExpression(call), call);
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
