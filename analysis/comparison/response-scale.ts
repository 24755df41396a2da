// Reads a response such as log(deaths / population) as a one-to-one function of an outcome, here deaths.
import { gather } from "../../core/gather.ts";
import type { Table } from "../../core/table.ts";
import { evaluateUnchecked } from "../../data/evaluate.ts";
import { lineageOf } from "../../data/lineage.ts";
import type { Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import type { Definition } from "../../grammar/spec.ts";
import { namesIn } from "../../grammar/walk.ts";

/** A function of x, with the value of an operator's other side. Outside its domain it is NaN. */
type Rule = readonly [value: (x: number, other: number) => number, slope: (x: number, other: number) => number];

const FUNCTIONS: ReadonlyMap<string, Rule> = new Map<string, Rule>([
  ["log", [Math.log, (x) => 1 / x]],
  ["log1p", [Math.log1p, (x) => 1 / (1 + x)]],
  ["log2", [Math.log2, (x) => Math.LOG2E / x]],
  ["log10", [Math.log10, (x) => Math.LOG10E / x]],
  ["sqrt", [Math.sqrt, (x) => 0.5 / Math.sqrt(x)]],
  ["exp", [Math.exp, Math.exp]],
  ["asinh", [Math.asinh, (x) => 1 / Math.hypot(1, x)]],
  ["logit", [(x) => Math.log(x / (1 - x)), (x) => 1 / (x * (1 - x))]],
  ["I", [(x) => x, () => 1]],
]);

const PLUS: Rule = [(x, c) => x + c, () => 1];
const TIMES: Rule = [(x, c) => x * c, (_, c) => c];
const NEGATIVE: Rule = [(x) => -x, () => -1];
/** A power is one-to-one only from 0 upward. */
const power = (x: number, c: number): number => (x < 0 ? Number.NaN : x ** c);

/** For the outcome on the left of the operator, and on its right. */
const OPERATORS: Partial<Record<string, readonly [left: Rule, right?: Rule]>> = {
  "+": [PLUS, PLUS],
  "*": [TIMES, TIMES],
  "-": [
    [(x, c) => x - c, () => 1],
    [(x, c) => c - x, () => -1],
  ],
  "/": [
    [(x, c) => x / c, (_, c) => 1 / c],
    [(x, c) => c / x, (x, c) => -c / (x * x)],
  ],
  "^": [[power, (x, c) => c * power(x, c - 1)]],
};

interface Step {
  readonly rule: Rule;
  readonly other?: Expression;
}

export interface ResponseScale {
  readonly outcome: Expression;
  readonly label: string;
  /** From the outcome outward. */
  readonly steps: readonly Step[];
}

export function responseScale(response: Expression, derive: readonly Definition[]): ResponseScale {
  const columnsOf = (expression: Expression) => lineageOf(expression, derive).fileColumns;
  const through = (inner: Expression, step: Step): ResponseScale => {
    const scale = responseScale(inner, derive);
    return { ...scale, steps: [...scale.steps, step] };
  };
  if (response.kind === "parentheses") return responseScale(response.inner, derive);
  if (response.kind === "unary" && response.operator === "-") return through(response.operand, { rule: NEGATIVE });
  if (response.kind === "call" && response.args.length === 1) {
    const rule = FUNCTIONS.get(response.callee.text);
    if (rule) return through(response.args[0].value, { rule });
  }
  if (response.kind === "binary") {
    const side = namesIn(response.left).length > 0 ? 0 : 1;
    const [inner, other] = side === 0 ? [response.left, response.right] : [response.right, response.left];
    const rule = OPERATORS[response.operator]?.[side];
    const isApart = !columnsOf(other).some((name) => columnsOf(inner).includes(name));
    if (rule && isApart) return through(inner, { rule, other });
  }
  if (response.kind === "name") {
    const position = derive.findLastIndex(({ name }) => name.value === response.name);
    const definition = derive[position]?.expression;
    // The table no longer holds a column that a later definition replaced.
    const replaced = derive.slice(position).map(({ name }) => name.value);
    if (definition && !namesIn(definition).some(({ name }) => replaced.includes(name))) {
      const scale = responseScale(definition, derive);
      if (scale.steps.length > 0 || scale.outcome.kind === "name") return scale;
    }
  }
  return { outcome: response, label: printExpression(response), steps: [] };
}

/** A scale on the rows of a model. */
export interface Transformation {
  readonly outcomes: Float64Array;
  /** The response that a row would have at another outcome. */
  responseAt(outcome: number, row: number): number;
  /** d response / d outcome, at the row's own outcome. */
  slopeAt(row: number): number;
}

export function transformationOf({ outcome, steps }: ResponseScale, table: Table, rows: Int32Array): Transformation {
  const valuesOf = (expression: Expression): Float64Array => {
    const column = evaluateUnchecked(expression, table);
    return column.kind === "number" ? gather(column.values, rows) : new Float64Array(rows.length).fill(Number.NaN);
  };
  const outcomes = valuesOf(outcome);
  const others = steps.map(({ other }) => other && valuesOf(other));
  return {
    outcomes,
    responseAt: (x, row) => steps.reduce((inner, { rule: [value] }, at) => value(inner, others[at]?.[row] ?? 0), x),
    slopeAt(row) {
      let [x, product] = [outcomes[row], 1];
      for (const [
        at,
        {
          rule: [value, slope],
        },
      ] of steps.entries()) {
        product *= slope(x, others[at]?.[row] ?? 0);
        x = value(x, others[at]?.[row] ?? 0);
      }
      return product;
    },
  };
}
