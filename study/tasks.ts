// The work that worker threads do. Draws and counters are in shared memory.

import { createRequire } from "node:module";
import { ebfmi } from "../analysis/energy.ts";
import type { ChainRecord, Draws, Summary } from "../analysis/fit.ts";
import { climbClaimed } from "../analysis/gp/climber.ts";
import { targetOf } from "../analysis/gp/target.ts";
import { looRows } from "../analysis/loo-rows.ts";
import { Summariser } from "../analysis/summarise.ts";
import { Random } from "../core/random.ts";
import { CpuKernels, type CpuModule } from "../runtime/backends/cpu.ts";
import type { CpuTarget } from "../runtime/backends/cpu-target.ts";
import type { Board } from "../runtime/backends/team.ts";
import { Chain, type Tuning } from "../runtime/sampler/chain.ts";
import type { Metric } from "../runtime/sampler/metric.ts";
import type * as LargeTasks from "./large-tasks.ts";
import type { WorkerShareJob } from "./predict-share.ts";
import type { RefitJobs } from "./refit-task.ts";
import { reportDraws, writeDraws } from "./report-draws.ts";
import { STREAMS } from "./streams.ts";

/** Counts the units of work that have been claimed or done. */
export type Counter = Int32Array;

export interface SampleJob {
  readonly compiled: CpuModule;
  readonly thread: number;
  /** Where other threads wait to help with long loops. */
  readonly board?: Board;
  readonly metric: Metric;
  readonly tuning: Tuning;
  readonly seed: number;
  readonly attempt: number;
  readonly chains: readonly number[];
  readonly draws: Draws;
  /** The first draw of each chain to make. Past 0, the chains go on from where this thread left them. */
  readonly from: number;
  readonly iterations: Counter;
}

export interface ChainResult extends ChainRecord {
  readonly gradients: number;
  readonly gradientsSampling: number;
  /** A few positions, spread over the draws just made. */
  readonly positions: readonly Float64Array[];
}

interface RunningChain {
  readonly chain: Chain;
  readonly energies: number[];
  divergences: number;
  maxDepthHits: number;
  readonly gradientsWarmup: number;
}

const POSITIONS_KEPT = 16;
/** Draws are stored by parameter, so they are written this many at a time, which fills a cache line. */
const DRAWS_PER_WRITE = 8;

const running = new Map<number, RunningChain>();

function startChain(job: SampleJob, target: CpuTarget, number: number): RunningChain {
  const random = new Random(job.seed, STREAMS.chain, job.attempt, number);
  const chain = new Chain(target, job.metric, random);
  chain.warmUp(job.tuning, () => Atomics.add(job.iterations, 0, 1));
  const started = { chain, energies: [], divergences: 0, maxDepthHits: 0, gradientsWarmup: chain.gradients };
  running.set(number, started);
  return started;
}

function sampleChain(job: SampleJob, target: CpuTarget, number: number): ChainResult {
  const { draws, from } = job;
  const state = from === 0 ? startChain(job, target, number) : (running.get(number) as RunningChain);
  const { chain, energies } = state;
  const positions: Float64Array[] = [];
  const spacing = Math.ceil((draws.perChain - from) / POSITIONS_KEPT);
  const batch = new Float64Array(DRAWS_PER_WRITE * draws.names.length);
  for (let first = from; first < draws.perChain; first += DRAWS_PER_WRITE) {
    const count = Math.min(DRAWS_PER_WRITE, draws.perChain - first);
    for (let draw = 0; draw < count; draw++) {
      const { energy, isDivergent, isAtMostDepth } = chain.draw();
      energies.push(energy);

      if (isDivergent) state.divergences++;
      if (isAtMostDepth) state.maxDepthHits++;
      const { position } = chain;
      if ((first + draw) % spacing === 0) positions.push(position.slice());
      batch.set(target.reportAt(position), draw * draws.names.length);
      Atomics.add(job.iterations, 0, 1);
    }
    writeDraws(draws, number * draws.perChain + first, batch, count);
  }
  const { divergences, maxDepthHits, gradientsWarmup } = state;
  const { stepSize, gradients } = chain;
  return {
    stepSize,
    divergences,
    maxDepthHits,
    ebfmi: ebfmi(new Float64Array(energies)),
    gradients,
    gradientsSampling: gradients - gradientsWarmup,
    positions,
  };
}

const largeTasks = (): typeof LargeTasks => createRequire(import.meta.url)("#large-tasks");

export const TASKS = {
  refit: (jobs: RefitJobs) => largeTasks().refitClaimed(jobs),
  predict: (job: WorkerShareJob) => largeTasks().predictOnWorker(job),

  sample(job: SampleJob): ChainResult[] {
    if (job.from === 0) running.clear();
    const target = targetOf(job.compiled, job.thread, job.board);
    return job.chains.map((number) => sampleChain(job, target, number));
  },

  report: reportDraws,

  climb: climbClaimed,

  help({ compiled, thread, lead, board }: { compiled: CpuModule; thread: number; lead: number; board: Board }): void {
    new CpuKernels(compiled, thread).help(lead, board);
  },

  /** Summarises whichever parameters this thread claims first. */
  summarise({
    draws,
    superchains,
    claimed,
  }: {
    draws: Draws;
    superchains?: number;
    claimed: Counter;
  }): [number, Summary][] {
    const summariser = new Summariser(draws.chains, draws.perChain, superchains);
    const count = draws.chains * draws.perChain;
    const summaries: [number, Summary][] = [];
    for (let at = Atomics.add(claimed, 0, 1); at < draws.names.length; at = Atomics.add(claimed, 0, 1)) {
      summaries.push([at, summariser.summarise(draws.values.subarray(at * count, (at + 1) * count))]);
    }
    return summaries;
  },

  loo: looRows,
};

export type Task = keyof typeof TASKS;
export type JobOf<T extends Task> = Parameters<(typeof TASKS)[T]>[0];
export type ResultOf<T extends Task> = Awaited<ReturnType<(typeof TASKS)[T]>>;
export interface Request {
  readonly task: Task;
  readonly job: unknown;
}
export type Reply = { readonly result: unknown } | { readonly error: unknown };
