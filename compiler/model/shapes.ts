// Reads `poly()`, `bins()` and `hinge()`: variables that give several columns from one input.
import { refuse } from "../../core/problem.ts";
import { bindArguments } from "../../data/expressions/scope.ts";
import type { Call, Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import { numberIn, risingNumbers, truthIn, wholeNumberIn } from "./constants.ts";
import { MOST_BINS, MOST_DEGREE } from "./limits.ts";
import { type Form, readInput, readVariable, type Variable } from "./variable.ts";

type Reader = (call: Call) => { x: Expression; form: Form };

const readPoly: Reader = (call) => {
  const [x, degree, raw] = bindArguments(call, { positional: ["x", "degree"], named: ["raw"] });
  const form = {
    kind: "poly",
    degree: wholeNumberIn(degree, [1, MOST_DEGREE], "The degree", "poly(x, 2)"),
    isRaw: raw !== undefined && truthIn(raw, "raw"),
  } as const;
  return { x, form };
};

/** The input, the unnamed arguments after it, and the named ones. */
function listAfterInput(call: Call, named: readonly string[]) {
  const unnamed = call.args.filter(({ name }) => !name);
  const args = [...unnamed.slice(0, 1), ...call.args.filter(({ name }) => name)];
  const [x, ...options] = bindArguments({ ...call, args }, { positional: ["x"], named });
  return { x, list: unnamed.slice(1).map(({ value }) => value), options };
}

const readBins: Reader = (call) => {
  const { x, list, options } = listAfterInput(call, ["n", "ref"]);
  const [n, ref] = options;
  const usage = "bins(x, 10, 20, 30) for cut points, or bins(x, n = 5) for five bins with equal shares of the rows";
  if ((n !== undefined) === list.length > 0) {
    refuse(call.span, "bins() takes either cut points or a number of bins.", `Write ${usage}.`);
  }
  if (list.length === 1 && list[0].kind === "number" && Number.isInteger(list[0].value) && list[0].value > 1) {
    const { value, span } = list[0];
    refuse(
      span,
      `One number is ambiguous: it could be a cut at ${value}, or ${value} bins.`,
      `Write c(${value}) for the cut, or n = ${value} for the bins.`,
    );
  }
  const cuts = n ? wholeNumberIn(n, [2, MOST_BINS], "n", usage) : risingNumbers(list, "cut point", usage);
  return {
    x,
    form: { kind: "bins", cuts, reference: ref && numberIn(ref, "ref", "ref = 15 for the bin that holds 15") },
  };
};

const readHinge: Reader = (call) => {
  const { x, list } = listAfterInput(call, []);
  const usage = "hinge(x, 30) for the amount by which x exceeds 30";
  if (list.length === 0) refuse(call.span, "hinge() needs a knot.", `Write ${usage}.`);
  return { x, form: { kind: "hinge", knots: risingNumbers(list, "knot", usage) } };
};

const READERS = new Map(Object.entries({ poly: readPoly, bins: readBins, hinge: readHinge }));

/** Like `readVariable`, where a nonlinear term may stand too. */
export function readTermVariable(expression: Expression): Variable {
  const read = expression.kind === "call" && READERS.get(expression.callee.text);
  if (!read || expression.kind !== "call") return readVariable(expression);
  const { x, form } = read(expression);
  const input = readInput(x, expression);
  const key = printExpression(expression);
  const shape = { form, key, input: input.expression };
  return { key, label: key, expression: input.expression, isFactor: false, shape };
}
