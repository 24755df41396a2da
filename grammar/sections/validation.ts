// The keys `subsets` and `validate`: which rows are held out of which refits.
import { withCommas } from "../../core/digits.ts";
import { refuse, type Span, suggest } from "../../core/problem.ts";
import type { Expression } from "../ast.ts";
import { toDefinitions, toExpression } from "../read-family.ts";
import type { Definition, Located } from "../spec.ts";
import type { Field } from "../yaml-file.ts";

export type Scheme = { readonly span: Span } & (
  | { readonly kind: "kfold"; readonly folds: number }
  | { readonly kind: "splits"; readonly repeats: number; readonly test: number }
  | { readonly kind: "units"; readonly by?: Expression; readonly folds?: number }
  | { readonly kind: "periods"; readonly time?: Expression; readonly folds: number }
  | { readonly kind: "forward"; readonly time?: Expression; readonly folds: number; readonly horizon?: number }
);

export interface ValidationSpec {
  readonly subsets: readonly Definition[];
  readonly schemes: readonly Scheme[];
  /** All of the spec's, unless given. */
  readonly models?: readonly string[];
}

/** `validate` as a plain object. A bare number is the number of folds or repeats, and a bare text is `by`. */
export interface ValidateDefinition {
  readonly kfold?: number | { readonly folds?: number };
  readonly splits?: number | { readonly repeats?: number; readonly test?: number };
  readonly units?: string | number | { readonly by?: string; readonly folds?: number };
  readonly periods?: number | { readonly time?: string; readonly folds?: number };
  readonly forward?: number | { readonly time?: string; readonly folds?: number; readonly horizon?: number };
  readonly models?: readonly string[];
}

export const MOST_FOLDS = 10_000;
const MOST_SUBSETS = 100;

function wholeNumber(field: Field | undefined, least: number): number | undefined {
  if (!field) return undefined;
  const { value } = field;
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= MOST_FOLDS) return value;
  return refuse(
    field.span,
    `"${field.key.value}" must be a whole number from ${least} to ${withCommas(MOST_FOLDS)}.`,
    `Write, for example, ${field.key.value}: 5.`,
  );
}

function testShare(field: Field | undefined): number {
  if (!field) return 0.25;
  const { value } = field;
  if (typeof value === "number" && value > 0 && value < 1) return value;
  return refuse(
    field.span,
    '"test" is the share of rows held out, between 0 and 1.',
    "Write, for example, test: 0.25.",
  );
}

function toScheme(field: Field): Scheme {
  const { span, value: kind } = field.key;
  const isColumn = kind === "units" && typeof field.value === "string";
  const isBare = field.value !== null && typeof field.value !== "object" && !isColumn;
  const count = (key: string, least: number) => wholeNumber(isBare ? field : field.get(key), least);
  const time = toExpression(field.get("time"));
  switch (kind) {
    case "kfold":
      return { kind, span, folds: count("folds", 2) ?? 10 };
    case "splits":
      return { kind, span, repeats: count("repeats", 1) ?? 100, test: testShare(field.get("test")) };
    case "units":
      return { kind, span, by: toExpression(isColumn ? field : field.get("by")), folds: count("folds", 2) };
    case "periods":
      return { kind, span, time, folds: count("folds", 2) ?? 5 };
    default:
      return {
        kind: "forward",
        span,
        time,
        folds: count("folds", 1) ?? 5,
        horizon: wholeNumber(field.get("horizon"), 1),
      };
  }
}

export function toModels(field: Field, known: readonly string[]): string[] {
  const names = [field.value].flat().map(String);
  if (names.length === 0) refuse(field.span, '"models" is empty.', "Name a model, or remove the key to use them all.");
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    refuse(field.span, `The spec has no model "${unknown}".`, suggest(unknown, known, "models"));
  }
  return names;
}

export function readValidation(spec: Field, models: readonly Located<string>[]): ValidationSpec | undefined {
  const section = spec.get("validate");
  const subsets = toDefinitions(spec.get("subsets"));
  if (subsets.length > MOST_SUBSETS) {
    refuse(subsets[MOST_SUBSETS].name.span, `A spec may have at most ${MOST_SUBSETS} subsets.`, "Remove some.");
  }
  const schemes = (section?.entries ?? []).filter(({ key }) => key.value !== "models").map(toScheme);
  const chosen = section?.get("models");
  if (chosen && schemes.length === 0) {
    refuse(chosen.key.span, '"validate" names models, but no way to hold rows out.', "Add one, such as kfold: 10.");
  }
  if (subsets.length + schemes.length === 0) return undefined;
  const names = models.map(({ value }) => value);
  return { subsets, schemes, models: chosen && toModels(chosen, names) };
}
