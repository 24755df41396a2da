// What only a report needs: leave-one-out cross-validation on the worker threads, and replicates on this one.
import type { BayesFit } from "../analysis/fit.ts";
import { totalLoo } from "../analysis/psis.ts";
import { simulateReplicates } from "../analysis/replicates.ts";
import { checkParetoK, verdictOf } from "../analysis/verdict.ts";
import { compilePointwise } from "../compiler/density/pointwise.ts";
import { byKeys, groupingsByWidth } from "../compiler/density/rows.ts";
import { Random } from "../core/random.ts";
import { compileForCpu } from "../runtime/backends/cpu.ts";
import { sharedNumbers } from "./chains.ts";
import { trackerFor } from "./progress.ts";
import type { Session } from "./session.ts";
import { STREAMS } from "./streams.ts";

export async function assess(
  fit: BayesFit,
  { workers, seed, onProgress }: Pick<Session, "workers" | "seed" | "onProgress">,
): Promise<BayesFit> {
  const { model, draws } = fit;
  const track = trackerFor(model.name, onProgress);
  const { count } = model.rows;
  const drawCount = draws.chains * draws.perChain;
  const { kernels, inputs } = compilePointwise(model, drawCount, "logLikelihood");
  const keys = [...inputs.observed, ...groupingsByWidth(model).map(({ index }) => index)];
  const order = new Int32Array(Array.from({ length: count }, (_, row) => row).sort(byKeys(keys)));
  const results = { elpd: sharedNumbers(count), lpd: sharedNumbers(count), paretoK: sharedNumbers(count) };

  const [, replicates] = await Promise.all([
    track("cross-validating", count, (claimed) =>
      workers.onEach(workers.ready, "loo", () => {
        const pointwise = { compiled: compileForCpu(kernels, 1), inputs };
        return { pointwise, draws, order, claimed, results };
      }),
    ),
    (async () => simulateReplicates(model, draws, new Random(seed, STREAMS.replicates)))(),
  ]);
  const loo = totalLoo(results.elpd, results.lpd, results.paretoK, drawCount);
  return { ...fit, loo, replicates, verdict: verdictOf([...fit.verdict.checks, checkParetoK(loo)]) };
}
