// What only a report needs: leave-one-out cross-validation on the worker threads, and replicates on this one.
import type { Draws, Fit } from "../analysis/fit.ts";
import { totalLoo } from "../analysis/psis.ts";
import { simulateReplicates } from "../analysis/replicates.ts";
import { compilePointwise } from "../compiler/density/pointwise.ts";
import { byKeys, groupingsByWidth } from "../compiler/density/rows.ts";
import type { Model } from "../compiler/model/model.ts";
import { Random } from "../core/random.ts";
import { compileForCpu } from "../runtime/backends/cpu.ts";
import { type Crew, sharedNumbers } from "./chains.ts";
import { STREAMS } from "./streams.ts";

export async function assess(
  { workers, track }: Crew,
  model: Model,
  draws: Draws,
  seed: number,
): Promise<Pick<Fit, "loo" | "replicates">> {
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
  return { loo: totalLoo(results.elpd, results.lpd, results.paretoK, drawCount), replicates };
}
