// One predictor's terms, with its bars (bare or in lme4's parentheses) and `fe()` calls sorted into blocks.
import { refuse, type Span } from "../../core/problem.ts";
import { bindArguments } from "../../data/expressions/scope.ts";
import type { Call, Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import { type GpPlan, planGp } from "../gp/plan.ts";
import { type PeriodTerms, readPeriods } from "./period-call.ts";
import type { Bundle } from "./shorthands.ts";
import type { Smooth } from "./smooth-call.ts";
import { type Bar, type Binary, expandTerms, type Term, type Terms, termLabel } from "./terms.ts";
import { labelOf, unshielded, type Variable } from "./variable.ts";

export interface BlockTerms {
  /** The variables whose combinations are the levels. */
  readonly group: Term;
  readonly effects: Terms;
  readonly smooths: readonly Smooth[];
  readonly isCorrelated: boolean;
  readonly isBare: boolean;
  readonly span: Span;
}

export interface FixedTerms {
  readonly group: Term;
  readonly trend?: Variable;
  readonly span: Span;
}

export interface PredictorTerms {
  readonly population: Terms;
  readonly offsets: readonly Variable[];
  readonly blocks: readonly BlockTerms[];
  readonly fixed: readonly FixedTerms[];
  readonly periods: readonly PeriodTerms[];
  readonly smooths: readonly Smooth[];
  readonly gps: readonly GpPlan[];
  readonly bundles: readonly Bundle[];
}

/** The same for `a:b` and `b:a`, and for `g` and `factor(g)`. */
export const groupKey = (group: Term): string =>
  JSON.stringify(group.map(({ expression }) => printExpression(expression)).sort());

export function readPredictorTerms(expression: Expression, allowsBareBars: boolean): PredictorTerms {
  const { bars, offsets, standalones, smooths, bundles, ...population } = expandTerms(expression);
  // All bare bars on one group share an entry; a bar in parentheses has its own.
  const entries = new Map<string | number, Bar & { group: Term; lefts: Expression[] }>();
  for (const { bar, isBare } of bars) {
    if (isBare) checkBare(bar, allowsBareBars);
    for (const group of groupsOf(bar.right)) {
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
    const { smooths: pooled, ...effects } = plainTerms(lefts);
    for (const { by, span } of pooled) {
      if (by) refuse(span, "A curve cannot have both by = and a bar.", "Keep one. The group may be a:b.");
    }
    if (!effects.hasIntercept && effects.terms.length === 0) {
      refuse(bar.left.span, "Nothing varies in this term.", "Name an effect before the bar, or 1 for the intercept.");
    }
    return { group, effects, smooths: pooled, isCorrelated: bar.operator === "|", isBare, span: bar.span };
  });
  const callsOf = (...names: string[]): Call[] => standalones.filter(({ callee }) => names.includes(callee.text));
  const fixed = fixedTerms(callsOf("fe"), blocks);
  const periods = callsOf("ar1", "rw").map(readPeriods);
  for (const { kind, time, span } of periods) {
    if (!fixed.some(({ group }) => groupKey(group) === groupKey([time]))) continue;
    refuse(span, `fe(${time.label}) leaves nothing for ${kind}() to explain.`, "Keep one of the two.");
  }
  const intercepts = [...blocks.filter(({ effects }) => effects.hasIntercept), ...fixed].map(({ group }) => group);
  return {
    population: { ...population, terms: [...levelsUnder(smooths, population.terms, intercepts), ...population.terms] },
    offsets,
    blocks,
    fixed,
    periods,
    smooths,
    gps: callsOf("gp").map(planGp),
    bundles,
  };
}

/** The factors of `s(x, by = f)` whose levels nothing else tells apart, so that their lines would all meet at x = 0. */
function levelsUnder(smooths: readonly Smooth[], terms: readonly Term[], intercepts: readonly Term[]): Term[] {
  const covered = new Set([...terms, ...intercepts].map(groupKey));
  const factors = new Map(smooths.flatMap(({ by }) => (by ? [[groupKey([by]), [by]] as const] : [])));
  return [...factors].flatMap(([key, term]) => (covered.has(key) ? [] : [term]));
}

/** `fe(g)` adds nothing to `fe(g, trend = t)`, so the two are one block. */
function fixedTerms(calls: readonly Call[], blocks: readonly BlockTerms[]): FixedTerms[] {
  const byGroup = new Map<string, FixedTerms>();
  for (const terms of calls.flatMap(readFixed)) {
    const { group, trend, span } = terms;
    const [key, name] = [groupKey(group), termLabel(group)];
    const earlier = byGroup.get(key)?.trend;
    if (trend && earlier && trend.key !== earlier.key) {
      refuse(span, `fe(${name}) can have one trend only.`, `Write the other as factor(${name}):${trend.label}.`);
    }
    if (blocks.some((block) => block.effects.hasIntercept && groupKey(block.group) === key)) {
      refuse(
        span,
        `The intercept varies twice by ${name}: pooled in a term with a bar, and unpooled here.`,
        `Keep one. For pooled slopes beside fe(${name}), write x + (0 + x | ${name}).`,
      );
    }
    if (!earlier) byGroup.set(key, terms);
  }
  return [...byGroup.values()];
}

function readFixed(call: Call): FixedTerms[] {
  if (call.args.filter(({ name }) => !name).length > 1) {
    refuse(
      call.span,
      "fe() takes one group.",
      "Write fe(a) + fe(b) for two sets of effects, fe(a:b) for one per combination, or fe(a, trend = t).",
    );
  }
  const [groups, written] = bindArguments(call, { positional: ["group"], named: ["trend"] });
  const expression = written && unshielded(written);
  const trend = expression && {
    key: printExpression(expression),
    label: labelOf(written),
    expression,
    isFactor: false,
  };
  return groupsOf(groups).map((group) => ({ group, trend, span: call.span }));
}

export function variablesOf({ population, offsets, blocks, fixed, periods, smooths, gps }: PredictorTerms): Variable[] {
  const ofBlocks = blocks.flatMap(({ effects, group }) => [...effects.terms.flat(), ...group]);
  const ofFixed = fixed.flatMap(({ group, trend }) => (trend ? [...group, trend] : group));
  const ofPeriods = periods.flatMap(({ time }) => [time, { ...time, isFactor: false }]);
  // A smooth's line may have been removed from the terms.
  const ofSmooths = [...smooths, ...blocks.flatMap((block) => block.smooths)].flatMap(({ input, by }) =>
    by ? [input, by] : input,
  );
  const ofGps = gps.flatMap(({ variables }) => variables);
  return [...population.terms.flat(), ...offsets, ...ofBlocks, ...ofFixed, ...ofPeriods, ...ofSmooths, ...ofGps];
}

function checkBare(bar: Binary, isAllowed: boolean): void {
  const [left, group] = [printExpression(bar.left), printExpression(bar.right)];
  const pooled = bar.left.kind === "number" ? `(1 | ${group})` : `${left} + (1 + ${left} ${bar.operator} ${group})`;
  if (!isAllowed) {
    refuse(
      bar.span,
      "Beside family:, a bar without its own parentheses is ambiguous: fixest means fixed effects by it.",
      `Write ${pooled} for partial pooling, or ${left} + fe(${group}) for fixed effects.`,
    );
  }
  if (bar.operator === "||") refuse(bar.span, "A double bar needs its own parentheses.", `Write ${pooled}.`);
  if (bar.left.kind === "number" && bar.left.value !== 1) {
    refuse(bar.span, "A bare bar always has a varying intercept.", `To leave it out, write x + (0 + x | ${group}).`);
  }
}

/** Terms inside a bar, where there is no place for an offset or another bar. Of `within_between()`, no mean varies. */
function plainTerms(parts: Expression[]): Terms & { readonly smooths: readonly Smooth[] } {
  const { bars, offsets, standalones, bundles, terms, ...rest } = expandTerms(...parts);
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
  for (const { callee, span } of standalones) {
    refuse(span, `${callee.text}() cannot stand inside a group term.`, "Add it on its own.");
  }
  const means = new Set(bundles.flatMap(({ kind, members }) => (kind === "means" ? members[1].key : [])));
  return { ...rest, terms: terms.filter((term) => !term.some(({ key }) => means.has(key))) };
}

/** `a:b` is one group, and `a/b` and `a + b` are two. */
export function groupsOf(expression: Expression): readonly Term[] {
  const { terms, hasIntercept, smooths } = plainTerms([expression]);
  if (terms.length === 0 || !hasIntercept || smooths.length > 0 || terms.flat().some(({ shape }) => shape)) {
    refuse(expression.span, "A group must stand here.", "Name the column that labels the groups, as in (1 | g).");
  }
  for (const { expression: power } of terms.flat()) {
    if (power.kind !== "binary" || power.operator !== "^" || power.right.kind === "number") continue;
    const combined = `${printExpression(power.left)}:${printExpression(power.right)}`;
    refuse(power.span, "Here ^ is a power, and does not combine groups as in fixest.", `Write ${combined}.`);
  }
  return terms.map((term) => term.map((variable) => ({ ...variable, isFactor: true })));
}
