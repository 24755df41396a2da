// Fits exact processes under `ml` on this thread, from formulas and tables in memory.
import { readFileSync } from "node:fs";
import { climbClaimed } from "../../../analysis/gp/climber.ts";
import { fitByLikelihood } from "../../../analysis/gp/fit-likelihood.ts";
import { Random } from "../../../core/random.ts";
import { readSpec } from "../../../grammar/read-spec.ts";
import { replayable } from "../../compiler/model/replayed.ts";
import { csvOf, exampleTable, specText } from "../../models.ts";

export const reference = JSON.parse(readFileSync(new URL("reference.json", import.meta.url), "utf8"));

const [header, ...events] = exampleTable("paper-events.csv").trim().split("\n");
export const eventRows = (from: number, to: number): string => [header, ...events.slice(from, to)].join("\n");
/** As in make-reference.py. */
export const [FITTED, FRESH] = [eventRows(0, 50), eventRows(50, 70)];
export const RESPONSE = { derive: { y: "log10(IDP) - 4" } };

export const constants = (values: Record<string, number>): Record<string, string> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, `constant(${value})`]));

/** `model` is a formula or a model's entry. `on` replays it on other rows. */
export async function fitGp(model: string | object, csv: string, rest = {}, seed = 1) {
  const entry = { method: "ml", ...(typeof model === "string" ? { formula: model } : model) };
  const { fitted, on } = replayable(entry, csv, rest);
  const spec = readSpec({ name: "spec.yaml", text: specText(entry, rest) }, () => undefined);
  const fit = await fitByLikelihood(spec.models[0], fitted, seed, async (job) =>
    climbClaimed({ ...job, claimed: new Int32Array(1) }),
  );
  return { fit, on, estimate: (name: string): number => fit.summaries.get(name).estimate };
}

/** A simulated table. `normal` draws from a seeded stream. */
export function simulate(count: number, row: (normal: () => number, at: number) => object, seed = 1): string {
  const random = new Random(seed);
  return csvOf(Array.from({ length: count }, (_, at) => row(() => random.normal(), at)));
}

export const largestGap = (found: ArrayLike<number>, expected: ArrayLike<number>): number =>
  found.length === expected.length
    ? Math.max(...Array.from(found, (value, at) => Math.abs(value - expected[at])))
    : NaN;
