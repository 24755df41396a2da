// Fits a model with an exact Gaussian process, on the worker threads.
import type { FailedFit } from "../analysis/fit.ts";
import type { GpFit } from "../analysis/gp/fit.ts";
import { fitByLikelihood, problemOf } from "../analysis/gp/fit-likelihood.ts";
import { compilePosteriorOf, settingsFrom } from "../analysis/gp/target.ts";
import { judge } from "../analysis/verdict.ts";
import type { Model } from "../compiler/model/model.ts";
import { refuse } from "../core/problem.ts";
import type { ModelSpec } from "../grammar/spec.ts";
import { cpuEngine } from "./cpu-engine.ts";
import { type Tracker, trackerFor } from "./progress.ts";
import { samplePosterior } from "./sample.ts";
import type { ModelOptions } from "./session.ts";
import type { Workers } from "./workers.ts";

export async function fitGp(
  entry: ModelSpec,
  model: Model,
  { seed, backend, onProgress }: ModelOptions,
  workers: Workers,
): Promise<GpFit | FailedFit> {
  if (backend === "gpu") {
    refuse(
      entry.formula.span,
      "An exact Gaussian process needs double precision, which the GPU lacks.",
      "Run with --backend auto or cpu.",
    );
  }
  const track = trackerFor(model.name, onProgress);
  if (model.method === "hmc") return sampleGp(entry, model, seed, workers, track);
  return fitByLikelihood(entry, model, seed, async (job) => {
    const threads = Math.min(job.starts.length, workers.cores);
    const shares = await track("optimising", job.starts.length + threads, (claimed) =>
      workers.onEach(threads, "climb", () => ({ ...job, claimed })),
    );
    return shares.flat();
  });
}

async function sampleGp(
  { sampler: settings, formula }: ModelSpec,
  model: Model,
  seed: number,
  workers: Workers,
  track: Tracker,
): Promise<GpFit | FailedFit> {
  const started = performance.now();
  const problem = problemOf(model);
  const { shape, kernels } = compilePosteriorOf(problem, model.predictors[0].totals);
  if (shape.dimension === 0) refuse(formula.span, "Every parameter is held constant.", "Use method: ml.");
  const engine = cpuEngine({ workers, track, kernels, names: shape.names, problem }, settings);
  const sampled = await samplePosterior(engine, { shape, settings, seed });
  if (!sampled) {
    return {
      kind: "failed",
      model,
      finding: "Sampling could not start, because the covariance of the rows is too nearly singular.",
      advice: "Raise sigma or leave it free. With the kernel dot, rescale the response or use linear.",
    };
  }
  const { draws, summaries } = sampled.run;
  return {
    kind: "gp",
    model,
    problem,
    settings: settingsFrom(problem, draws),
    summaries,
    verdict: judge(summaries, sampled.record, draws.chains * draws.perChain, shape.heldConstant),
    draws,
    sampling: sampled.record,
    seconds: (performance.now() - started) / 1000,
  };
}
