// Cuts a loop's positions into slabs that fit a device, and each slab into short segments that lie within one level.
import type { Index } from "../graph/node.ts";

/** Sorted places, cut into segments. Segment k runs from `cuts[k]` up to `cuts[k + 1]`, and lies in `levels[k]`. */
export interface Segments {
  readonly cuts: readonly number[];
  readonly levels: readonly number[];
}

/** The positions in the order of their levels, and otherwise as they were. */
export function sortedByLevel(positions: Int32Array, index: Index): Int32Array {
  const next = new Int32Array(index.to.size + 1);
  for (const position of positions) next[index.values[position] + 1]++;
  for (let level = 1; level < next.length; level++) next[level] += next[level - 1];
  const sorted = new Int32Array(positions.length);
  for (const position of positions) sorted[next[index.values[position]]++] = position;
  return sorted;
}

/** Each run of one level is cut evenly, into segments of at most `longest` places. With no index there is one run. */
export function segmentsOf(sorted: Int32Array, index: Index | undefined, longest: number): Segments {
  const levelAt = (place: number): number => (index ? index.values[sorted[place]] : 0);
  const cuts = [0];
  const levels: number[] = [];
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    const level = levelAt(start);
    while (end < sorted.length && levelAt(end) === level) end++;
    const pieces = Math.ceil((end - start) / longest);
    for (let piece = 1; piece <= pieces; piece++) {
      cuts.push(start + Math.round(((end - start) * piece) / pieces));
      levels.push(level);
    }
  }
  return { cuts, levels };
}

/** With all slabs' segments put in the order of their levels: where each level starts, and then where the last ends. */
export function levelStarts(slabs: readonly Segments[], levelCount: number): Int32Array {
  const starts = new Int32Array(levelCount + 1);
  for (const { levels } of slabs) for (const level of levels) starts[level + 1]++;
  for (let level = 0; level < levelCount; level++) starts[level + 1] += starts[level];
  return starts;
}

/** As few slabs as will do, of nearly equal length. */
export function slabsOf(order: Int32Array, longest: number): Int32Array[] {
  const count = Math.ceil(order.length / Math.max(Math.floor(longest), 1));
  const edge = (slab: number): number => Math.round((order.length * slab) / count);
  return Array.from({ length: count }, (_, slab) => order.subarray(edge(slab), edge(slab + 1)));
}
