// Runs kernels as WebAssembly. One module and one memory serve every thread.

import type { Buffer, Kernels } from "../../compiler/kernel/kernel.ts";
import { NUMBER_BYTES, PAGE_BYTES } from "../../compiler/wasm/code.ts";
import { emitWasm, PREPARE } from "../../compiler/wasm/emit.ts";
import { encode } from "../../compiler/wasm/encode.ts";
import { refuse } from "../../core/problem.ts";

/** Compiled kernels with their data. It can be posted to a worker without copying either. */
export interface CpuModule {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly spaces: readonly number[];
  readonly vectors: ReadonlyMap<string, Buffer>;
  readonly results: ReadonlyMap<string, Buffer>;
}

/** `run` reads the vectors and overwrites `result`. */
export interface CpuProgram {
  readonly run: () => void;
  readonly result: Float64Array;
}

/** Addresses are 32-bit, and JavaScript passes them signed. */
const LARGEST_MEMORY_BYTES = 2 ** 31;

export function compileForCpu(kernels: Kernels, threads: number): CpuModule {
  const { module, segments, spaces } = emitWasm(kernels, threads);
  const { pages } = module.memory;
  if (pages * PAGE_BYTES > LARGEST_MEMORY_BYTES) {
    const needed = ((pages * PAGE_BYTES) / 2 ** 30).toFixed(1);
    refuse(
      undefined,
      `The model needs ${needed} GiB of working memory, and the limit is 2.`,
      "Use fewer rows, terms or chains.",
    );
  }
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
  const bytes = new Uint8Array(memory.buffer);
  for (const { address, values } of segments)
    bytes.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), address);
  return {
    module: new WebAssembly.Module(encode(module)),
    memory,
    spaces,
    vectors: kernels.vectors,
    results: new Map(kernels.programs.map(({ name, result }) => [name, result])),
  };
}

/** One thread's way into a module. */
export class CpuKernels {
  private readonly compiled: CpuModule;
  private readonly space: number;
  private readonly exports: Record<string, (space: number) => void>;

  constructor(compiled: CpuModule, thread: number) {
    this.compiled = compiled;
    this.space = compiled.spaces[thread];
    this.exports = new WebAssembly.Instance(compiled.module, { env: { memory: compiled.memory } })
      .exports as typeof this.exports;
  }

  view({ space, offset, length }: Buffer): Float64Array {
    const address = (space === "shared" ? 0 : this.space) + offset * NUMBER_BYTES;
    return new Float64Array(this.compiled.memory.buffer, address, length);
  }

  vector(name: string): Float64Array {
    return this.view(this.compiled.vectors.get(name) as Buffer);
  }

  /** Works out the hoisted values. No other thread may be running a program meanwhile. */
  prepare(): void {
    this.exports[PREPARE](this.space);
  }

  program(name: string): CpuProgram {
    const { space } = this;
    const run = this.exports[name];
    return { run: () => run(space), result: this.view(this.compiled.results.get(name) as Buffer) };
  }
}
