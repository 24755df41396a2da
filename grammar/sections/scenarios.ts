// The spec's `scenarios:`: shocks and tables of new rows, under which the fitted models are projected.
import { refuse } from "../../core/problem.ts";
import type { Expression } from "../ast.ts";
import { LIMITS } from "../limits.ts";
import { parseKeys } from "../parse.ts";
import { toDefinitions, toExpression } from "../read-family.ts";
import { toPath } from "../read-path.ts";
import type { Definition, Located } from "../spec.ts";
import type { Field } from "../yaml-file.ts";
import { toModels } from "./validation.ts";

export interface ScenarioDefinition {
  readonly set?: Readonly<Record<string, string>>;
  readonly data?: string | Readonly<Record<string, string>>;
  readonly climate_model?: string;
  readonly filter?: string;
  readonly baseline?: string;
  readonly by?: string;
  readonly models?: string | readonly string[];
  readonly draws?: number;
}

export interface ScenarioSpec {
  readonly name: Located<string>;
  readonly set: readonly Definition[];
  /** With none, the scenario is about the fitted rows. */
  readonly tables: readonly { readonly name?: string; readonly path: Located<string> }[];
  readonly climateModel?: Expression;
  readonly filter?: Expression;
  readonly baseline?: Expression;
  readonly by?: Expression;
  readonly models: readonly string[];
  readonly draws: number;
}

function toTables(data: Field | undefined): ScenarioSpec["tables"] {
  if (!data) return [];
  if (typeof data.value === "string") return [{ path: toPath(data) }];
  return data.entries.map((entry) => ({ name: entry.key.value, path: toPath(entry) }));
}

const toKeys = (field: Field | undefined) => field && parseKeys(field.excerpt);

function toScenario(field: Field, known: readonly string[]): ScenarioSpec {
  const set = toDefinitions(field.get("set"));
  const tables = toTables(field.get("data"));
  const [climateModel, models] = [field.get("climate_model"), field.get("models")];
  if (set.length + tables.length === 0) {
    refuse(
      field.key.span,
      `The scenario "${field.key.value}" changes nothing.`,
      "Give it a shock, as in set: {TA: TA + 1}, or a table of new rows, as in data: future.csv.",
    );
  }
  if (climateModel && tables.length === 0) {
    refuse(climateModel.key.span, "Climate models need a table of their own.", "Add data: with the table's path.");
  }
  return {
    name: field.key,
    set,
    tables,
    climateModel: toKeys(climateModel),
    filter: toExpression(field.get("filter")),
    baseline: toExpression(field.get("baseline")),
    by: toKeys(field.get("by")),
    models: models ? toModels(models, known) : known,
    draws: (field.get("draws")?.value as number | undefined) ?? LIMITS.scenarioDraws.default,
  };
}

export const readScenarios = (section: Field | undefined, models: readonly string[]): ScenarioSpec[] =>
  (section?.entries ?? []).map((field) => toScenario(field, models));
