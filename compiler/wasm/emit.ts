// Prints kernels as a WebAssembly module. Each program is an exported function of a thread's own space.
import type { Index } from "../graph/node.ts";
import { argsOf, type Buffer, type Kernels, type Loop } from "../kernel/kernel.ts";
import {
  advance,
  type Code,
  get,
  integer,
  Locals,
  NUMBER_BYTES,
  PAGE_BYTES,
  PAIR_BYTES,
  repeatUntil,
  set,
  type WasmFunction,
  type WasmModule,
} from "./code.ts";
import { emitPass } from "./emit-pass.ts";
import { alignTo, Layout, type Segment } from "./layout.ts";
import { type Routine, routine } from "./math.ts";
import { cutIntoPasses } from "./passes.ts";
import { findRuns, type Runs, TILE } from "./runs.ts";

export interface WasmKernels {
  readonly module: WasmModule;
  /** What the memory must hold before anything runs. */
  readonly segments: readonly Segment[];
  /** The address of each thread's own space. */
  readonly spaces: readonly number[];
}

export const PREPARE = "prepare";
const TILE_BYTES = TILE * NUMBER_BYTES;
/** Threads that write to one cache line slow each other down. */
const CACHE_LINE_BYTES = 128;
const SPACE = 0;

function clearRoutine(): WasmFunction {
  const locals = new Locals("i32", "i32");
  const [address, end] = [0, 1];
  const zero = locals.take("v128");
  const body: Code[] = [["v128.store", 0, get(address), get(zero)], advance(address, PAIR_BYTES)];
  return locals.define("clear", [repeatUntil(address, get(end), body)]);
}

/** A loop's indices, the most used first. */
function indicesOf({ instructions, effects }: Loop): Index[] {
  const uses = new Map<Index, number>();
  for (const step of [...instructions, ...effects])
    if ("index" in step) uses.set(step.index, (uses.get(step.index) ?? 0) + 1);
  return [...uses].sort((a, b) => b[1] - a[1]).map(([index]) => index);
}

class ModuleWriter {
  readonly functions: WasmFunction[] = [];
  readonly layout: Layout;
  /** The end of the thread's space, with the scratch buffers that follow the kernels' own. */
  spaceBytes: number;
  private readonly scratchStart: number;
  private readonly routines = new Map<string, number>();
  private readonly knownRuns: { indices: Index[]; runs?: Runs; table: number; tiles: number }[] = [];

  constructor({ sizes }: Kernels) {
    this.layout = new Layout(sizes.shared);
    this.scratchStart = alignTo(sizes.private * NUMBER_BYTES, PAIR_BYTES) + PAIR_BYTES;
    this.spaceBytes = this.scratchStart;
  }

  private call(name: Routine | "clear", ...args: Code[]): Code {
    if (!this.routines.has(name)) {
      this.routines.set(name, this.functions.push(name === "clear" ? clearRoutine() : routine(name, this.layout)) - 1);
    }
    return ["call", this.routines.get(name) as number, ...args];
  }

  private runsOf(loop: Loop): { runs?: Runs; table: number; tiles: number } {
    const indices = indicesOf(loop);
    const isSame = (old: Index[]): boolean =>
      old.length === indices.length && old.every((index, at) => index === indices[at]);
    const known = this.knownRuns.find((old) => isSame(old.indices));
    if (known) return known;
    const runs = findRuns(loop.axis.size, indices);
    const [table, tiles] = runs ? [this.layout.place(runs.table), this.layout.place(runs.firstOfTile)] : [0, 0];
    this.knownRuns.push({ indices, runs, table, tiles });
    return { runs, table, tiles };
  }

  private clear({ space, offset, length }: Buffer): Code {
    const at = (numbers: number): Code => [
      "i32.add",
      space === "shared" ? integer(0) : get(SPACE),
      integer(numbers * NUMBER_BYTES),
    ];
    if (length <= 2) return ["v128.store", 0, at(offset), this.layout.constant(0)];
    return this.call("clear", at(offset), at(offset + length));
  }

  private loop(name: string, loop: Loop, start: number, end: number): Code[] {
    const { passes, handedOn } = cutIntoPasses(loop);
    const axisBytes = loop.axis.size * NUMBER_BYTES;
    const slotBytes = alignTo(Math.min(axisBytes, TILE_BYTES), PAIR_BYTES) + PAIR_BYTES;
    const scratch = new Map([...handedOn].map((value, slot) => [value, this.scratchStart + slot * slotBytes]));
    this.spaceBytes = Math.max(this.spaceBytes, this.scratchStart + scratch.size * slotBytes);
    const inScratch = (value: number): Code => ["i32.add", get(SPACE), integer(scratch.get(value) as number)];

    const { runs, table, tiles } = this.runsOf(loop);
    const tileEntry: Code = ["i32.shr_u", get(start), integer(Math.log2(TILE_BYTES / Int32Array.BYTES_PER_ELEMENT))];
    const firstRun: Code = runs ? ["i32.add", integer(table), ["i32.load", tiles, tileEntry]] : integer(0);
    const work = passes.flatMap((pass, number) => {
      const emitted = emitPass(`${name}_${number}`, pass, { loop, layout: this.layout, runs, scratch });
      const calls: Code[] = emitted
        ? [["call", this.functions.push(emitted) - 1, get(SPACE), get(start), get(end), firstRun]]
        : [];
      for (const value of pass.calls) {
        const instruction = loop.instructions[value];
        const bytes: Code = ["i32.sub", get(end), get(start)];
        calls.push(this.call(instruction.op as Routine, inScratch(argsOf(instruction)[0]), inScratch(value), bytes));
      }
      return calls;
    });

    const setUp = [
      ...loop.effects.flatMap(({ op, buffer }) => (op === "store" ? [] : [this.clear(buffer)])),
      set(start, integer(0)),
    ];
    if (axisBytes <= TILE_BYTES) return [...setUp, set(end, integer(axisBytes)), ...work];
    const tileEnd: Code = ["i32.add", get(start), integer(TILE_BYTES)];
    const clipped = set(end, ["select", tileEnd, integer(axisBytes), ["i32.lt_u", tileEnd, integer(axisBytes)]]);
    return [...setUp, repeatUntil(start, integer(axisBytes), [clipped, ...work, set(start, get(end))])];
  }

  program(name: string, loops: readonly Loop[]): void {
    const locals = new Locals("i32");
    const [start, end] = [locals.take("i32"), locals.take("i32")];
    const body = loops.flatMap((loop, number) => this.loop(`${name}_${number}`, loop, start, end));
    this.functions.push({ ...locals.define(name, body), isExported: true });
  }
}

export function emitWasm(kernels: Kernels, threads: number): WasmKernels {
  const writer = new ModuleWriter(kernels);
  writer.program(PREPARE, kernels.prepare);
  for (const { name, loops } of kernels.programs) writer.program(name, loops);

  const firstSpace = alignTo(writer.layout.end, CACHE_LINE_BYTES);
  const spaceBytes = alignTo(writer.spaceBytes, CACHE_LINE_BYTES);
  const pages = Math.ceil((firstSpace + threads * spaceBytes) / PAGE_BYTES);
  const data = kernels.data.map(({ buffer, values }) => ({ address: buffer.offset * NUMBER_BYTES, values }));
  return {
    module: { functions: writer.functions, memory: { pages, mostPages: pages, isShared: true } },
    segments: [...data, ...writer.layout.segments],
    spaces: Array.from({ length: threads }, (_, thread) => firstSpace + thread * spaceBytes),
  };
}
