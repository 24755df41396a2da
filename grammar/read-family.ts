// Reads a family's definition, whether it stands in a spec, in a file of its own or in a plain object.
import type { Source } from "../core/problem.ts";
import type { Expression } from "./ast.ts";
import { checkShape } from "./check-shape.ts";
import { parseExpression } from "./parse.ts";
import type { Definition, FamilyDefinition, FamilySpec, Located, Support } from "./spec.ts";
import { type Field, readYaml } from "./yaml-file.ts";

/** Checks the shape and the syntax, but not the names or the links. */
export function readFamily(name: string, definition: FamilyDefinition): FamilySpec {
  // JSON is YAML, so an object takes the route of a file, and its messages have a text to mark.
  const source = { name: `family ${name}`, text: JSON.stringify(definition, null, 2) ?? "" };
  const span = { source: { name: source.name, text: name }, start: 0, end: name.length };
  return readFamilyFile({ value: name, span }, source);
}

export function readFamilyFile(name: Located<string>, source: Source): FamilySpec {
  const family = readYaml(source, "family");
  checkShape(family, "family");
  return toFamily(name, family);
}

/** `family` must have passed the schema. */
export function toFamily(name: Located<string>, family: Field): FamilySpec {
  return {
    name,
    support: supportOf(family),
    parameters: family.required("parameters").entries.map((parameter) => ({
      name: parameter.key,
      link: parameter.required("link").text,
      prior: toExpression(parameter.get("prior")),
    })),
    data: (family.get("data")?.entries ?? []).map((argument) => ({ name: argument.key, support: supportOf(argument) })),
    requires: toExpression(family.get("requires")),
    let: toDefinitions(family.get("let")),
    logDensity: parseExpression(family.required("log_density").excerpt),
    mean: toExpression(family.get("mean")),
    cdf: toExpression(family.get("cdf")),
    draw: toExpression(family.get("draw")),
  };
}

const supportOf = (field: Field): Support => field.required("support").value as Support;

export const toExpression = (field: Field | undefined): Expression | undefined =>
  field && parseExpression(field.excerpt);

export const toDefinitions = (section: Field | undefined): Definition[] =>
  (section?.entries ?? []).map((entry) => ({ name: entry.key, expression: parseExpression(entry.excerpt) }));
