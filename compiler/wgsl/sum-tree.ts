// Plans sums as trees of a fixed shape. They need no atomics, so they repeat exactly, and their rounding error grows
// only with the logarithm of their length.
import type { Room, Step, StepLimits } from "./step.ts";

/** The numbers from `start` up to `end` of a chain's own space, and the place for their total. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
  readonly total: number;
}

/** The most numbers that one invocation adds. */
export const FAN_IN = 64;
/** A term waits on memory for about as long as this many operations take. */
const WORK_PER_TERM = 16;
const WORDS_PER_STRETCH = 3;

/** Steps that add up short stretches which are independent. */
export function additions(stretches: readonly Stretch[], { tableWords }: StepLimits): Step[] {
  const most = Math.floor(tableWords / WORDS_PER_STRETCH);
  return Array.from({ length: Math.ceil(stretches.length / most) }, (_, slab) => {
    const own = stretches.slice(slab * most, (slab + 1) * most);
    const table = new Uint32Array(WORDS_PER_STRETCH * own.length);
    let terms = 0;
    for (const [task, { start, end, total }] of own.entries()) {
      table.set([start, end, total], WORDS_PER_STRETCH * task);
      terms += end - start + 1;
    }
    const body = [`add_up(chain, base + ${WORDS_PER_STRETCH}u * task);`];
    return {
      label: "sums",
      tasks: own.length,
      work: terms * WORK_PER_TERM,
      body,
      table,
      isSlab: stretches.length > most,
    };
  });
}

/** Steps that add up stretches of any length, round by round. */
export function sumTree(stretches: readonly Stretch[], room: Room, limits: StepLimits): Step[] {
  const steps: Step[] = [];
  for (let waiting = stretches; waiting.length > 0; ) {
    const round: Stretch[] = [];
    const later: Stretch[] = [];
    for (const { start, end, total } of waiting) {
      const pieces = Math.ceil((end - start) / FAN_IN);
      if (pieces <= 1) {
        round.push({ start, end, total });
        continue;
      }
      const partials = room.take(pieces);
      for (let piece = 0; piece < pieces; piece++) {
        const first = start + piece * FAN_IN;
        round.push({ start: first, end: Math.min(first + FAN_IN, end), total: partials + piece });
      }
      later.push({ start: partials, end: partials + pieces, total });
    }
    steps.push(...additions(round, limits));
    waiting = later;
  }
  return steps;
}
