// Reads a spec and its table, and builds the models: everything that comes before fitting.

import { basename, dirname, isAbsolute, join } from "node:path";
import type { RegionMap } from "../analysis/comparison/region-map.ts";
import type { DataRecord } from "../analysis/fit.ts";
import { buildModel } from "../compiler/model/build.ts";
import type { Model } from "../compiler/model/model.ts";
import { describePanel } from "../core/panel.ts";
import { refuse, suggest } from "../core/problem.ts";
import { prepareTable } from "../data/prepare.ts";
import { openTable } from "../data/read-table.ts";
import { printExpression } from "../grammar/print.ts";
import { readSpec } from "../grammar/read-spec.ts";
import type { ChecksDefinition } from "../grammar/sections/checks.ts";
import type { ErrorsDefinition } from "../grammar/sections/errors.ts";
import type { DriversDefinition, SearchDefinition } from "../grammar/sections/gp.ts";
import type { MapDefinition } from "../grammar/sections/map.ts";
import type { PanelDefinition } from "../grammar/sections/panel.ts";
import type { ScenarioDefinition } from "../grammar/sections/scenarios.ts";
import type { ValidateDefinition } from "../grammar/sections/validation.ts";
import type { FamilyDefinition, Located, Method, ModelSpec, SamplerSettings, Spec } from "../grammar/spec.ts";
import { checkGp, hasExactGp } from "./check-gp.ts";
import { readBytes, readSource } from "./files.ts";
import { checkClusters } from "./fit-ml.ts";
import { checkChecks, loadMap } from "./load-checks.ts";
import { notesOn } from "./model-notes.ts";
import type { Session } from "./session.ts";

export interface ModelDefinition {
  readonly formula: string;
  readonly family?: string;
  readonly method?: Method;
  readonly weights?: string;
  readonly errors?: ErrorsDefinition;
  readonly search?: SearchDefinition;
  readonly priors?: Readonly<Record<string, string>>;
  readonly sampler?: SamplerSettings;
}

/** A spec as a plain object, with the same keys as the file. Its paths start from the working folder. */
export interface SpecDefinition {
  readonly title?: string;
  readonly data: string;
  readonly filter?: string;
  readonly panel?: PanelDefinition;
  readonly derive?: Readonly<Record<string, string>>;
  readonly seed?: number;
  readonly families?: Readonly<Record<string, FamilyDefinition | string>>;
  readonly models: Readonly<Record<string, ModelDefinition>>;
  readonly scenarios?: Readonly<Record<string, ScenarioDefinition>>;
  readonly drivers?: DriversDefinition;
  readonly subsets?: Readonly<Record<string, string>>;
  readonly validate?: ValidateDefinition;
  readonly checks?: ChecksDefinition;
  readonly map?: MapDefinition | string;
}

/** The path of a spec's file, or the spec itself. */
export type SpecInput = string | SpecDefinition;

export interface CheckOptions {
  /** A table to use in place of the spec's, relative to the working folder. */
  readonly data?: string;
  /** The one model to use. */
  readonly model?: string;
}

export interface CheckedModel {
  /** The model's entry in the spec. */
  readonly entry: ModelSpec;
  readonly model: Model;
}

export interface CheckedSpec {
  readonly spec: Spec;
  readonly data: Omit<DataRecord, "sha256">;
  readonly models: readonly CheckedModel[];
  readonly map?: RegionMap;
}

export interface LoadedSpec {
  readonly checked: CheckedSpec;
  readonly tableBytes: Uint8Array;
  readonly inputs: Pick<Session, "spec" | "file" | "whole" | "table" | "readFile" | "scenarioPlans">;
}

/** `onChosen` learns of the models before the table is read. */
export async function loadSpec(
  input: SpecInput,
  options: CheckOptions,
  onChosen?: (entries: readonly ModelSpec[]) => void,
): Promise<LoadedSpec> {
  const isFile = typeof input === "string";
  // JSON is YAML, so an object takes the route of a file, and its messages have a text to mark.
  const source = isFile ? readSource(input, "spec") : { name: "spec", text: JSON.stringify(input, null, 2) ?? "" };
  const pathOf = ({ value }: Located<string>) => (isFile && !isAbsolute(value) ? join(dirname(input), value) : value);
  const spec = readSpec(source, (typed) => readSource(pathOf(typed), "family", typed.span));
  const entries = chooseModels(spec, options.model);
  onChosen?.(entries);

  const tablePath = options.data ?? pathOf(spec.data);
  const tableBytes = readBytes(tablePath, "table", options.data === undefined ? spec.data.span : undefined);
  const whole = await openTable(tablePath, tableBytes);
  const prepared = prepareTable(spec, whole);
  const { table } = prepared;

  const models = entries.map((entry) => {
    const model = buildModel(entry, table, spec.families);
    if (entry.method === "ml" && !hasExactGp(model)) checkClusters(entry, model);
    return { entry, model: { ...model, notes: notesOn(model, entry, entries, spec, prepared) } };
  });
  checkGp(spec, models, table);
  if (spec.validation) {
    const { checkValidation } = await import("../analysis/validation/plan.ts");
    checkValidation(spec, spec.validation, entries, table);
  }
  const data = {
    file: basename(tablePath),
    rowsInFile: whole.rowCount,
    rowsAfterFilter: table.rowCount,
    panel: table.panel && describePanel(table.panel),
    filter: spec.filter && printExpression(spec.filter),
    derived: spec.derive.map(({ name, expression }) => `${name.value} = ${printExpression(expression)}`),
  };
  const readFile: Session["readFile"] = (typed, what) => ({
    path: pathOf(typed),
    bytes: readBytes(pathOf(typed), what, typed.span),
  });
  checkChecks(spec, table, models);
  const map = await loadMap(spec, models, readFile);
  const inputs = { spec, file: { path: tablePath, bytes: tableBytes }, whole, table, readFile };
  const scenarioPlans =
    spec.scenarios.length > 0 ? await (await import("./scenarios.ts")).planScenarios(inputs, models) : [];
  return { checked: { spec, data, models, map }, tableBytes, inputs: { ...inputs, scenarioPlans } };
}

/** Reads the spec and its table and builds the models, without fitting them. */
export async function checkSpec(input: SpecInput, options: CheckOptions = {}): Promise<CheckedSpec> {
  return (await loadSpec(input, options)).checked;
}

function chooseModels({ models, source }: Spec, wanted: string | undefined): readonly ModelSpec[] {
  if (wanted === undefined) return models;
  const names = models.map(({ name }) => name.value);
  if (!names.includes(wanted)) {
    refuse({ file: source.name }, `The spec has no model "${wanted}".`, suggest(wanted, names, "models"));
  }
  return [models[names.indexOf(wanted)]];
}
