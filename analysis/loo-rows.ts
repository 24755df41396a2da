// One thread's share of leave-one-out cross-validation. Its results are in shared memory.
import { addScaled } from "../core/linear-algebra.ts";
import type { Draws } from "./fit.ts";
import { drawsByName } from "./named-draws.ts";
import { Psis } from "./psis.ts";
import { type Pointwise, RowEvaluator } from "./row-evaluator.ts";

export interface LooJob {
  readonly pointwise: Pointwise;
  readonly draws: Draws;
  /** The rows in the order in which to visit them. */
  readonly order: Int32Array;
  /** Counts the rows that threads have taken. */
  readonly claimed: Int32Array;
  readonly results: Readonly<Record<"elpd" | "lpd" | "paretoK", Float64Array>>;
}

const ROWS_PER_CLAIM = 32;
/** Sums of whole multiples of its reciprocal are exact, and so do not depend on which thread took which rows. */
const GRAIN = 2 ** 16;

/** Returns the log likelihood of this thread's rows at each draw. */
export function looRows({ pointwise, draws, order, claimed, results }: LooJob): Float64Array {
  const count = draws.chains * draws.perChain;
  const evaluator = new RowEvaluator(pointwise, drawsByName(draws));
  const psis = new Psis(count);
  const [total, ofClaim] = [new Float64Array(count), new Float64Array(count)];
  for (;;) {
    const first = Atomics.add(claimed, 0, ROWS_PER_CLAIM);
    if (first >= order.length) return total;
    for (const row of order.subarray(first, first + ROWS_PER_CLAIM)) {
      const logLikelihood = evaluator.at(row);
      const { elpd, lpd, paretoK } = psis.row(logLikelihood);
      results.elpd[row] = elpd;
      results.lpd[row] = lpd;
      results.paretoK[row] = paretoK;
      addScaled(ofClaim, 1, logLikelihood);
    }
    moveRounded(ofClaim, total);
  }
}

function moveRounded(from: Float64Array, to: Float64Array): void {
  for (let draw = 0; draw < from.length; draw++) to[draw] += Math.floor(from[draw] * GRAIN) / GRAIN;
  from.fill(0);
}
