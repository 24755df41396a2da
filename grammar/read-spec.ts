// Reads a spec: YAML, then the schema, then each formula and expression.
import { refuse, type Source } from "../core/problem.ts";
import { checkShape } from "./check-shape.ts";
import { textOf } from "./excerpt.ts";
import { checkModelNames } from "./model-names.ts";
import { parseFormula } from "./parse.ts";
import { readFamilyFile, toDefinitions, toExpression, toFamily } from "./read-family.ts";
import type { Located, ModelSpec, SamplerSettings, Spec } from "./spec.ts";
import { refuseBackslash } from "./yaml-errors.ts";
import { type Field, readYaml } from "./yaml-file.ts";

/** `readFile` opens a family's file, whose path is relative to the spec. */
export function readSpec(source: Source, readFile: (pathAsTyped: Located<string>) => Source): Spec {
  const spec = readYaml(source, "spec");
  checkShape(spec, "spec");
  const models = spec.required("models").entries;
  checkModelNames(models.map((model) => model.key));
  return {
    source,
    title: spec.get("title")?.text.value.trim(),
    data: toPath(spec.required("data")),
    filter: toExpression(spec.get("filter")),
    derive: toDefinitions(spec.get("derive")),
    seed: spec.get("seed")?.value as number | undefined,
    families: (spec.get("families")?.entries ?? []).map((family) =>
      typeof family.value === "string"
        ? readFamilyFile(family.key, readFile(toPath(family)))
        : toFamily(family.key, family),
    ),
    models: models.map(toModel),
  };
}

function toModel(model: Field): ModelSpec {
  return {
    name: model.key,
    formula: parseFormula(model.required("formula").excerpt),
    family: toExpression(model.get("family")),
    priors: toDefinitions(model.get("priors")),
    sampler: (model.get("sampler")?.value ?? {}) as SamplerSettings,
  };
}

function toPath(field: Field): Located<string> {
  const { span } = field;
  const value = field.text.value.trim();
  if (value === "") refuse(span, `"${field.key.value}" is empty.`, "Give the path of a file, relative to the spec.");
  if (/\p{Cc}/u.test(value)) {
    // "C:\new\table.csv" is valid YAML, with a line break and a tab in it.
    if (textOf(span).startsWith('"')) refuseBackslash(span);
    refuse(span, "This path holds a line break or a control character.", "Write the path on one line.");
  }
  return { value, span };
}
