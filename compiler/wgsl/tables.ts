// The whole numbers that shaders look up: indices, sorted orders and the tasks of sums.
import type { Index } from "../graph/node.ts";

/** An index's positions, sorted by level. */
export interface SortedIndex {
  /** The table of each position's place in the sorted order. */
  readonly ranks: number;
  /** The first place of each level, and then the end of the last. */
  readonly starts: Int32Array;
}

/** A table is known by the offset of its first entry. */
export class Tables {
  private readonly parts: ArrayLike<number>[] = [];
  private length = 0;
  private readonly levelTables = new Map<Index, number>();
  private readonly sortedIndices = new Map<Index, SortedIndex>();

  place(entries: ArrayLike<number>): number {
    this.parts.push(entries);
    this.length += entries.length;
    return this.length - entries.length;
  }

  levels(index: Index): number {
    if (!this.levelTables.has(index)) this.levelTables.set(index, this.place(index.values));
    return this.levelTables.get(index) as number;
  }

  sorted(index: Index): SortedIndex {
    const known = this.sortedIndices.get(index);
    if (known) return known;
    const starts = new Int32Array(index.to.size + 1);
    for (const level of index.values) starts[level + 1]++;
    for (let level = 0; level < index.to.size; level++) starts[level + 1] += starts[level];
    const next = starts.slice();
    const sorted = { ranks: this.place(index.values.map((level) => next[level]++)), starts };
    this.sortedIndices.set(index, sorted);
    return sorted;
  }

  joined(): Uint32Array<ArrayBuffer> {
    const whole = new Uint32Array(this.length);
    let offset = 0;
    for (const part of this.parts) {
      whole.set(part, offset);
      offset += part.length;
    }
    return whole;
  }
}
