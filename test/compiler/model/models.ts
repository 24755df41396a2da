// Builds models from spec text and CSV text, as a user would write them.
import { readFileSync } from "node:fs";
import { buildModel } from "../../../compiler/model/build.ts";
import type { Model, Parameter } from "../../../compiler/model/model.ts";
import { InputError } from "../../../core/problem.ts";
import { readTable } from "../../../data/read-table.ts";
import { readSpec } from "../../../grammar/read-spec.ts";

export const example = (name: string): string =>
  readFileSync(new URL(`../../../specs/data/${name}.csv`, import.meta.url), "utf8");

export const fromR: { csv: string; matrices: { terms: string; labels: string | string[]; columns: number[][] }[] } =
  JSON.parse(readFileSync(new URL("model-matrices.json", import.meta.url), "utf8"));

export interface Setting {
  /** By default 12 rows: the factors f (a, b, c) and g (u, v), k (2, 10), and the numbers x, z and y. */
  readonly csv?: string;
  readonly family?: string;
  readonly priors?: Record<string, string>;
  readonly families?: object;
  readonly method?: string;
  readonly weights?: string;
  readonly errors?: object;
}

export function modelOf(formula: string, { csv = fromR.csv, families, ...beside }: Setting = {}): Model {
  const text = JSON.stringify({ data: "table.csv", families, models: { main: { formula, ...beside } } }, null, 2);
  const spec = readSpec({ name: "spec.yaml", text }, () => {
    throw new Error("These specs name no other file.");
  });
  return buildModel(spec.models[0], readTable("table.csv", new TextEncoder().encode(csv)), spec.families);
}

/** What the user is told, with the marked text and its line. */
export function refusalOf(formula: string, setting?: Setting): { text: string; marked?: string; line?: number } {
  try {
    modelOf(formula, setting);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { message, fix, place } = error.problem;
    const text = `${message} ${fix}`;
    if (place === undefined || !("source" in place)) return { text };
    const line = place.source.text.slice(0, place.start).split("\n").length;
    return { text, marked: place.source.text.slice(place.start, place.end), line };
  }
  throw new Error(`${formula} was accepted.`);
}

export const parametersOf = (model: Model): Parameter[] => [
  ...model.predictors.flatMap(({ intercept, slopes, blocks }) => [
    ...(intercept ? [intercept] : []),
    ...slopes.map(({ coefficient }) => coefficient),
    ...blocks.flatMap((block) => (block.isFixed ? [] : block.effects.map(({ sd }) => sd))),
  ]),
  ...model.scalars,
];

export const namesOf = (model: Model): string[] => parametersOf(model).map(({ name }) => name);

export const priorsOf = (model: Model): Record<string, string> =>
  Object.fromEntries(
    parametersOf(model).map(({ name, prior }) => [
      name,
      prior.kind === "distribution" ? `${prior.name}(${prior.args.join(", ")})` : prior.kind,
    ]),
  );

export const csvOf = (columns: Record<string, readonly (number | string)[]>): string =>
  [
    Object.keys(columns).join(),
    ...Object.values(columns)[0].map((_, row) =>
      Object.values(columns)
        .map((values) => values[row])
        .join(),
    ),
  ].join("\n");
