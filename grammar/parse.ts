// Parses a formula or an expression into a tree whose spans point into the user's source.

import { withCommas } from "../core/digits.ts";
import { refuse, type Span } from "../core/problem.ts";
import type { Expression, Formula } from "./ast.ts";
import { type Excerpt, toExcerpt } from "./excerpt.ts";
import { LIMITS } from "./limits.ts";
import { Syntax } from "./syntax.ts";
import { checkTokens, refuseUnexpected } from "./syntax-errors.ts";
import { type Token, tokenize } from "./tokens.ts";

/** A string is its own source. A span is that stretch of its source. */
export function parseExpression(input: Span | string | Excerpt): Expression {
  return parse(toExcerpt(input), "expression", (syntax) => syntax.chain("expression"));
}

/** An expression in which `a:b` joins two keys, as among a formula's terms. */
export function parseKeys(input: Excerpt): Expression {
  return parse(input, "expression", (syntax) => syntax.chain("terms"));
}

export function parseFormula(input: Span | string | Excerpt): Formula {
  return parse(toExcerpt(input), "formula", (syntax) => syntax.formula());
}

let syntax: Syntax | undefined;

function parse<T>(excerpt: Excerpt, kind: "expression" | "formula", rule: (syntax: Syntax) => T): T {
  const { length } = excerpt.text;
  if (length > LIMITS.expressionLength) {
    refuse(
      excerpt.spanOf(0, 1),
      `This ${kind} is longer than ${withCommas(LIMITS.expressionLength)} characters.`,
      "Compute parts of it under derive.",
    );
  }
  const tokens = tokenize(excerpt);
  if (tokens.length === 0) {
    const example = kind === "formula" ? "y ~ normal(x)" : "x + 1";
    refuse(excerpt.spanOf(0, length), `The ${kind} is empty.`, `Write one, such as ${example}.`);
  }
  checkTokens(tokens);
  syntax ??= new Syntax();
  syntax.input = tokens;
  const tree = rule(syntax);
  if (syntax.errors.length === 0) return tree;
  const index = tokens.indexOf(syntax.errors[0].token as Token);
  refuseUnexpected(tokens, index < 0 ? tokens.length : index, kind === "formula");
}
