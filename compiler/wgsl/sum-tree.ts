// Plans sums as trees of a fixed shape. They need no atomics, so they repeat exactly, and their rounding error grows
// only with the logarithm of their length.

/** The numbers from `start` up to `end` of a chain's own space, and the place for their total. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
  readonly total: number;
}

/** The most numbers that one invocation adds. */
const FAN_IN = 64;

/** Rounds of short stretches. Those of one round are independent. `take` gives room for partial totals. */
export function sumTree(stretches: readonly Stretch[], take: (length: number) => number): Stretch[][] {
  const rounds: Stretch[][] = [];
  for (let waiting = stretches; waiting.length > 0; ) {
    const round: Stretch[] = [];
    const later: Stretch[] = [];
    for (const { start, end, total } of waiting) {
      const pieces = Math.ceil((end - start) / FAN_IN);
      if (pieces <= 1) {
        round.push({ start, end, total });
        continue;
      }
      const partials = take(pieces);
      for (let piece = 0; piece < pieces; piece++) {
        const first = start + piece * FAN_IN;
        round.push({ start: first, end: Math.min(first + FAN_IN, end), total: partials + piece });
      }
      later.push({ start: partials, end: partials + pieces, total });
    }
    rounds.push(round);
    waiting = later;
  }
  return rounds;
}
