// Fits one model by HMC: compile, sample, and judge.
import type { BayesFit, FailedFit } from "../analysis/fit.ts";
import { judge } from "../analysis/verdict.ts";
import { compile } from "../compiler/compile.ts";
import type { Model } from "../compiler/model/model.ts";
import { mostParts } from "../compiler/wasm/parts.ts";
import { refuse } from "../core/problem.ts";
import type { SamplerSettings } from "../grammar/spec.ts";
import { compileForCpu } from "../runtime/backends/cpu.ts";
import { CpuTarget } from "../runtime/backends/cpu-target.ts";
import { createBoard } from "../runtime/backends/team.ts";
import { checkRoomForDraws } from "./chains.ts";
import { CPU_SOURCE, gpuSource } from "./gradient-source.ts";
import { trackerFor } from "./progress.ts";
import { samplePosterior, USUAL_DRAWS } from "./sample.ts";
import type { ModelOptions } from "./session.ts";
import { USUAL_CHAINS, type Workers } from "./workers.ts";

export async function fitBayes(
  model: Model,
  settings: SamplerSettings,
  options: ModelOptions,
  workers: Workers,
): Promise<BayesFit | FailedFit> {
  const started = performance.now();
  const { seed, backend } = options;
  const { posterior, kernels } = compile(model);
  const { shape } = posterior;
  if (shape.dimension === 0) {
    refuse(undefined, `The model ${model.name} has nothing to estimate.`, "Add a term, or replace a constant prior.");
  }
  const chains = settings.chains ?? USUAL_CHAINS;
  checkRoomForDraws(shape.names.length, chains * (settings.draws ?? USUAL_DRAWS));

  // A chain that waits for the GPU needs no core, and all must wait together to share a dispatch.
  const threads = backend === "gpu" ? chains : Math.min(chains, workers.cores);
  const spareCores = backend === "gpu" ? 0 : Math.floor(workers.cores / threads) - 1;
  const helpers = Math.min(spareCores, mostParts(kernels) - 1);
  const boards = helpers > 0 ? Array.from({ length: threads }, createBoard) : [];
  const ownThread = threads * (1 + helpers);
  const compiled = compileForCpu(kernels, ownThread + 1);
  const target = new CpuTarget(compiled, ownThread);
  const source = backend === "gpu" ? await gpuSource(kernels, target, chains) : CPU_SOURCE;
  const crew = {
    workers,
    source,
    track: trackerFor(model.name, options.onProgress),
    threads,
    helpers,
    boards,
    chains,
    names: shape.names,
  };
  const sampled = await samplePosterior(crew, { shape, compiled, target, settings, seed }).finally(source.close);
  if (!sampled) {
    return {
      kind: "failed",
      model,
      finding:
        "Sampling could not start, because the log density or its gradient is not finite at the starting values.",
      advice:
        "Look for a huge offset or response, a constant prior that rules the data out, or a family's density that is undefined for some rows.",
    };
  }

  const { draws, summaries } = sampled.run;
  return {
    kind: "bayes",
    model,
    backend: source.backend,
    draws,
    summaries,
    sampling: sampled.record,
    verdict: judge(summaries, sampled.record, chains * draws.perChain, shape.heldConstant),
    seconds: (performance.now() - started) / 1000,
  };
}
