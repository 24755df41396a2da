// Writes out `columns(first, last)` and `all_but(a, b)` in a formula, as the names of the table's columns.
import { refuse, suggest } from "../../core/problem.ts";
import type { Table } from "../../core/table.ts";
import { derivationsOf } from "../../data/columns.ts";
import { lineageOf } from "../../data/lineage.ts";
import type { Argument, Call, Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import type { ModelSpec } from "../../grammar/spec.ts";
import { sumOf } from "./terms.ts";

/** These take a list of columns, so a set becomes several arguments, at any depth. Among terms it becomes a sum. */
const TAKE_LISTS = ["gp", "within_between"];
const TERM_OPERATORS = ["+", "-", ":", "*", "/", "|", "||"];

const isSet = (expression: Expression): boolean =>
  expression.kind === "call" && ["columns", "all_but"].includes(expression.callee.text);

export function withColumnSets(entry: ModelSpec, table: Table): ModelSpec {
  const outcomes = [entry.formula.response, ...(entry.weights ? [entry.weights] : [])];
  const members = (set: Call): Expression[] =>
    table.encodings
      .learn(`columns in ${printExpression(set)}`, () => columnsIn(set, outcomes, table))
      .map((name) => ({ kind: "name", name, span: set.span }));

  const spliced = (call: Call): Call => ({
    ...call,
    args: call.args.flatMap((argument): Argument[] => {
      if (argument.name || !isSet(argument.value)) return [{ ...argument, value: inList(argument.value) }];
      return members(argument.value as Call).map((value) => ({ value }));
    }),
  });
  function inList(expression: Expression): Expression {
    if (expression.kind === "call") return spliced(expression);
    return descend(expression, inList);
  }
  function amongTerms(expression: Expression): Expression {
    if (expression.kind !== "call") return descend(expression, amongTerms);
    if (isSet(expression)) return sumOf(members(expression), expression.span);
    return TAKE_LISTS.includes(expression.callee.text) ? spliced(expression) : expression;
  }
  const inFamily = (expression: Expression): Expression =>
    expression.kind === "call" && !isSet(expression)
      ? { ...expression, args: expression.args.map((arg) => ({ ...arg, value: amongTerms(arg.value) })) }
      : expression;

  const { formula, family } = entry;
  const right = family ? amongTerms(formula.right) : inFamily(formula.right);
  return { ...entry, formula: { ...formula, right }, family: family && inFamily(family) };
}

function descend(expression: Expression, visit: (operand: Expression) => Expression): Expression {
  if (expression.kind === "parentheses") return { ...expression, inner: visit(expression.inner) };
  if (expression.kind !== "binary" || !TERM_OPERATORS.includes(expression.operator)) return expression;
  return { ...expression, left: visit(expression.left), right: visit(expression.right) };
}

function columnsIn(set: Call, outcomes: readonly Expression[], table: Table): string[] {
  const all = [...table.columns.keys()];
  if (set.callee.text === "columns") return rangeOf(set, all, table);
  const excluded = new Set(
    set.args.flatMap((argument) =>
      isSet(argument.value) ? columnsIn(argument.value as Call, outcomes, table) : nameOf(argument, all, table),
    ),
  );
  // The response must not predict itself, also by way of the columns that it is derived from.
  const sources = new Set(
    outcomes
      .map((outcome) => lineageOf(outcome, derivationsOf(table)))
      .flatMap(({ definitions, fileColumns }) => [...fileColumns, ...definitions.map(({ name }) => name.value)]),
  );
  const names = all.filter((name) => !excluded.has(name) && !sources.has(name));
  if (names.length === 0) refuse(set.span, "This leaves no columns.", "Exclude fewer, or remove it.");
  return names;
}

function rangeOf({ args, span }: Call, all: readonly string[], table: Table): string[] {
  if (args.length !== 2) {
    refuse(span, "columns() takes the first and the last column of a range.", "Write columns(first, last).");
  }
  const [first, last] = args.map((argument) => nameOf(argument, all, table));
  const [from, to] = [all.indexOf(first), all.indexOf(last)];
  if (from > to) refuse(span, `${first} comes after ${last} in ${table.origin.file}.`, "Swap the two.");
  return all.slice(from, to + 1);
}

function nameOf({ name, value }: Argument, all: readonly string[], { origin }: Table): string {
  if (name || value.kind !== "name") {
    refuse(name?.span ?? value.span, "Only a column's name can stand here.", "Write the name alone, or in backticks.");
  }
  if (!all.includes(value.name)) {
    refuse(value.span, `There is no column "${value.name}" in ${origin.file}.`, suggest(value.name, all, "columns"));
  }
  return value.name;
}
