// What running chains takes on either back end: threads with a compiled model, room for draws, and their summaries.
import type { Draws, LockStepRecord, Summary } from "../analysis/fit.ts";
import type { GpProblem } from "../analysis/gp/fit.ts";
import { targetOf } from "../analysis/gp/target.ts";
import type { Kernels } from "../compiler/kernel/kernel.ts";
import { mostParts } from "../compiler/wasm/parts.ts";
import { refuse } from "../core/problem.ts";
import { type CpuModule, compileForCpu } from "../runtime/backends/cpu.ts";
import type { CpuTarget } from "../runtime/backends/cpu-target.ts";
import { type Board, createBoard, dismiss, reopen } from "../runtime/backends/team.ts";
import type { Tracker } from "./progress.ts";
import type { ChainResult, SampleJob } from "./tasks.ts";
import type { Workers } from "./workers.ts";

/** What a model is to be sampled with. */
export interface Means {
  readonly workers: Workers;
  readonly track: Tracker;
  readonly kernels: Kernels;
  /** Of the reported parameters. */
  readonly names: readonly string[];
  /** For an exact Gaussian process, whose likelihood is not among the kernels. */
  readonly problem?: GpProblem;
}

export type Course = Pick<SampleJob, "metric" | "tuning" | "seed" | "attempt">;

export interface Run {
  readonly draws: Draws;
  readonly chains: readonly ChainResult[];
  readonly summaries: ReadonlyMap<string, Summary>;
  readonly lockStep?: LockStepRecord;
}

/** A back end's chains, through all attempts at one model. */
export interface Engine {
  readonly crew: Crew;
  readonly chains: number;
  /** For each chain. */
  readonly usualDraws: number;
  /** Draws until each chain has `perChain`. Given the run just `before`, its chains go on, with the same kernel. */
  run(course: Course, perChain: number, before?: Run): Promise<Run>;
}

/** 4 GiB of draws. */
export const MOST_NUMBERS_KEPT = 2 ** 29;

export const sharedNumbers = (length: number): Float64Array =>
  new Float64Array(new SharedArrayBuffer(length * Float64Array.BYTES_PER_ELEMENT));

export function checkRoomForDraws(parameters: number, draws: number): void {
  if (parameters * draws <= MOST_NUMBERS_KEPT) return;
  const gibibytes = (numbers: number): number => Math.ceil((numbers * Float64Array.BYTES_PER_ELEMENT) / 2 ** 30);
  refuse(
    undefined,
    `${draws} draws of ${parameters} parameters need ${gibibytes(parameters * draws)} GiB, and the limit is ${gibibytes(MOST_NUMBERS_KEPT)}.`,
    "Ask for fewer chains or draws under sampler, or use a group with fewer levels.",
  );
}

export const phaseOf = ({ attempt }: Course, before?: Run): string =>
  before ? "drawing more" : attempt > 0 ? "sampling again" : "sampling";

/** The first `threads` workers and this thread, each with a space of its own in one compiled model. */
export class Crew {
  readonly workers: Workers;
  readonly track: Tracker;
  readonly names: readonly string[];
  readonly threads: number;
  readonly compiled: CpuModule;
  /** This thread's own. */
  readonly target: CpuTarget;
  private readonly board = createBoard();
  private readonly assistants: number;

  constructor({ workers, track, kernels, names, problem }: Means, threads: number) {
    this.workers = workers;
    this.track = track;
    this.names = names;
    this.threads = threads;
    this.assistants = Math.min(threads, workers.cores - 1, mostParts(kernels) - 1);
    this.compiled = { ...compileForCpu(kernels, threads + 1), ...(problem && { problem }) };
    this.target = targetOf(this.compiled, threads, this.assistants > 0 ? this.board : undefined);
  }

  /** While `work` runs, `count` threads from `first` on take parts of the long loops that are offered on `boards`. */
  async helping<T>(
    { first, count }: { first: number; count: number },
    boards: readonly { lead: number; board: Board }[],
    work: () => T | Promise<T>,
  ): Promise<T> {
    for (const { board } of boards) reopen(board);
    const jobFor = (thread: number) => ({ compiled: this.compiled, thread, ...boards[thread % boards.length] });
    const helping = this.workers.onEach(count, "help", jobFor, first);
    const working = (async () => work())().finally(() => boards.map(({ board }) => dismiss(board)));
    return (await Promise.all([working, helping]))[0];
  }

  /** Does work on this thread's target, while the idle workers share its long loops. */
  assisted<T>(work: (target: CpuTarget) => T): Promise<T> {
    const boards = [{ lead: this.threads, board: this.board }];
    return this.helping({ first: 0, count: this.assistants }, boards, () => work(this.target));
  }

  /** Room for `perChain` draws, which starts with those of the run `before`. */
  drawsAfter(before: Run | undefined, chains: number, perChain: number): Draws {
    const { names } = this;
    const values = sharedNumbers(names.length * chains * perChain);
    const from = before?.draws.perChain ?? 0;
    for (let series = 0; before && series < names.length * chains; series++) {
      values.set(before.draws.values.subarray(series * from, (series + 1) * from), series * perChain);
    }
    return { names, chains, perChain, values };
  }

  /** Given `superchains`, R-hat is the nested one. */
  async summarise(draws: Draws, superchains?: number): Promise<Map<string, Summary>> {
    const { workers, track } = this;
    const shares = await track("summarising", draws.names.length, (claimed) =>
      workers.onEach(workers.ready, "summarise", () => ({ draws, superchains, claimed })),
    );
    const inOrder = shares.flat().sort(([a], [b]) => a - b);
    return new Map(inOrder.map(([at, summary]) => [draws.names[at], summary]));
  }
}
