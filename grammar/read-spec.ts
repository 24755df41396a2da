// Reads a spec: YAML, then the schema, then each formula and expression.

import type { Source } from "../core/problem.ts";
import { checkShape } from "./check-shape.ts";
import { checkModelNames } from "./model-names.ts";
import { parseFormula } from "./parse.ts";
import { readFamilyFile, toDefinitions, toExpression, toFamily } from "./read-family.ts";
import { toPath } from "./read-path.ts";
import { toChecks } from "./sections/checks.ts";
import { refuseSamplerUnderMl, toErrors } from "./sections/errors.ts";
import { readDrivers, readSearch } from "./sections/gp.ts";
import { toMap } from "./sections/map.ts";
import { readPanel } from "./sections/panel.ts";
import { readScenarios } from "./sections/scenarios.ts";
import { readValidation } from "./sections/validation.ts";
import type { Located, Method, ModelSpec, SamplerSettings, Spec } from "./spec.ts";
import { type Field, readYaml } from "./yaml-file.ts";

/** `readFile` opens a family's file, whose path is relative to the spec. */
export function readSpec(source: Source, readFile: (pathAsTyped: Located<string>) => Source): Spec {
  const spec = readYaml(source, "spec");
  checkShape(spec, "spec");
  const models = spec.required("models").entries;
  checkModelNames(models.map((model) => model.key));
  const familyFiles = new Map<string, Source>();
  const familyFile = (path: Located<string>): Source => {
    const file = readFile(path);
    familyFiles.set(path.value, file);
    return file;
  };
  return {
    source,
    title: spec.get("title")?.text.value.trim(),
    data: toPath(spec.required("data")),
    filter: toExpression(spec.get("filter")),
    panel: readPanel(spec.get("panel")),
    derive: toDefinitions(spec.get("derive")),
    seed: spec.get("seed")?.value as number | undefined,
    families: (spec.get("families")?.entries ?? []).map((family) =>
      typeof family.value === "string"
        ? readFamilyFile(family.key, familyFile(toPath(family)))
        : toFamily(family.key, family),
    ),
    familyFiles,
    checks: toChecks(spec.get("checks")),
    map: toMap(spec.get("map")),
    models: models.map((model) => toModel(model, spec)),
    drivers: readDrivers(spec.get("drivers")),
    scenarios: readScenarios(
      spec.get("scenarios"),
      models.map(({ key }) => key.value),
    ),
    validation: readValidation(
      spec,
      models.map((model) => model.key),
    ),
  };
}

function toModel(model: Field, spec: Field): ModelSpec {
  refuseSamplerUnderMl(model);
  return {
    name: model.key,
    formula: parseFormula(model.required("formula").excerpt),
    family: toExpression(model.get("family")),
    method: (model.get("method")?.value ?? "hmc") as Method,
    weights: toExpression(model.get("weights")),
    errors: toErrors(model, spec.get("panel")),
    search: readSearch(model.get("search")),
    priors: toDefinitions(model.get("priors")),
    sampler: (model.get("sampler")?.value ?? {}) as SamplerSettings,
  };
}
