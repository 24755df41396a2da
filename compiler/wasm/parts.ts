// Cuts a long loop into parts that threads can share. The cut depends on the loop alone, so a seed gives the same
// draws on any number of threads.
import type { Buffer, Effect, Kernels, Loop } from "../kernel/kernel.ts";
import { TILE } from "./runs.ts";

export interface Parts {
  readonly count: number;
  /** Positions in each but the last, in whole tiles. */
  readonly length: number;
  /** Where each sum or scatter lies among one part's own totals. */
  readonly totals: ReadonlyMap<Effect, Buffer>;
  readonly totalsLength: number;
}

/** A shorter part is done before another thread could be told of it. */
const SHORTEST_PART = 8 * TILE;
const MOST_PARTS = 16;
/** Each part has its own totals to clear and add up, which must stay a small share of its work. */
const POSITIONS_PER_TOTAL = 8;
const NUMBERS_PER_CACHE_LINE = 16;

export function cutIntoParts({ axis, effects }: Loop): Parts | undefined {
  const totals = new Map<Effect, Buffer>();
  let offset = 0;
  for (const effect of effects.filter(({ op }) => op !== "store")) {
    const { length } = effect.buffer;
    totals.set(effect, { space: "private", offset, length });
    offset += length + (length % 2);
  }
  const most = Math.min(MOST_PARTS, axis.size / Math.max(SHORTEST_PART, POSITIONS_PER_TOTAL * offset));
  if (most < 2) return undefined;
  // A power of two divides evenly among the usual numbers of threads.
  const length = TILE * Math.ceil(axis.size / 2 ** Math.floor(Math.log2(most)) / TILE);
  return { count: Math.ceil(axis.size / length), length, totals, totalsLength: offset + NUMBERS_PER_CACHE_LINE };
}

/** The most threads that could work on one loop at once. */
export const mostParts = ({ programs }: Kernels): number =>
  Math.max(1, ...programs.flatMap(({ loops }) => loops.map((loop) => cutIntoParts(loop)?.count ?? 1)));
