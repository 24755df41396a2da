// Fits models on worker threads, as the command does.
import { afterAll } from "vitest";
import type { Fit } from "../../analysis/fit.ts";
import { filesOf, type Simulated } from "../../bench/simulated.ts";
import type { Model } from "../../compiler/model/model.ts";
import { fitModel, type ModelOptions } from "../../study/fit-model.ts";
import { Workers } from "../../study/workers.ts";
import { modelOf } from "../models.ts";

export const simulatedModel = (simulated: Simulated): Model => modelOf(simulated.model, filesOf(simulated, 1).csv);

export async function fitOn(workers: Workers, model: Model, options: Partial<ModelOptions> = {}): Promise<Fit> {
  const fit = await fitModel(model, { sampler: {}, seed: 1, backend: "cpu", forReport: false, ...options }, workers);
  if (!("draws" in fit)) throw new Error(fit.finding);
  return fit;
}

/** Fits on threads that last as long as the test file. */
export function fitter(): (model: Model, options?: Partial<ModelOptions>) => Promise<Fit> {
  const workers = new Workers(2);
  afterAll(() => workers.close());
  return (model, options) => fitOn(workers, model, options);
}
