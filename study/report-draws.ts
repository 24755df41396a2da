// Turns the sampler's positions into the reported parameters, in double precision, and stores them among the draws.
import type { Draws } from "../analysis/fit.ts";
import type { CpuModule } from "../runtime/backends/cpu.ts";
import { CpuTarget } from "../runtime/backends/cpu-target.ts";
import { copyChain } from "../runtime/sampler/ensemble.ts";

export interface ReportJob {
  readonly compiled: CpuModule;
  readonly thread: number;
  readonly threads: number;
  readonly draws: Draws;
  /** The number of the first of these draws within each chain. */
  readonly first: number;
  /** For each draw, the positions of all chains side by side. */
  readonly positions: readonly Float32Array[];
}

/** Stores `count` neighbouring draws of one chain, which `batch` holds one after another. */
export function writeDraws(draws: Draws, first: number, batch: Float64Array, count: number): void {
  const { names, chains, perChain, values } = draws;
  for (let parameter = 0; parameter < names.length; parameter++) {
    const start = parameter * chains * perChain + first;
    for (let draw = 0; draw < count; draw++) values[start + draw] = batch[draw * names.length + parameter];
  }
}

/** Does this thread's share of the chains. */
export function reportDraws({ compiled, thread, threads, draws, first, positions }: ReportJob): void {
  const target = new CpuTarget(compiled, thread);
  const batch = new Float64Array(positions.length * draws.names.length);
  for (let chain = thread; chain < draws.chains; chain += threads) {
    for (const [draw, all] of positions.entries()) {
      batch.set(target.reportAt(copyChain(all, chain, target.position)), draw * draws.names.length);
    }
    writeDraws(draws, chain * draws.perChain + first, batch, positions.length);
  }
}
