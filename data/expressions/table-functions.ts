// Functions that take text or look at missing values, which element-wise arithmetic cannot.
import { numbers } from "../../core/numbers.ts";
import { refuse } from "../../core/problem.ts";
import type { UncheckedColumn } from "../../core/table.ts";
import type { Call } from "../../grammar/ast.ts";
import { isMissing, uncheckedColumnNamed } from "../columns.ts";
import { asLabels, labelAt, textColumn } from "../labels.ts";
import { compare, operandOf } from "./comparison.ts";
import { DATE_FUNCTIONS } from "./dates.ts";
import { mapLogic, mapRows, round } from "./element-wise.ts";
import { inheritFaults } from "./faults.ts";
import { bindArguments, numbersOf, type Scope } from "./scope.ts";

/** Takes each row, with its fault, from the column that `source` names. Undefined gives a missing value. */
function pickRows(
  call: Call,
  rowCount: number,
  choices: readonly UncheckedColumn[],
  source: (row: number) => UncheckedColumn | undefined,
): UncheckedColumn {
  const faults = choices.some((choice) => choice.faults)
    ? Array.from({ length: rowCount }, (_, row) => source(row)?.faults?.[row])
    : undefined;
  if (choices.every((choice) => choice.kind === "number")) {
    const values = new Float64Array(rowCount).map((_, row) => {
      const column = source(row);
      return column?.kind === "number" ? column.values[row] : Number.NaN;
    });
    return { kind: "number", values, faults };
  }
  // NA is a column of numbers, but may stand for missing text.
  if (choices.some((choice) => choice.kind === "number" && !choice.values.every(Number.isNaN))) {
    refuse(
      call.span,
      `${call.callee.text}() mixes text and numbers.`,
      "Make both text, with quotes or text(), or make both numbers.",
    );
  }
  const labels = textColumn(rowCount, (row) => {
    const column = source(row);
    return column && labelAt(column, row);
  });
  return { ...labels, faults };
}

function choose(call: Call, scope: Scope): UncheckedColumn {
  const [condition, ...branches] = bindArguments(call, { positional: ["test", "yes", "no"] });
  const test = numbersOf(condition, scope);
  const [yes, no] = branches.map(scope.evaluate);
  const source = (row: number) => (isMissing(test, row) ? undefined : test.values[row] ? yes : no);
  return inheritFaults(pickRows(call, scope.table.rowCount, [yes, no], source), [test]);
}

function coalesce(call: Call, scope: Scope): UncheckedColumn {
  const [x, fallback] = bindArguments(call, { positional: ["x", "fallback"] }).map(scope.evaluate);
  return pickRows(call, scope.table.rowCount, [x, fallback], (row) =>
    isMissing(x, row) && !x.faults?.[row] ? fallback : x,
  );
}

function missingIf(call: Call, scope: Scope): UncheckedColumn {
  // The user has now said what the doubtful label means, so the column's caution is not repeated.
  const [x, value] = bindArguments(call, { positional: ["x", "value"] });
  const column = x.kind === "name" ? uncheckedColumnNamed(scope.table, x.name, x.span) : scope.evaluate(x);
  const matches = compare(call, "==", { expression: x, column }, operandOf(value, scope), scope);
  return pickRows(call, scope.table.rowCount, [column], (row) => (matches.values[row] === 1 ? undefined : column));
}

function testMissing(call: Call, scope: Scope): UncheckedColumn {
  const [x] = bindArguments(call, { positional: ["x"] }).map(scope.evaluate);
  const values = new Float64Array(scope.table.rowCount).map((_, row) =>
    x.faults?.[row] ? Number.NaN : Number(isMissing(x, row)),
  );
  return { kind: "number", values, faults: x.faults };
}

function testMembership(call: Call, scope: Scope): UncheckedColumn {
  if (call.args.length < 2 || call.args.some(({ name }) => name)) {
    refuse(call.span, "is_in() takes a value and then its choices.", 'Write is_in(region, "Bay", "Gedo").');
  }
  const x = operandOf(call.args[0].value, scope);
  return call.args
    .slice(1)
    .map(({ value }) => compare(call, "==", x, operandOf(value, scope), scope))
    .reduce((sofar, next) => mapLogic(numbers.or, sofar, next));
}

function asText(call: Call, scope: Scope): UncheckedColumn {
  const [x] = bindArguments(call, { positional: ["x"] });
  const column = x.kind === "name" ? uncheckedColumnNamed(scope.table, x.name, x.span, "asText") : scope.evaluate(x);
  const { codes, labels } = asLabels(column);
  return { kind: "text", codes, labels, faults: column.faults };
}

function rounded(call: Call, scope: Scope): UncheckedColumn {
  const given = bindArguments(call, { positional: ["x", "digits"], required: 1 }).filter(Boolean);
  return mapRows(
    call,
    scope.table,
    round,
    given.map((argument) => numbersOf(argument, scope)),
  );
}

export const TABLE_FUNCTIONS: ReadonlyMap<string, (call: Call, scope: Scope) => UncheckedColumn> = new Map(
  Object.entries({
    if: choose,
    coalesce,
    na_if: missingIf,
    is_missing: testMissing,
    is_in: testMembership,
    text: asText,
    round: rounded,
    ...DATE_FUNCTIONS,
    I: (call: Call, scope: Scope) => scope.evaluate(bindArguments(call, { positional: ["x"] })[0]),
  }),
);
