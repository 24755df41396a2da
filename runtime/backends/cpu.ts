// Runs kernels as WebAssembly. One module and one memory serve every thread.

import type { Buffer, Kernels } from "../../compiler/kernel/kernel.ts";
import { NUMBER_BYTES, PAGE_BYTES } from "../../compiler/wasm/code.ts";
import { emitWasm, PREPARE, type Step } from "../../compiler/wasm/emit.ts";
import { encode } from "../../compiler/wasm/encode.ts";
import { refuse } from "../../core/problem.ts";
import { type Board, help, shareOut } from "./team.ts";

/** Compiled kernels with their data. It can be posted to a worker without copying either. */
export interface CpuModule {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly steps: ReadonlyMap<string, readonly Step[]>;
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
  const { module, steps, segments, spaces } = emitWasm(kernels, threads);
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
    steps,
    spaces,
    vectors: kernels.vectors,
    results: new Map(kernels.programs.map(({ name, result }) => [name, result])),
  };
}

type StepFunction = (space: number, scratch: number, part: number) => void;

/** One thread's way into a module. */
export class CpuKernels {
  private readonly compiled: CpuModule;
  private readonly space: number;
  private readonly board: Board | undefined;
  /** The steps of all programs, numbered alike on every thread. */
  private readonly steps: readonly Step[];
  private readonly functions: readonly StepFunction[];

  /** Given a `board`, it offers the parts of its long loops to the threads that help there. */
  constructor(compiled: CpuModule, thread: number, board?: Board) {
    const { exports } = new WebAssembly.Instance(compiled.module, { env: { memory: compiled.memory } });
    this.compiled = compiled;
    this.space = compiled.spaces[thread];
    this.board = board;
    this.steps = [...compiled.steps.values()].flat();
    this.functions = this.steps.map(({ name }) => exports[name] as StepFunction);
  }

  view({ space, offset, length }: Buffer): Float64Array {
    const address = (space === "shared" ? 0 : this.space) + offset * NUMBER_BYTES;
    return new Float64Array(this.compiled.memory.buffer, address, length);
  }

  vector(name: string): Float64Array {
    return this.view(this.compiled.vectors.get(name) as Buffer);
  }

  private partRunner(chainSpace: number): (step: number, part: number) => void {
    const { functions, space } = this;
    return (step, part) => functions[step](chainSpace, space, part);
  }

  private runner(name: string): () => void {
    const { board, steps } = this;
    const runPart = this.partRunner(this.space);
    const numbers = (this.compiled.steps.get(name) as readonly Step[]).map((step) => steps.indexOf(step));
    return () => {
      for (const step of numbers) {
        const { parts } = steps[step];
        if (board && parts > 1) shareOut(board, step, parts, runPart);
        else for (let part = 0; part < parts; part++) runPart(step, part);
      }
    };
  }

  /** Works out the hoisted values. No other thread may be running a program meanwhile. */
  prepare(): void {
    this.runner(PREPARE)();
  }

  program(name: string): CpuProgram {
    return { run: this.runner(name), result: this.view(this.compiled.results.get(name) as Buffer) };
  }

  /** Takes parts of another thread's loops, until that thread dismisses its board. */
  help(thread: number, board: Board): void {
    help(board, this.partRunner(this.compiled.spaces[thread]));
  }
}
