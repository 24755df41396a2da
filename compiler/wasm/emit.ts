// Prints kernels as a WebAssembly module.
import type { Index } from "../graph/node.ts";
import { argsOf, type Buffer, type Kernels, type Loop } from "../kernel/kernel.ts";
import {
  add,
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
import { cutIntoParts, type Parts } from "./parts.ts";
import { cutIntoPasses } from "./passes.ts";
import { findRuns, type Runs, TILE } from "./runs.ts";

/** An exported function of (the chain's space, the running thread's space, part). Its parts may run at once. */
export interface Step {
  readonly name: string;
  readonly parts: number;
}

export interface WasmKernels {
  /** Each program's steps, in order. */
  readonly steps: ReadonlyMap<string, readonly Step[]>;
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
// A step's parameters, and then its locals.
const [SPACE, SCRATCH, PART, START, END, TOTALS] = [0, 1, 2, 3, 4, 5];
const STEP_PARAMS = ["i32", "i32", "i32"] as const;
const STEP_LOCALS = ["i32", "i32", "i32"] as const;

const plus = (x: Code, bytes: number): Code => ["i32.add", x, integer(bytes)];
const least = (x: Code, y: Code): Code => ["select", x, y, ["i32.lt_u", x, y]];
const overTiles = (from: Code, to: Code, work: readonly Code[]): Code[] => [
  set(START, from),
  repeatUntil(START, to, [set(END, least(plus(get(START), TILE_BYTES), to)), ...work, set(START, get(END))]),
];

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

  private clear(base: Code, { offset, length }: Buffer): Code {
    const at = (numbers: number): Code => plus(base, numbers * NUMBER_BYTES);
    if (length <= 2) return ["v128.store", 0, at(offset), this.layout.constant(0)];
    return this.call("clear", at(offset), at(offset + length));
  }

  /** The calls that take the loop over the tile from START to END. */
  private tile(name: string, loop: Loop, parts?: Parts): Code[] {
    const { passes, handedOn } = cutIntoPasses(loop);
    const slotBytes = alignTo(Math.min(loop.axis.size * NUMBER_BYTES, TILE_BYTES), PAIR_BYTES) + PAIR_BYTES;
    const scratch = new Map([...handedOn].map((value, slot) => [value, this.scratchStart + slot * slotBytes]));
    this.spaceBytes = Math.max(this.spaceBytes, this.scratchStart + scratch.size * slotBytes);
    const inScratch = (value: number): Code => plus(get(SCRATCH), scratch.get(value) as number);

    const { runs, table, tiles } = this.runsOf(loop);
    const tileEntry: Code = ["i32.shr_u", get(START), integer(Math.log2(TILE_BYTES / Int32Array.BYTES_PER_ELEMENT))];
    const firstRun = runs ? plus(["i32.load", tiles, tileEntry], table) : integer(0);
    const args = [get(SPACE), get(START), get(END), firstRun, get(SCRATCH), get(TOTALS)];
    return passes.flatMap((pass, number) => {
      const emitted = emitPass(`${name}_${number}`, pass, {
        loop,
        layout: this.layout,
        runs,
        scratch,
        totals: parts?.totals,
      });
      const calls: Code[] = emitted ? [["call", this.functions.push(emitted) - 1, ...args]] : [];
      for (const value of pass.calls) {
        const instruction = loop.instructions[value];
        const bytes: Code = ["i32.sub", get(END), get(START)];
        calls.push(this.call(instruction.op as Routine, inScratch(argsOf(instruction)[0]), inScratch(value), bytes));
      }
      return calls;
    });
  }

  private wholeLoop(name: string, loop: Loop): Code[] {
    const clears = loop.effects.flatMap(({ op, buffer }) =>
      op === "store" ? [] : [this.clear(buffer.space === "shared" ? integer(0) : get(SPACE), buffer)],
    );
    return [...clears, ...overTiles(integer(0), integer(loop.axis.size * NUMBER_BYTES), this.tile(name, loop))];
  }

  /** The code for one part, and the code that adds up all parts' totals in a fixed order. */
  private partedLoop(name: string, loop: Loop, parts: Parts): { part: Code[]; merge: Code[] } {
    const [partBytes, totalsBytes] = [parts.length * NUMBER_BYTES, parts.totalsLength * NUMBER_BYTES];
    const times = (bytes: number): Code => ["i32.mul", get(PART), integer(bytes)];
    const work = this.tile(name, loop, parts);
    const totalsStart = this.spaceBytes;
    this.spaceBytes += parts.count * totalsBytes;
    const part = [
      set(TOTALS, ["i32.add", plus(get(SPACE), totalsStart), times(totalsBytes)]),
      ...[...parts.totals.values()].map((buffer) => this.clear(get(TOTALS), buffer)),
      ...overTiles(
        times(partBytes),
        least(plus(times(partBytes), partBytes), integer(loop.axis.size * NUMBER_BYTES)),
        work,
      ),
    ];
    const merge = [...parts.totals].flatMap(([{ buffer }, own]): Code[] => {
      const first = totalsStart + own.offset * NUMBER_BYTES;
      const shares = Array.from(
        { length: parts.count },
        (_, at): Code => ["v128.load", first + at * totalsBytes, get(START)],
      );
      const store: Code = ["v128.store", buffer.offset * NUMBER_BYTES, get(START), shares.reduce(add)];
      return [
        set(START, get(SPACE)),
        repeatUntil(START, plus(get(SPACE), own.length * NUMBER_BYTES), [store, advance(START, PAIR_BYTES)]),
      ];
    });
    return { part, merge };
  }

  /** Hoisted work runs once and writes the shared space, so it is never cut into parts. */
  program(name: string, loops: readonly Loop[]): Step[] {
    const steps: Step[] = [];
    const finish = (body: Code[], parts: number): void => {
      const step = { name: `${name}_step${steps.length}`, parts };
      this.functions.push({ name: step.name, isExported: true, params: STEP_PARAMS, locals: STEP_LOCALS, body });
      steps.push(step);
    };
    let serial: Code[] = [];
    for (const [number, loop] of loops.entries()) {
      const parts = name === PREPARE ? undefined : cutIntoParts(loop);
      if (!parts) {
        serial.push(...this.wholeLoop(`${name}_${number}`, loop));
        continue;
      }
      const { part, merge } = this.partedLoop(`${name}_${number}`, loop, parts);
      finish(serial, 1);
      finish(part, parts.count);
      serial = merge;
    }
    finish(serial, 1);
    return steps;
  }
}

export function emitWasm(kernels: Kernels, threads: number): WasmKernels {
  const writer = new ModuleWriter(kernels);
  const programs = [{ name: PREPARE, loops: kernels.prepare }, ...kernels.programs];
  const steps = new Map(programs.map(({ name, loops }) => [name, writer.program(name, loops)]));

  const firstSpace = alignTo(writer.layout.end, CACHE_LINE_BYTES);
  const spaceBytes = alignTo(writer.spaceBytes, CACHE_LINE_BYTES);
  const pages = Math.ceil((firstSpace + threads * spaceBytes) / PAGE_BYTES);
  const data = kernels.data.map(({ buffer, values }) => ({ address: buffer.offset * NUMBER_BYTES, values }));
  return {
    steps,
    module: { functions: writer.functions, memory: { pages, mostPages: pages, isShared: true } },
    segments: [...data, ...writer.layout.segments],
    spaces: Array.from({ length: threads }, (_, thread) => firstSpace + thread * spaceBytes),
  };
}
