// Runs chains of NUTS on the worker threads.
import { mostParts } from "../compiler/wasm/parts.ts";
import type { SamplerSettings } from "../grammar/spec.ts";
import { createBoard } from "../runtime/backends/team.ts";
import { Crew, checkRoomForDraws, type Engine, type Means, phaseOf } from "./chains.ts";
import { USUAL_DRAWS } from "./sample.ts";
import { USUAL_CHAINS } from "./workers.ts";

export function cpuEngine(means: Means, settings: SamplerSettings): Engine {
  const { workers, track } = means;
  const chains = settings.chains ?? USUAL_CHAINS;
  checkRoomForDraws(means.names.length, chains * (settings.draws ?? USUAL_DRAWS));
  const threads = Math.min(chains, workers.cores);
  // For each of those threads, how many more take parts of its long loops.
  const helpers = Math.min(Math.floor(workers.cores / threads), mostParts(means.kernels)) - 1;
  // A chain keeps its board for as long as it runs on.
  const boards = Array.from({ length: helpers > 0 ? threads : 0 }, (_, lead) => ({ lead, board: createBoard() }));
  const crew = new Crew(means, threads * (1 + helpers));
  const numbers = Array.from({ length: chains }, (_, chain) => chain);

  return {
    crew,
    chains,
    usualDraws: USUAL_DRAWS,
    async run(course, perChain, before) {
      const draws = crew.drawsAfter(before, chains, perChain);
      const from = before?.draws.perChain ?? 0;
      const total = chains * (perChain - from + (before ? 0 : course.tuning.warmup));
      const byThread = await track(phaseOf(course, before), total, (iterations) =>
        crew.helping({ first: threads, count: threads * helpers }, boards, () =>
          workers.onEach(threads, "sample", (thread) => ({
            ...course,
            compiled: crew.compiled,
            thread,
            board: boards[thread]?.board,
            chains: numbers.filter((chain) => chain % threads === thread),
            draws,
            from,
            iterations,
          })),
        ),
      );
      const results = numbers.map((chain) => byThread[chain % threads][Math.floor(chain / threads)]);
      return { draws, chains: results, summaries: await crew.summarise(draws) };
    },
  };
}
