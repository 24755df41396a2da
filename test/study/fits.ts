// Fits models on worker threads, as the command does.
import { afterAll } from "vitest";
import { rowsToCheck } from "../../analysis/checks/check-fit.ts";
import type { BayesFit } from "../../analysis/fit.ts";
import { filesOf, type Simulated } from "../../bench/simulated.ts";
import type { Model } from "../../compiler/model/model.ts";
import { assess } from "../../study/assess.ts";
import { fitBayes } from "../../study/fit-bayes.ts";
import { Workers } from "../../study/workers.ts";
import { modelOf } from "../models.ts";

export const simulatedModel = (simulated: Simulated): Model => modelOf(simulated.model, filesOf(simulated, 1).csv);

/** `options` may hold `sampler`, `seed`, `backend`, `onProgress` and `forReport`. */
export async function fitOn(workers: Workers, model: Model, options = {}): Promise<BayesFit> {
  const { sampler = {}, forReport, ...rest } = { seed: 1, backend: "cpu", ...options };
  const fit = await fitBayes(model, sampler, rest, workers);
  if (fit.kind === "failed") throw new Error(fit.finding);
  return forReport
    ? assess(fit, { seed: rest.seed, rows: rowsToCheck(model, rest.seed), statistics: [] }, { ...rest, workers })
    : fit;
}

/** Fits on threads that last as long as the test file. */
export function fitter(): (model: Model, options?: object) => Promise<BayesFit> {
  const workers = new Workers(2);
  afterAll(() => workers.close());
  return (model, options) => fitOn(workers, model, options);
}
