// Fits one model by the method that it asks for.
import type { FailedFit, Fit } from "../analysis/fit.ts";
import type { Model } from "../compiler/model/model.ts";
import type { ModelSpec } from "../grammar/spec.ts";
import { hasExactGp } from "./check-gp.ts";
import { fitBayes } from "./fit-bayes.ts";
import { fitGp } from "./fit-gp.ts";
import { fitMl } from "./fit-ml.ts";
import type { ModelOptions } from "./session.ts";
import type { Workers } from "./workers.ts";

export async function fitModel(
  entry: ModelSpec,
  model: Model,
  options: ModelOptions,
  workers: Workers,
): Promise<Fit | FailedFit> {
  if (hasExactGp(model)) return fitGp(entry, model, options, workers);
  if (entry.method === "ml") return fitMl(entry, model, options);
  return fitBayes(model, entry.sampler, options, workers);
}
