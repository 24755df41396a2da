// How many threads the memory has room for, when each holds a whole table and a whole fit.
import type { Estimated } from "../analysis/fit.ts";

/** A thread's own heap, and how many copies it is taken to make of its table and its numbers. */
const [BYTES_PER_THREAD, COPIES] = [100e6, 8];
const SHARE_OF_MEMORY = 0.5;

/** A generous guess. `cells` counts the entries of a design matrix, where the table's size understates them. */
export function threadsInMemory(tableBytes: number, fit: Estimated, cells = 0): number {
  const covariance = fit.kind === "gp" ? 3 * fit.problem.rows.count ** 2 : 0;
  const draws = fit.kind === "bayes" ? fit.draws.values.length : 0;
  const numbers = COPIES * (cells + draws) + covariance;
  const bytes = BYTES_PER_THREAD + COPIES * tableBytes + Float64Array.BYTES_PER_ELEMENT * numbers;
  return Math.floor((SHARE_OF_MEMORY * process.availableMemory()) / bytes);
}
