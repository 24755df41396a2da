// The statistics that a user writes, as functions of a response: the observed one, or a simulated one in its place.
import type { Model } from "../../compiler/model/model.ts";
import { Encodings } from "../../core/encodings.ts";
import { InputError, refuse } from "../../core/problem.ts";
import type { Table } from "../../core/table.ts";
import { takeRows } from "../../data/columns.ts";
import { evaluate } from "../../data/evaluate.ts";
import { lineageOf, responseColumn } from "../../data/lineage.ts";
import type { Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import type { Definition, ModelSpec, Spec } from "../../grammar/spec.ts";
import { namesIn } from "../../grammar/walk.ts";

export interface UserStatistic {
  readonly name: string;
  readonly expression: string;
  /** NaN where it has no value. */
  of(response: Float64Array): number;
}

/** Where each of a model's rows stands in the table that it was built from. */
export function tableRowsOf({ rows }: Model, { records }: Table): Int32Array {
  const positions = new Int32Array(records.reduce((most, record) => Math.max(most, record), 0) + 1);
  for (let row = 0; row < records.length; row++) positions[records[row]] = row;
  return rows.records.map((record) => positions[record]);
}

/** `y`, and the response's own name if it is a column. */
const responseNames = ({ formula: { response } }: ModelSpec): string[] =>
  response.kind === "name" ? ["y", response.name] : ["y"];

/** Columns that are made from the outcome, and so would keep their observed values beside a simulated response. */
function staleNames(expression: Expression, entry: ModelSpec, spec: Spec) {
  const outcome = responseColumn(spec, entry.formula);
  return namesIn(expression).filter(
    (node) =>
      !responseNames(entry).includes(node.name) &&
      lineageOf(node, spec.derive).fileColumns.some((name) => name === outcome),
  );
}

const appliesTo = ({ expression }: Definition, entry: ModelSpec, spec: Spec): boolean =>
  namesIn(expression).some(({ name }) => responseNames(entry).includes(name)) &&
  staleNames(expression, entry, spec).length === 0;

function evaluatorOf({ expression }: Definition, entry: ModelSpec, table: Table) {
  return (values: Float64Array): number => {
    const columns = new Map(table.columns);
    for (const name of responseNames(entry)) columns.set(name, { kind: "number", values });
    const result = evaluate(expression, { ...table, columns, encodings: new Encodings() });
    if (result.kind !== "number" || !result.values.every((value) => Object.is(value, result.values[0]))) {
      refuse(
        expression.span,
        "A statistic must be one number for the whole table, but this is not.",
        `Summarise it, as in mean(${printExpression(expression)}).`,
      );
    }
    return result.values[0];
  };
}

/** Those that speak of this model's response, over some of its `rows`. */
export function userStatistics(
  { spec, table }: { spec: Spec; table: Table },
  entry: ModelSpec,
  model: Model,
  rows: Int32Array,
): UserStatistic[] {
  const definitions = (spec.checks?.statistics ?? []).filter((definition) => appliesTo(definition, entry, spec));
  if (definitions.length === 0) return [];
  const positions = tableRowsOf(model, table);
  const part = takeRows(
    table,
    rows.map((row) => positions[row]),
  );
  return definitions.map((definition) => {
    const evaluator = evaluatorOf(definition, entry, part);
    return {
      name: definition.name.value,
      expression: printExpression(definition.expression),
      of(response) {
        try {
          return evaluator(response);
        } catch (error) {
          // A simulation can have what the data lack, such as a 0 under a logarithm.
          if (error instanceof InputError) return Number.NaN;
          throw error;
        }
      },
    };
  });
}

/** Refuses a statistic that suits no model of the spec, or that the data give no value. */
export function checkStatistic(
  definition: Definition,
  { spec, table }: { spec: Spec; table: Table },
  models: readonly { entry: ModelSpec; model: Model }[],
): void {
  const { expression } = definition;
  if (!spec.models.some((entry) => appliesTo(definition, entry, spec))) {
    const [stale] = spec.models.flatMap((entry) => staleNames(expression, entry, spec));
    refuse(
      stale?.span ?? expression.span,
      stale
        ? `"${stale.name}" is made from the observed response, and would not change with a simulated one.`
        : "This statistic does not use the response, so every simulation would give the same value.",
      "Write it in terms of y, which stands for each model's response, as in mean(y > 10).",
    );
  }
  for (const { entry, model } of models.filter(({ entry }) => appliesTo(definition, entry, spec))) {
    const value = evaluatorOf(definition, entry, takeRows(table, tableRowsOf(model, table)))(model.response.values);
    if (Number.isNaN(value)) {
      refuse(
        expression.span,
        `This statistic has no value on the rows of ${model.name}.`,
        "Look for a column that is missing throughout.",
      );
    }
  }
}
