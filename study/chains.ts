// Runs one attempt's chains on the worker threads, and summarises their draws there.
import type { Draws, Summary } from "../analysis/fit.ts";
import { refuse } from "../core/problem.ts";
import { type Board, dismiss, reopen } from "../runtime/backends/team.ts";
import type { GradientSource } from "./gradient-source.ts";
import type { Tracker } from "./progress.ts";
import type { ChainResult, SampleJob } from "./tasks.ts";
import type { Workers } from "./workers.ts";

/** What stays the same through all attempts at one model. */
export interface Crew {
  readonly workers: Workers;
  readonly source: GradientSource;
  readonly track: Tracker;
  readonly threads: number;
  /** For each of those threads, how many more take parts of its long loops. */
  readonly helpers: number;
  /** A chain keeps its board for as long as it runs on. */
  readonly boards: readonly Board[];
  readonly chains: number;
  readonly names: readonly string[];
}

export type Course = Pick<SampleJob, "compiled" | "metric" | "tuning" | "seed" | "attempt">;

export interface Run {
  readonly draws: Draws;
  readonly chains: readonly ChainResult[];
  readonly summaries: ReadonlyMap<string, Summary>;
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

async function summarise({ workers, track }: Crew, draws: Draws): Promise<Map<string, Summary>> {
  const shares = await track("summarising", draws.names.length, (claimed) =>
    workers.onEach(workers.ready, "summarise", () => ({ draws, claimed })),
  );
  const inOrder = shares.flat().sort(([a], [b]) => a - b);
  return new Map(inOrder.map(([at, summary]) => [draws.names[at], summary]));
}

async function withHelpers<T>(
  { workers, threads, helpers, boards }: Crew,
  { compiled }: Course,
  work: () => Promise<T>,
): Promise<T> {
  boards.forEach(reopen);
  const jobFor = (thread: number) => ({ compiled, thread, lead: thread % threads, board: boards[thread % threads] });
  const helping = workers.onEach(threads * helpers, "help", jobFor, threads);
  const [result] = await Promise.all([work().finally(() => boards.forEach(dismiss)), helping]);
  return result;
}

/** Draws until each chain has `perChain`. Given the run just `before`, its chains go on, with the same kernel. */
export async function runChains(crew: Crew, course: Course, perChain: number, before?: Run): Promise<Run> {
  const { workers, source, track, threads, chains, names } = crew;
  const draws = { names, chains, perChain, values: sharedNumbers(names.length * chains * perChain) };
  const from = before?.draws.perChain ?? 0;
  for (let series = 0; before && series < names.length * chains; series++) {
    draws.values.set(before.draws.values.subarray(series * from, (series + 1) * from), series * perChain);
  }

  const numbers = Array.from({ length: chains }, (_, chain) => chain);
  const total = chains * (perChain - from + (before ? 0 : course.tuning.warmup));
  const phase = before ? "drawing more" : course.attempt > 0 ? "sampling again" : "sampling";
  const byThread = await track(phase, total, (iterations) =>
    source.serve((relay) =>
      withHelpers(crew, course, () =>
        workers.onEach(threads, "sample", (thread) => {
          const own = numbers.filter((chain) => chain % threads === thread);
          return { ...course, thread, board: crew.boards[thread], relay, chains: own, draws, from, iterations };
        }),
      ),
    ),
  );
  const results = numbers.map((chain) => byThread[chain % threads][Math.floor(chain / threads)]);
  await source.checkPrecision(results.flatMap(({ positions }) => positions));
  return { draws, chains: results, summaries: await summarise(crew, draws) };
}
