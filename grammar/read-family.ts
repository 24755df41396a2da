// Reads a family's definition, whether it stands in a spec, in a file of its own or in a plain object.
import { refuse, type Source } from "../core/problem.ts";
import type { Expression } from "./ast.ts";
import { checkShape } from "./check-shape.ts";
import { parseExpression } from "./parse.ts";
import type { FamilyDefinition, FamilyParameterSpec, FamilySpec, Support } from "./sections/family.ts";
import type { Definition, Located } from "./spec.ts";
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
    description: family.get("description")?.text.value,
    support: supportOf(family),
    lower: toExpression(family.get("lower")),
    upper: toExpression(family.get("upper")),
    parameters: family.required("parameters").entries.map(toParameter),
    data: (family.get("data")?.entries ?? []).map((argument) => ({ name: argument.key, support: supportOf(argument) })),
    requires: toExpression(family.get("requires")),
    let: toDefinitions(family.get("let")),
    logDensity: parseExpression(family.required("log_density").excerpt),
    mean: toExpression(family.get("mean")),
    cdf: toExpression(family.get("cdf")),
    ccdf: toExpression(family.get("ccdf")),
    draw: toExpression(family.get("draw")),
  };
}

function toParameter(parameter: Field): FamilyParameterSpec {
  const isThresholds = parameter.get("thresholds")?.value === true;
  const ordered = parameter.get("ordered");
  if (isThresholds && ordered?.value === false) refuse(ordered.span, "Thresholds are always ordered.", "Remove this.");
  return {
    name: parameter.key,
    link: parameter.required("link").text,
    prior: toExpression(parameter.get("prior")),
    lower: toBound(parameter.get("lower")),
    upper: toBound(parameter.get("upper")),
    size: toExpression(parameter.get("size")),
    isOrdered: isThresholds || ordered?.value === true,
    isThresholds,
  };
}

function toBound(field: Field | undefined): Located<number> | undefined {
  if (field === undefined) return undefined;
  const { value, span } = field.text;
  if (value.trim() === "" || !Number.isFinite(Number(value))) {
    refuse(
      span,
      "A parameter's bound must be a finite number.",
      "Write one, or leave it out. To limit y by a parameter, put lower or upper beside support.",
    );
  }
  return { value: Number(value), span };
}

const supportOf = (field: Field): Support => field.required("support").value as Support;

export const toExpression = (field: Field | undefined): Expression | undefined =>
  field && parseExpression(field.excerpt);

export const toDefinitions = (section: Field | undefined): Definition[] =>
  (section?.entries ?? []).map((entry) => ({ name: entry.key, expression: parseExpression(entry.excerpt) }));
