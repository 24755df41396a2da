// The one syntax tree of formulas, expressions and priors.
import type { Span } from "../core/problem.ts";

/** `:`, `|` and `||` occur only in formulas. */
export type BinaryOperator =
  "+" | "-" | "*" | "/" | "^" | "%" | "<" | "<=" | ">" | ">=" | "==" | "!=" | "and" | "or" | ":" | "|" | "||";

export interface Argument {
  readonly name?: { readonly text: string; readonly span: Span };
  readonly value: Expression;
}

export interface Call {
  readonly kind: "call";
  readonly callee: { readonly text: string; readonly span: Span };
  readonly args: readonly Argument[];
  readonly span: Span;
}

export type Expression =
  | { readonly kind: "number"; readonly value: number; readonly span: Span }
  | { readonly kind: "text"; readonly value: string; readonly span: Span }
  | { readonly kind: "name"; readonly name: string; readonly span: Span }
  | { readonly kind: "unary"; readonly operator: "-" | "not"; readonly operand: Expression; readonly span: Span }
  | {
      readonly kind: "binary";
      readonly operator: BinaryOperator;
      readonly left: Expression;
      readonly right: Expression;
      readonly span: Span;
    }
  /** Parentheses are kept, because they tell `(x | g)` from the bare `x | g`. */
  | { readonly kind: "parentheses"; readonly inner: Expression; readonly span: Span }
  | Call;

/**
 * `response ~ right`, where `right` is a family call or, in a formula pasted from brms or lme4, the terms alone.
 * A bare bar binds tighter than `+`. In a bar with its own parentheses, the bar is the root of `inner`, as in lme4.
 */
export interface Formula {
  readonly response: Expression;
  readonly right: Expression;
  readonly span: Span;
}
