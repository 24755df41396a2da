// Groups a flat chain of operands and operators into a tree, by precedence climbing.
import { refuse } from "../core/problem.ts";
import type { BinaryOperator, Expression } from "./ast.ts";
import { spanning } from "./excerpt.ts";
import { BINDING, bindingOf, isBar, rightBinding } from "./operators.ts";
import { printExpression } from "./print.ts";
import type { Token } from "./tokens.ts";

/** Operands and operator tokens, in an order that the grammar has accepted. */
export type Chain = readonly (Expression | Token)[];

/** Where a chain stands, which decides what a bar means and whether `:` is allowed. */
export type Setting = "expression" | "response" | "terms" | "enclosed terms";

/** Spellings from R, Python and Stata that can mean only one thing. */
const SYNONYMS: Partial<Record<string, BinaryOperator>> = { "**": "^", "&": "and", "&&": "and" };

export function groupChain(chain: Chain, setting: Setting): Expression {
  checkBars(chain, setting);
  let position = 0;

  function operand(loosest: number): Expression {
    const first = chain[position++];
    if ("kind" in first) return first;
    if (first.image === "+") return climb(BINDING.sign);
    const operator = first.image === "not" ? "not" : "-";
    if (operator === "not" && loosest > BINDING.not) {
      refuse(first.span, '"not" cannot follow this operator directly.', "Put it in parentheses, as in (not x).");
    }
    const inner = climb(operator === "not" ? BINDING.not : BINDING.sign);
    return { kind: "unary", operator, operand: inner, span: spanning(first.span, inner.span) };
  }

  function climb(loosest: number): Expression {
    let left = operand(loosest);
    while (position < chain.length) {
      const token = chain[position] as Token;
      const operator = operatorOf(token, setting);
      const binding = bindingOf(operator, setting === "enclosed terms");
      if (binding < loosest) break;
      position++;
      const right = climb(rightBinding(binding));
      checkOperands(token, operator, left, right);
      left = { kind: "binary", operator, left, right, span: spanning(left.span, right.span) };
    }
    return left;
  }

  return climb(BINDING.enclosedBar);
}

function operatorOf({ image, span }: Token, setting: Setting): BinaryOperator {
  if (setting === "expression" && isBar(image)) return "or";
  if (setting === "expression" && image === ":") {
    refuse(
      span,
      '":" has a meaning only in a formula.',
      "For a product write a * b, and for a range write x >= 1 and x <= 5.",
    );
  }
  return SYNONYMS[image] ?? (image as BinaryOperator);
}

function checkBars(chain: Chain, setting: Setting): void {
  const bars = chain.filter((link): link is Token => "image" in link && isBar(link.image));
  if (setting === "response" && bars.length > 0) {
    const addition = chain[chain.indexOf(bars[0]) + 1];
    const isTrials = "kind" in addition && addition.kind === "call" && addition.callee.text === "trials";
    const trials = isTrials && addition.args.length === 1 ? printExpression(addition.args[0].value) : undefined;
    refuse(
      spanning(bars[0].span, addition.span),
      'Only the response stands before "~".',
      trials === undefined
        ? "Remove the bar and what follows it. Data that a family needs are named arguments, such as trials = n, or lb = 0 in truncated_normal() and cens = flag in censored_weibull()."
        : `Give the trials to the family: binomial(..., trials = ${trials}).`,
    );
  }
  if (setting === "enclosed terms" && bars.length > 1) refuseSecondBar(bars[1]);
}

function refuseSecondBar(bar: Token): never {
  refuse(
    bar.span,
    "A group term has only one bar.",
    "Write one term for each grouping, as in (1 | a) + (1 | b), or nest them as in (1 | a/b).",
  );
}

function checkOperands(token: Token, operator: BinaryOperator, left: Expression, right: Expression): void {
  const repeats = left.kind === "binary" && bindingOf(left.operator) === bindingOf(operator);
  if (repeats && isBar(operator)) refuseSecondBar(token);
  if (repeats && bindingOf(operator) === BINDING.comparison) {
    const second = printExpression({ kind: "binary", operator, left: left.right, right, span: token.span });
    refuse(token.span, "Comparisons cannot be chained.", `Write ${printExpression(left)} and ${second}.`);
  }
  // Between anything but conditions, the writer may have meant a grouping: mean(x | g).
  if (operator === "or" && isBar(token.image) && !(isCondition(left) && isCondition(right))) {
    refuse(
      token.span,
      `"${token.image}" is unclear here, outside a formula.`,
      'Write "or" for either of two conditions, or by = for a statistic by group, as in mean(x, by = g).',
    );
  }
}

function isCondition(expression: Expression): boolean {
  if (expression.kind === "parentheses") return isCondition(expression.inner);
  if (expression.kind === "unary") return expression.operator === "not";
  return expression.kind === "binary" && bindingOf(expression.operator) <= BINDING.comparison;
}
