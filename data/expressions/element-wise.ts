// Operators and functions of numbers, applied row by row.
import { FUNCTIONS, OPERATORS, type ScalarFunction } from "../../core/functions.ts";
import { numbers } from "../../core/numbers.ts";
import type { Fault, Table } from "../../core/table.ts";
import type { Expression } from "../../grammar/ast.ts";
import { inheritFaults, nonFiniteFault } from "./faults.ts";
import type { Numbers } from "./scope.ts";

export interface RowFunction {
  readonly arity: number;
  apply(...args: number[]): number;
}

function onNumbers(functions: ReadonlyMap<string, ScalarFunction>): [string, RowFunction][] {
  return [...functions].map(([name, { arity, apply }]) => [
    name,
    { arity, apply: (x, y, z) => apply(numbers, x, y, z) },
  ]);
}

const TABLE_ONLY = [
  "log2",
  "log10",
  "sin",
  "cos",
  "tan",
  "asin",
  "acos",
  "atan",
  "sinh",
  "cosh",
  "tanh",
  "asinh",
  "trunc",
] as const;

export const ROW_OPERATORS: ReadonlyMap<string, RowFunction> = new Map(onNumbers(OPERATORS));
export const ROW_FUNCTIONS: ReadonlyMap<string, RowFunction> = new Map([
  ...onNumbers(FUNCTIONS),
  ...TABLE_ONLY.map((name): [string, RowFunction] => [name, { arity: 1, apply: Math[name] }]),
]);

/** Halves go to the even neighbour, as in R and NumPy. */
export function round(x: number, digits = 0): number {
  const unit = 10 ** Math.abs(digits);
  const scaled = digits < 0 ? x / unit : x * unit;
  const nearest = Math.abs(scaled % 1) === 0.5 ? 2 * Math.round(scaled / 2) : Math.round(scaled);
  return digits < 0 ? nearest * unit : nearest / unit;
}

/** A missing input gives a missing result. Present inputs give a finite result or a fault. */
export function mapRows(
  expression: Expression,
  table: Table,
  apply: RowFunction["apply"],
  inputs: readonly Numbers[],
): Numbers {
  const columns = inputs.map((input) => input.values);
  const values = new Float64Array(table.rowCount).fill(Number.NaN);
  const args = columns.map(() => 0);
  let faults: (Fault | undefined)[] | undefined;
  for (let row = 0; row < values.length; row++) {
    let isPresent = true;
    for (let at = 0; at < columns.length; at++) {
      args[at] = columns[at][row];
      if (Number.isNaN(args[at])) isPresent = false;
    }
    if (!isPresent) continue;
    // Spreading the arguments would take most of the time.
    const value = args.length === 1 ? apply(args[0]) : args.length === 2 ? apply(args[0], args[1]) : apply(...args);
    if (Number.isFinite(value)) values[row] = value;
    else {
      faults ??= new Array(values.length);
      faults[row] = nonFiniteFault(expression, table, row, columns);
    }
  }
  return inheritFaults<Numbers>({ kind: "number", values, faults }, inputs);
}

/** R's three-valued logic: an unknown side does not matter when both of its values would give the same answer. */
export function mapLogic(apply: RowFunction["apply"], left: Numbers, right: Numbers): Numbers {
  const known = (value: number, assumed: number) => (Number.isNaN(value) ? assumed : value);
  const values = left.values.map((x, row) => {
    const y = right.values[row];
    const ifFalse = apply(known(x, 0), known(y, 0));
    return ifFalse === apply(known(x, 1), known(y, 1)) ? ifFalse : Number.NaN;
  });
  return inheritFaults<Numbers>({ kind: "number", values }, [left, right]);
}
