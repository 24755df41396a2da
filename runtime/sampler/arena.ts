// A WebAssembly memory of vectors, with the routines that work on them.
import { NUMBER_BYTES, PAGE_BYTES } from "../../compiler/wasm/code.ts";
import { encode } from "../../compiler/wasm/encode.ts";
import { alignTo } from "../../compiler/wasm/layout.ts";
import { BLOCK, type VectorRoutines, vectorRoutines } from "../../compiler/wasm/vector-routines.ts";

const MOST_PAGES = 2 ** 15;
let routinesModule: WebAssembly.Module | undefined;

/** The bytes that a vector of this length takes. */
export const paddedBytes = (length: number): number => alignTo(Math.max(length, 1), BLOCK) * NUMBER_BYTES;

export class Arena {
  readonly routines: VectorRoutines;
  private readonly memory = new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES });
  private end = 0;

  constructor() {
    routinesModule ??= new WebAssembly.Module(
      encode({ functions: vectorRoutines(), memory: { pages: 1, mostPages: MOST_PAGES, isShared: false } }),
    );
    this.routines = new WebAssembly.Instance(routinesModule, { env: { memory: this.memory } })
      .exports as unknown as VectorRoutines;
  }

  /** The address of `count` zeroed vectors, one after another. Views made earlier may no longer be valid. */
  take(length: number, count = 1): number {
    const address = this.end;
    this.end += count * paddedBytes(length);
    const missingPages = Math.ceil((this.end - this.memory.buffer.byteLength) / PAGE_BYTES);
    if (missingPages > 0) this.memory.grow(missingPages);
    return address;
  }

  takeRows(rows: readonly Float64Array[], length: number): number {
    const address = this.take(length, rows.length);
    for (const [at, row] of rows.entries()) this.view(address + at * paddedBytes(length), length).set(row);
    return address;
  }

  view(address: number, length: number): Float64Array {
    return new Float64Array(this.memory.buffer, address, length);
  }
}
