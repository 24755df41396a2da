// One predictor's terms with its bars, bare or in lme4's parentheses, sorted into blocks of varying effects.
import { refuse, type Span } from "../../core/problem.ts";
import type { Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import { type Bar, type Binary, expandTerms, type Term, type Terms } from "./terms.ts";
import type { Variable } from "./variable.ts";

export interface BlockTerms {
  /** The variables whose combinations are the levels. */
  readonly group: Term;
  readonly effects: Terms;
  readonly isCorrelated: boolean;
  readonly isBare: boolean;
  readonly span: Span;
}

export interface PredictorTerms {
  readonly population: Terms;
  readonly offsets: readonly Variable[];
  readonly blocks: readonly BlockTerms[];
}

/** The same for `a:b` and `b:a`, and for `g` and `factor(g)`. */
export const groupKey = (group: Term): string =>
  JSON.stringify(group.map(({ expression }) => printExpression(expression)).sort());

export function readPredictorTerms(expression: Expression, allowsBareBars: boolean): PredictorTerms {
  const { bars, offsets, ...population } = expandTerms(expression);
  // All bare bars on one group share an entry; a bar in parentheses has its own.
  const entries = new Map<string | number, Bar & { group: Term; lefts: Expression[] }>();
  for (const { bar, isBare } of bars) {
    if (isBare) checkBare(bar, allowsBareBars);
    for (const group of groupsOf(bar)) {
      const key = isBare ? groupKey(group) : entries.size;
      entries.set(key, {
        bar,
        isBare,
        ...entries.get(key),
        group,
        lefts: [...(entries.get(key)?.lefts ?? []), bar.left],
      });
    }
  }
  const blocks = [...entries.values()].map(({ bar, isBare, group, lefts }): BlockTerms => {
    const effects = plainTerms(lefts);
    if (!effects.hasIntercept && effects.terms.length === 0) {
      refuse(bar.left.span, "Nothing varies in this term.", "Name an effect before the bar, or 1 for the intercept.");
    }
    return { group, effects, isCorrelated: bar.operator === "|", isBare, span: bar.span };
  });
  return { population, offsets, blocks };
}

export function variablesOf({ population, offsets, blocks }: PredictorTerms): Variable[] {
  const ofBlocks = blocks.flatMap(({ effects, group }) => [...effects.terms.flat(), ...group]);
  return [...population.terms.flat(), ...offsets, ...ofBlocks];
}

function checkBare(bar: Binary, isAllowed: boolean): void {
  const [left, group] = [printExpression(bar.left), printExpression(bar.right)];
  const pooled = bar.left.kind === "number" ? `(1 | ${group})` : `${left} + (1 + ${left} ${bar.operator} ${group})`;
  if (!isAllowed) {
    refuse(
      bar.span,
      "Beside family:, a bar without its own parentheses is ambiguous: fixest means fixed effects by it.",
      `Write ${pooled} for partial pooling, or ${left} + factor(${group}) for fixed effects.`,
    );
  }
  if (bar.operator === "||") refuse(bar.span, "A double bar needs its own parentheses.", `Write ${pooled}.`);
  if (bar.left.kind === "number" && bar.left.value !== 1) {
    refuse(bar.span, "A bare bar always has a varying intercept.", `To leave it out, write x + (0 + x | ${group}).`);
  }
}

/** Terms inside a bar, where there is no place for an offset or another bar. */
function plainTerms(parts: Expression[]): Terms {
  const { bars, offsets, ...terms } = expandTerms(...parts);
  if (bars.length > 0) {
    refuse(
      bars[0].bar.span,
      "A bar cannot stand inside another bar.",
      "Give each bar its own parentheses, as in (1 + x | g) + (1 | h).",
    );
  }
  if (offsets.length > 0) {
    refuse(offsets[0].expression.span, "An offset cannot vary by a group.", "Move it out of the term with the bar.");
  }
  return terms;
}

function groupsOf({ right }: Binary): readonly Term[] {
  const { terms, hasIntercept } = plainTerms([right]);
  if (terms.length === 0 || !hasIntercept) {
    refuse(right.span, "A bar must be followed by a group.", "Name the column that labels the groups, as in (1 | g).");
  }
  return terms.map((term) => term.map((variable) => ({ ...variable, isFactor: true })));
}
