// Where things lie in a module's memory: the shared space, then constants and tables, then each thread's own space.
import type { Index } from "../graph/node.ts";
import { type Code, integer, NUMBER_BYTES, PAIR_BYTES } from "./code.ts";

export interface Segment {
  readonly address: number;
  readonly values: Float64Array | Int32Array | BigUint64Array;
}

export const alignTo = (bytes: number, multiple: number): number => Math.ceil(bytes / multiple) * multiple;

export class Layout {
  readonly segments: Segment[] = [];
  /** The first free byte. */
  end: number;
  private readonly known = new Map<number | bigint | Index, number>();

  constructor(sharedNumbers: number) {
    this.end = alignTo(sharedNumbers * NUMBER_BYTES, PAIR_BYTES);
  }

  /** Leaves room behind the values, because a loop reads a whole pair at its last position. */
  place(values: Segment["values"]): number {
    const address = this.end;
    this.segments.push({ address, values });
    this.end += alignTo(values.byteLength + values.BYTES_PER_ELEMENT, PAIR_BYTES);
    return address;
  }

  /** A number, or a bit pattern, in both lanes. Loading one is faster in V8 than `v128.const`. */
  constant(value: number | bigint): Code {
    const pair = () => (typeof value === "number" ? Float64Array.of(value, value) : BigUint64Array.of(value, value));
    return ["v128.load", this.once(value, pair), integer(0)];
  }

  /** The address of an index, held as byte offsets. */
  index(index: Index): number {
    return this.once(index, () => index.values.map((level) => level * NUMBER_BYTES));
  }

  private once(key: number | bigint | Index, values: () => Segment["values"]): number {
    if (!this.known.has(key)) this.known.set(key, this.place(values()));
    return this.known.get(key) as number;
  }
}
