// Fits by maximum likelihood for tests, on the simulated panel that R has fitted too or on any other table.
import { readFileSync } from "node:fs";
import { estimate } from "../../../analysis/ml/estimate.ts";
import type { MlFit } from "../../../analysis/ml/fit.ts";
import { readSpec } from "../../../grammar/read-spec.ts";
import { csvOf, modelOf, specText } from "../../models.ts";

const fixture = (file: string) => readFileSync(new URL(`fixtures/${file}`, import.meta.url), "utf8");

export const EXPECTED = JSON.parse(fixture("expected.json"));
export const PANEL = { panel: { unit: "unit", time: "time", lat: "lat", lon: "lon" } };

const [names, ...lines] = fixture("panel.csv")
  .trim()
  .split("\n")
  .map((line) => line.split(","));
export const ROWS = lines.map((cells) =>
  Object.fromEntries(cells.map((cell, at) => [names[at], Number.isNaN(Number(cell)) ? cell : Number(cell)])),
);

/** `model` is a formula or a model's entry, and `rest` holds the spec's other keys. */
export function attempt(model, rows = ROWS, rest = {}) {
  const entry = { ...(typeof model === "string" ? { formula: model } : model), method: "ml" };
  const spec = readSpec({ name: "spec.yaml", text: specText(entry, rest) }, () => undefined);
  return estimate(modelOf(entry, csvOf(rows), rest), spec.models[0].errors);
}

export function fitOf(model, rows = ROWS, rest = {}): MlFit {
  const fit = attempt(model, rows, rest);
  if (fit.kind === "failed") throw new Error(fit.finding);
  return fit;
}

/** What the verdict's checks of this name warn of. */
export const warnings = ({ verdict }: MlFit, name: string): string =>
  verdict.checks
    .filter((check) => check.name === name && check.severity === "warning")
    .map(({ finding }) => finding)
    .join(" ");

export const relativeError = (got: number, wanted: number): number => Math.abs(got - wanted) / (Math.abs(wanted) || 1);
