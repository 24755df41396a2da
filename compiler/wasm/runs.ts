// Finds runs of positions over which a loop's indices stay put or count upward. There a gather is a broadcast or a
// plain load, and a scatter is a sum or a plain update.
import type { Index } from "../graph/node.ts";
import { NUMBER_BYTES } from "./code.ts";

/** Positions per tile. A few buffers of this length fit the first-level cache together. */
export const TILE = 512;
const SHORTEST_MEAN_RUN = 6;

export interface Runs {
  /** The indices that are regular within a run, each with its step from one position to the next. */
  readonly regular: readonly { readonly index: Index; readonly step: 0 | 1 }[];
  /** For each run, its end and then each regular index's first level, as byte offsets. No run crosses a tile. */
  readonly table: Int32Array;
  /** For each tile, the byte offset of its first run in the table. */
  readonly firstOfTile: Int32Array;
  readonly hasOddLength: boolean;
}

/** Earlier indices are served first. */
export function findRuns(size: number, indices: readonly Index[]): Runs | undefined {
  const regular: { index: Index; step: 0 | 1 }[] = [];
  let isStart = new Uint8Array(size);
  for (const index of indices) {
    for (const step of [0, 1] as const) {
      const starts = isStart.slice();
      let count = 1;
      for (let at = 1; at < size; at++) {
        if (index.values[at] !== index.values[at - 1] + step) starts[at] = 1;
        count += starts[at];
      }
      if (count * SHORTEST_MEAN_RUN > size) continue;
      regular.push({ index, step });
      isStart = starts;
      break;
    }
  }
  if (regular.length === 0) return undefined;

  const table: number[] = [];
  const firstOfTile: number[] = [];
  let hasOddLength = false;
  for (let start = 0, end = 1; start < size; start = end++) {
    while (end < size && !isStart[end] && end % TILE !== 0) end++;
    if (start % TILE === 0) firstOfTile.push(table.length * Int32Array.BYTES_PER_ELEMENT);
    table.push(end * NUMBER_BYTES, ...regular.map(({ index }) => index.values[start] * NUMBER_BYTES));
    hasOddLength ||= (end - start) % 2 === 1;
  }
  return { regular, table: Int32Array.from(table), firstOfTile: Int32Array.from(firstOfTile), hasOddLength };
}
