// Fits one model by HMC: compile, choose a back end, sample, and judge.
import type { BackendName, BayesFit, FailedFit } from "../analysis/fit.ts";
import { checkResolution } from "../analysis/gp/resolution.ts";
import { BULK_ESS_FAILURE, judge, verdictOf } from "../analysis/verdict.ts";
import { compile } from "../compiler/compile.ts";
import type { Model } from "../compiler/model/model.ts";
import { InputError, refuse } from "../core/problem.ts";
import type { SamplerSettings } from "../grammar/spec.ts";
import type { Gpu } from "../runtime/backends/gpu-device.ts";
import type { Engine } from "./chains.ts";
import { cpuEngine } from "./cpu-engine.ts";
import { gpuFor } from "./devices.ts";
import { trackerFor } from "./progress.ts";
import { samplePosterior } from "./sample.ts";
import type { ModelOptions } from "./session.ts";
import { USUAL_CHAINS, type Workers } from "./workers.ts";

export async function fitBayes(
  model: Model,
  settings: SamplerSettings,
  { seed, backend, onProgress }: ModelOptions,
  workers: Workers,
): Promise<BayesFit | FailedFit> {
  const started = performance.now();
  const compiled = compile(model);
  const { shape } = compiled.posterior;
  if (shape.dimension === 0) {
    refuse(undefined, `The model ${model.name} has nothing to estimate.`, "Add a term, or replace a constant prior.");
  }
  const means = { workers, track: trackerFor(model.name, onProgress), kernels: compiled.kernels, names: shape.names };

  async function fitOn(
    name: BackendName,
    engine: Engine,
    notes: readonly string[] = [],
  ): Promise<BayesFit | FailedFit> {
    const sampled = await samplePosterior(engine, { shape, settings, seed });
    if (!sampled) return { kind: "failed", model, ...NO_START };
    const { draws, summaries } = sampled.run;
    const sampling = { ...sampled.record, repairs: [...notes, ...sampled.record.repairs] };
    const { checks } = judge(summaries, sampling, draws.chains * draws.perChain, shape.heldConstant);
    const verdict = verdictOf([...checks, ...checkResolution(model, summaries)]);
    const seconds = (performance.now() - started) / 1000;
    return { kind: "bayes", model, backend: name, draws, summaries, sampling, verdict, seconds };
  }

  let gpu: Gpu | undefined;
  let fault: string | undefined;
  try {
    gpu = await gpuFor(backend, compiled.kernels);
    if (gpu) {
      const { GpuEngine } = await import("./gpu-engine.ts");
      const fit = await fitOn("gpu", new GpuEngine(gpu, compiled, means, settings));
      if (backend === "gpu" || fit.kind === "failed" || !mayPassWithNuts(fit, settings)) return fit;
      fault = "The GPU's chains failed their checks.";
    }
  } catch (error) {
    if (backend === "gpu" || !(error instanceof InputError)) throw error;
    fault = error.problem.message;
  } finally {
    gpu?.close();
  }
  return fitOn(
    "cpu",
    cpuEngine(means, settings),
    fault ? [`${fault} So the model was sampled on the CPU instead.`] : [],
  );
}

/** NUTS follows shapes that lock-step trajectories cannot, but it is no cure for a second mode or for too few draws. */
function mayPassWithNuts({ verdict, sampling, draws }: BayesFit, settings: SamplerSettings): boolean {
  const isShort = settings.draws !== undefined && (settings.chains ?? USUAL_CHAINS) * draws.perChain < BULK_ESS_FAILURE;
  return verdict.severity === "failure" && !sampling.hasRivalMode && !isShort;
}

const NO_START = {
  finding: "Sampling could not start, because the log density or its gradient is not finite at the starting values.",
  advice:
    "Look for a huge offset or response, a constant prior that rules the data out, or a family's density that is undefined for some rows.",
};
