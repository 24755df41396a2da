// Terms that stand for several others: distributed lags, and a column with its group means.
import { refuse, type Span } from "../../core/problem.ts";
import { bindArguments } from "../../data/expressions/scope.ts";
import type { Argument, Call, Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import { wholeNumberIn } from "./constants.ts";
import { MOST_LAGS } from "./limits.ts";
import type { Summed } from "./model.ts";
import { readTermVariable } from "./shapes.ts";
import { readInput, readVariable, type Variable } from "./variable.ts";

/** Variables whose coefficients add up to something worth reporting. */
export type Bundle = {
  /** The variable as it was typed inside the shorthand. */
  readonly base: Variable;
  readonly members: readonly Variable[];
  readonly span: Span;
} & Summed;

const callOf = (text: string, args: readonly Argument[], span: Span): Call => ({
  kind: "call",
  callee: { text, span },
  args,
  span,
});

function lagsIn(range: Expression): number[] {
  const usage = "lags(x, 3) for the lags 0 to 3, or lags(x, 1:3)";
  const ends = range.kind === "binary" && range.operator === ":" ? [range.left, range.right] : [range];
  const [first, last] = [0, ...ends.map((end) => wholeNumberIn(end, [0, MOST_LAGS], "A lag", usage))].slice(-2);
  if (last <= first) refuse(range.span, "The last lag must be larger than the first.", `Write ${usage}.`);
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}

/** The lags of a nonlinear term share its cut points or polynomials, so that their coefficients can be added. */
function readLags(call: Call): Bundle[] {
  const { span } = call;
  const [x, range] = bindArguments(call, { positional: ["x", "n"] });
  const typed = readTermVariable(x);
  const base = typed.shape ? typed : readInput(x, call);
  const lags = lagsIn(range);
  const members = lags.map((lag): Variable => {
    if (lag === 0) return base;
    const lagged = callOf("lag", [{ value: base.expression }, { value: { kind: "number", value: lag, span } }], span);
    if (x.kind !== "call" || !base.shape) return readVariable(lagged);
    const input = x.args.find(({ name }) => name?.text === "x") ?? x.args.find(({ name }) => !name);
    const args = x.args.map((argument) => (argument === input ? { ...argument, value: lagged } : argument));
    return { ...readTermVariable({ ...x, args }), shape: base.shape };
  });
  return [{ kind: "lags", base, members, lags, span }];
}

const groupsIn = (by: Expression): Expression[] =>
  by.kind === "binary" && by.operator === "+" ? [...groupsIn(by.left), ...groupsIn(by.right)] : [by];

/** Mundlak's form: beside its group means, a column's own coefficient is its effect within the groups. */
function readWithinBetween(call: Call): Bundle[] {
  const { span, args } = call;
  const inputs = args.filter(({ name }) => !name);
  const [by] = bindArguments({ ...call, args: args.filter(({ name }) => name) }, { positional: [], named: ["by"] });
  if (!by || inputs.length === 0) {
    refuse(span, "within_between() needs columns and a group.", "Write within_between(x, z, by = g).");
  }
  return groupsIn(by).flatMap((group) =>
    inputs.map(({ value }): Bundle => {
      const base = readInput(value, call);
      const mean = callOf("mean", [{ value: base.expression }, { name: { text: "by", span }, value: group }], span);
      return { kind: "means", base, members: [base, readVariable(mean)], by: printExpression(group), span };
    }),
  );
}

export const SHORTHANDS = new Map(Object.entries({ lags: readLags, within_between: readWithinBetween }));
