// Checks a YAML file against the schema, and turns the validator's complaint into a message with a fix.
import type { ErrorObject } from "ajv";
import { stringify } from "yaml";
import { withCommas } from "../core/digits.ts";
import { refuse, suggest } from "../core/problem.ts";
import specSchema from "../specs/schema.json" with { type: "json" };
import { validateFamily, validateSpec } from "./validator.generated.ts";
import type { Field } from "./yaml-file.ts";

/** The part of JSON Schema that ours uses. */
interface Shape {
  readonly type?: string | readonly string[];
  readonly properties?: Readonly<Record<string, Shape>>;
  readonly additionalProperties?: Shape | boolean;
  readonly required?: readonly string[];
  readonly enum?: readonly string[];
  readonly examples?: readonly unknown[];
  readonly minimum?: number;
  readonly maximum?: number;
}

type Validator = ((data: unknown) => boolean) & { errors?: ErrorObject[] | null };
const VALIDATORS: Record<"spec" | "family", Validator> = { spec: validateSpec, family: validateFamily };

export function checkShape(root: Field, kind: keyof typeof VALIDATORS): void {
  const validate = VALIDATORS[kind];
  if (validate(root.value)) return;
  const errors = validate.errors ?? [];
  // A misspelt key is also a missing one, and its spelling is the better news.
  const error = errors.find(({ keyword }) => keyword !== "required") ?? errors[0];
  const field = error.instancePath
    .split("/")
    .slice(1)
    .reduce(
      (parent, key) => parent.items[Number(key)] ?? parent.required(key.replaceAll("~1", "/").replaceAll("~0", "~")),
      root,
    );
  const shape = error.parentSchema as Shape;
  const subject = field === root ? `The ${kind}` : `"${field.key.value}"`;

  if (error.keyword === "additionalProperties") refuseKey(field.required(error.params.additionalProperty), shape, kind);
  if (error.keyword === "required") {
    const key: string = error.params.missingProperty;
    refuse(field.key.span, `${subject} has no "${key}".`, `Add it, as in ${example(key, shape.properties?.[key])}.`);
  }
  if (shape.enum) refuseChoice(field, shape.enum);
  if (shape.type === "integer" && typeof error.data === "string" && /^\d+$/.test(error.data)) {
    refuse(field.span, `${subject} is a number in quotes.`, "Remove the quotes.");
  }
  if (error.instancePath === "/models/formula") {
    refuse(field.key.span, "This model has no name.", 'Put a line such as "main:" above its keys, and indent them.');
  }
  const fix =
    field === root
      ? `Give it at least the keys ${shape.required?.join(", ")}.`
      : `Write, for example, ${example(field.key.value, shape)}.`;
  if (error.data === null || error.keyword === "minProperties") refuse(field.span, `${subject} is empty.`, fix);
  refuse(field.span, `${subject} must be ${describe(shape)}.`, fix);
}

const inline = (value: unknown): string =>
  stringify(value, { collectionStyle: "flow", flowCollectionPadding: false, lineWidth: 0 }).trim();

const example = (key: string, shape: Shape = {}): string => `${key}: ${inline(shape.examples?.[0] ?? shape.enum?.[0])}`;

function describe({ type = [], minimum = 0, maximum = 0 }: Shape): string {
  if (type === "boolean") return "true or false";
  if (type === "integer") return `a whole number from ${withCommas(minimum)} to ${withCommas(maximum)}`;
  if (type === "number") return `a number from ${withCommas(minimum)} to ${withCommas(maximum)}`;
  return type.includes("object") ? 'a set of "key: value" entries' : "a single piece of text";
}

function refuseKey({ key }: Field, { properties = {} }: Shape, kind: keyof typeof VALIDATORS): never {
  const known = Object.keys(properties);
  if (/^\w+ *[:=] *\S/.test(key.value)) {
    refuse(
      key.span,
      `YAML reads "${key.value}" as one key.`,
      `Write ${key.value.replace(/ *[:=] */, ": ")}, with a colon and a space.`,
    );
  }
  const home = kind === "spec" ? homeOf(key.value, specSchema, []) : undefined;
  if (home) {
    const where = home.length === 0 ? "to the top level, with no indentation" : `under ${home.join(".")}`;
    refuse(key.span, `The key "${key.value}" does not belong here.`, `Move it ${where}.`);
  }
  refuse(key.span, `There is no key "${key.value}" here.`, suggest(key.value, known, "keys"));
}

/** The section of a spec that has this key. A family's keys are left out, or `prior` would hide `priors`. */
function homeOf(key: string, { properties = {}, additionalProperties }: Shape, path: string[]): string[] | undefined {
  if (typeof additionalProperties === "object") return homeOf(key, additionalProperties, [...path, "NAME"]);
  if (Object.hasOwn(properties, key)) return path;
  return Object.entries(properties)
    .filter(([name]) => name !== "families")
    .map(([name, shape]) => homeOf(key, shape, [...path, name]))
    .find((home) => home !== undefined);
}

function refuseChoice(field: Field, choices: readonly string[]): never {
  const { value } = field;
  const key = field.key.value;
  if (typeof value !== "string")
    refuse(field.span, `"${key}" must be one word.`, `Write one of ${choices.join(", ")}.`);
  refuse(field.span, `There is no ${key} "${value}".`, suggest(value, choices, `${key}s`));
}
