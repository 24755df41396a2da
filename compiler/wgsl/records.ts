// Packs all that a loop reads of the shared space into a table, in the order in which its tasks read it. Every chain
// reads the same record at the same time, so a device fetches it once for all of them.
import type { Buffer } from "../kernel/kernel.ts";
import type { Segments } from "./segments.ts";

/** Whole numbers, or real ones to be rounded, with an entry for each position. */
type Column = Int32Array | Float64Array;

/** A table holds the number of its first task, the scalars, where each task's records start, and the records. */
export class Records {
  private readonly shared: Float64Array;
  private readonly scalars: number[] = [];
  private readonly columns: Column[] = [];
  private readonly fields = new Map<unknown, string>();

  constructor(shared: Float64Array) {
    this.shared = shared;
  }

  /** A record is never empty, or a task could not count its positions. */
  get width(): number {
    return Math.max(this.columns.length, 1);
  }

  get headerLength(): number {
    return 1 + this.scalars.length;
  }

  readonly firstTask = "table[base]";

  fitsSingles({ offset, length }: Buffer): boolean {
    for (let at = offset; at < offset + length; at++) if (!Number.isFinite(Math.fround(this.shared[at]))) return false;
    return true;
  }

  scalar({ offset }: Buffer): string {
    return `table[base + ${this.scalars.push(this.shared[offset])}u]`;
  }

  /** The word of the record at `row` that holds this column. Equal keys share one. */
  field(key: unknown, column: () => Column): string {
    if (!this.fields.has(key)) this.fields.set(key, `table[row + ${this.columns.push(column()) - 1}u]`);
    return this.fields.get(key) as string;
  }

  /** The numbers of a shared buffer, at each position or at the level that it has in `levels`. */
  numbers(buffer: Buffer, levels?: Int32Array): string {
    const values = this.shared.subarray(buffer.offset, buffer.offset + buffer.length);
    return levels
      ? this.field({}, () => Float64Array.from(levels, (at) => values[at]))
      : this.field(buffer, () => values);
  }

  /** Sets `row` and `end` to the bounds of a task's records. */
  get bounds(): string[] {
    const entry = `base + ${this.headerLength}u + task`;
    return [`var row = base + table[${entry}];`, `let end = base + table[${entry} + 1u];`];
  }

  pack(positions: Int32Array, { cuts }: Segments, firstTask: number): Uint32Array {
    const { width, headerLength } = this;
    const first = headerLength + cuts.length;
    const words = new Uint32Array(first + width * positions.length);
    const singles = new Float32Array(words.buffer);
    words[0] = firstTask;
    singles.set(this.scalars, 1);
    for (const [task, cut] of cuts.entries()) words[headerLength + task] = first + width * cut;
    for (const [field, column] of this.columns.entries()) {
      const target = column instanceof Int32Array ? words : singles;
      for (let at = 0; at < positions.length; at++) target[first + width * at + field] = column[positions[at]];
    }
    return words;
  }
}
