// Prints one pass over a tile as a function that takes two positions at a time.
import type { Primitive } from "../../core/algebra.ts";
import { type Index, SCALAR } from "../graph/node.ts";
import { argsOf, type Buffer, type Effect, type Instruction, type Loop } from "../kernel/kernel.ts";
import {
  add,
  advance,
  type Code,
  get,
  integer,
  Locals,
  lane,
  laneSum,
  NUMBER_BYTES,
  type Opcode,
  PAIR_BYTES,
  repeatUntil,
  set,
  type WasmFunction,
} from "./code.ts";
import type { Layout } from "./layout.ts";
import type { Routine } from "./math.ts";
import { isRead, type Pass, usedBy } from "./passes.ts";
import type { Runs } from "./runs.ts";

export interface LoopContext {
  readonly loop: Loop;
  readonly layout: Layout;
  readonly runs?: Runs;
  /** Where each value that is handed on lies, in bytes from the start of the thread's space. */
  readonly scratch: ReadonlyMap<number, number>;
  /** In a loop that is cut into parts, the buffers that stand in for those of its sums and scatters. */
  readonly totals?: ReadonlyMap<Effect, Buffer>;
}

// The parameters. Positions are byte offsets along the axis, and RUN is the address of the tile's first run.
// SPACE is the chain's, SCRATCH is the running thread's own space, and TOTALS is where the part's totals start.
const [SPACE, START, END, RUN, SCRATCH, TOTALS] = [0, 1, 2, 3, 4, 5];
const SIGN_BIT = 1n << 63n;
/** With more constants and scalars than this, the registers are full and each is loaded where it is used. */
const MOST_PRELOADED = 12;

type Printer = Opcode | ((layout: Layout, ...args: Code[]) => Code);

// pmin and pmax return their first operand when one is NaN, and that is usually the value, not the bound.
const PRIMITIVES: Record<Exclude<Primitive, Routine>, Printer> = {
  add: "f64x2.add",
  sub: "f64x2.sub",
  mul: "f64x2.mul",
  div: "f64x2.div",
  min: "f64x2.pmin",
  max: "f64x2.pmax",
  neg: (layout, x) => ["v128.xor", x, layout.constant(SIGN_BIT)],
  abs: (layout, x) => ["v128.and", x, layout.constant(SIGN_BIT - 1n)],
  floor: "f64x2.floor",
  sqrt: "f64x2.sqrt",
  less: "f64x2.lt",
  lessEqual: "f64x2.le",
  equal: "f64x2.eq",
  and: "v128.and",
  or: "v128.or",
  not: "v128.not",
  select: (_, test, yes, no) => ["v128.bitselect", yes, no, test],
};

const bytesOf = (buffer: Buffer): number => buffer.offset * NUMBER_BYTES;
const plus = (x: Code, y: Code): Code => ["i32.add", x, y];
const addTo = (buffer: Buffer, address: Code, value: Code): Code => [
  "f64.store",
  bytesOf(buffer),
  address,
  ["f64.add", ["f64.load", bytesOf(buffer), address], value],
];

class PassWriter {
  private readonly locals = new Locals("i32", "i32", "i32", "i32", "i32", "i32");
  private readonly before: Code[] = [];
  private readonly beforeRun: Code[] = [];
  private readonly body: Code[] = [];
  private readonly steps: Code[] = [];
  private readonly afterRun: Code[] = [];
  private readonly after: Code[] = [];
  private readonly cursors = new Map<string, Code>();
  private readonly values = new Map<number, Code>();
  private readonly position = this.locals.take("i32");
  private readonly runEnd = this.locals.take("i32");
  private readonly context: LoopContext;
  private readonly runs: Runs | undefined;
  private readonly preloads: boolean;
  /** Clears the second lane where it lies past the end of a run. */
  private readonly mask: Code | undefined;

  constructor(context: LoopContext, reads: readonly Instruction[], effects: readonly Effect[]) {
    const { loop, layout, runs } = context;
    this.context = context;
    const isRegular = (step: Instruction | Effect): boolean =>
      "index" in step && !!runs?.regular.some(({ index }) => index === step.index);
    this.runs = reads.some(isRegular) || effects.some(isRegular) ? runs : undefined;
    this.preloads = reads.filter(({ op }) => op === "constant" || op === "broadcast").length <= MOST_PRELOADED;
    const isOdd = this.runs ? this.runs.hasOddLength : loop.axis !== SCALAR && loop.axis.size % 2 === 1;
    if (!isOdd || effects.length === 0) return;
    const masks = layout.place(Int32Array.of(-1, -1, -1, -1, 0, 0));

    this.mask = this.locals.keep(this.body, [
      "v128.load",
      masks,
      ["select", integer(NUMBER_BYTES), integer(0), this.isLone()],
    ]);
  }

  /** An address that is set at the start of each run, and moves by `step` bytes per pair. */
  private cursor(key: string, first: Code, step: number): Code {
    if (!this.cursors.has(key)) {
      const local = this.locals.take("i32");
      this.beforeRun.push(set(local, first));
      if (step > 0) this.steps.push(advance(local, step));
      this.cursors.set(key, get(local));
    }
    return this.cursors.get(key) as Code;
  }

  /** The parameter that holds the address from which a buffer is counted. The shared space starts at 0. */
  private baseOf(buffer: Buffer): number | undefined {
    if (buffer.space === "shared") return undefined;
    return [...(this.context.totals?.values() ?? [])].includes(buffer) ? TOTALS : SPACE;
  }

  private inSpace(buffer: Buffer, offset: Code): Code {
    const base = this.baseOf(buffer);
    return base === undefined ? offset : plus(get(base), offset);
  }

  private here(buffer: Buffer): Code {
    const position = get(this.position);
    return buffer.space === "shared" ? position : this.cursor("private", plus(get(SPACE), position), PAIR_BYTES);
  }

  private inScratch(): Code {
    return this.cursor("scratch", plus(get(SCRATCH), ["i32.sub", get(this.position), get(START)]), PAIR_BYTES);
  }

  /** How an index reaches a buffer: by one address that is regular along the run, or by one for each lane. */
  private reach(index: Index, buffer: Buffer): { step: 0 | 1; address: Code } | { step?: undefined; lanes: Code[] } {
    const slot = this.runs?.regular.findIndex((regular) => regular.index === index) ?? -1;
    if (this.runs && slot >= 0) {
      const { step } = this.runs.regular[slot];
      const first = this.inSpace(buffer, ["i32.load", 4 * (slot + 1), get(RUN)]);
      return { step, address: this.cursor(`${this.baseOf(buffer)} ${slot}`, first, step * PAIR_BYTES) };
    }
    const table = this.context.layout.index(index);
    const entry = this.cursor("index", ["i32.shr_u", get(this.position), integer(1)], PAIR_BYTES / 2);
    const lanes = [table, table + 4].map((address) => {
      const key = `${this.baseOf(buffer)} lane ${address}`;
      if (!this.cursors.has(key)) {
        const local = this.locals.take("i32");
        this.body.push(set(local, this.inSpace(buffer, ["i32.load", address, entry])));
        this.cursors.set(key, get(local));
      }
      return this.cursors.get(key) as Code;
    });
    return { lanes };
  }

  private read(instruction: Instruction): Code {
    const uniform = (pair: Code): Code => (this.preloads ? this.locals.keep(this.before, pair) : pair);
    if (instruction.op === "constant") return uniform(this.context.layout.constant(instruction.value));
    if (!("buffer" in instruction)) throw new TypeError(`${instruction.op} is not a read`);
    const { buffer } = instruction;
    const offset = bytesOf(buffer);
    if (instruction.op !== "gather") {
      if (instruction.op === "load") return ["v128.load", offset, this.here(buffer)];
      return uniform(["v128.load64_splat", offset, this.inSpace(buffer, integer(0))]);
    }
    const way = this.reach(instruction.index, buffer);
    if (way.step === undefined) {
      return this.locals.keep(this.body, [
        "v128.load64_lane",
        offset,
        1,
        way.lanes[1],
        ["v128.load64_zero", offset, way.lanes[0]],
      ]);
    }
    if (way.step === 1) return ["v128.load", offset, way.address];
    return this.locals.keep(this.beforeRun, ["v128.load64_splat", offset, way.address]);
  }

  private value(value: number): Code {
    if (!this.values.has(value)) {
      const instruction = this.context.loop.instructions[value];
      const handedOn = this.context.scratch.get(value) as number;
      this.values.set(value, isRead(instruction) ? this.read(instruction) : ["v128.load", handedOn, this.inScratch()]);
    }
    return this.values.get(value) as Code;
  }

  compute(value: number): void {
    const instruction = this.context.loop.instructions[value];
    const printer = PRIMITIVES[instruction.op as keyof typeof PRIMITIVES];
    const args = argsOf(instruction).map((arg) => this.value(arg));
    const pair: Code = typeof printer === "string" ? [printer, ...args] : printer(this.context.layout, ...args);
    this.values.set(value, this.locals.keep(this.body, pair));
  }

  handOn(value: number): void {
    const offset = this.context.scratch.get(value);
    if (offset !== undefined) this.body.push(["v128.store", offset, this.inScratch(), this.value(value)]);
  }

  private store(buffer: Buffer, pair: Code): Code[] {
    const offset = bytesOf(buffer);
    if (this.context.loop.axis === SCALAR)
      return [["v128.store64_lane", offset, 0, this.inSpace(buffer, integer(0)), pair]];
    const here = this.here(buffer);
    if (!this.mask) return [["v128.store", offset, here, pair]];
    // The place past a run's end may be another thread's to write, so a lone position overwrites its stray lane.
    const second = plus(here, ["select", integer(0), integer(NUMBER_BYTES), this.isLone()]);
    return [
      ["v128.store64_lane", offset, 1, second, pair],
      ["v128.store64_lane", offset, 0, here, pair],
    ];
  }

  /** Whether the pair's second lane lies past the end of the run. */
  private isLone(): Code {
    return ["i32.lt_u", get(this.runEnd), plus(get(this.position), integer(PAIR_BYTES))];
  }

  private accumulate(pair: Code): number {
    const total = this.locals.take("v128");
    this.body.push(set(total, add(get(total), pair)));
    return total;
  }

  perform(effect: Effect): void {
    const buffer = this.context.totals?.get(effect) ?? effect.buffer;
    const whole = this.value(effect.value);
    if (effect.op === "store") {
      this.body.push(...this.store(buffer, whole));
      return;
    }
    const pair = this.mask ? this.locals.keep(this.body, ["v128.and", whole, this.mask]) : whole;
    if (effect.op !== "scatter") {
      this.after.push(addTo(buffer, this.inSpace(buffer, integer(0)), laneSum(this.accumulate(pair))));
      return;
    }
    const way = this.reach(effect.index, buffer);
    const offset = bytesOf(buffer);
    if (way.step === undefined)
      this.body.push(...way.lanes.map((address, at) => addTo(buffer, address, lane(pair, at))));
    else if (way.step === 1)
      this.body.push(["v128.store", offset, way.address, add(["v128.load", offset, way.address], pair)]);
    else {
      const total = this.accumulate(pair);
      this.afterRun.push(addTo(buffer, way.address, laneSum(total)), set(total, this.context.layout.constant(0)));
    }
  }

  finish(name: string): WasmFunction {
    const { position, runEnd, runs } = this;
    const pairs =
      this.context.loop.axis.size <= 2
        ? this.body
        : [repeatUntil(position, get(runEnd), [...this.body, ...this.steps, advance(position, PAIR_BYTES)])];
    const run = [
      set(runEnd, runs ? ["i32.load", 0, get(RUN)] : get(END)),
      ...this.beforeRun,
      ...pairs,
      ...this.afterRun,
    ];
    const nextRun = [set(position, get(runEnd)), advance(RUN, 4 * (1 + (runs?.regular.length ?? 0)))];
    const tile = runs ? [repeatUntil(position, get(END), [...run, ...nextRun])] : run;
    return this.locals.define(name, [set(position, get(START)), ...this.before, ...tile, ...this.after]);
  }
}

/** A function of (space, start, end, first run, scratch, totals), unless the pass has nothing to do. */
export function emitPass(name: string, pass: Pass, context: LoopContext): WasmFunction | undefined {
  const { instructions } = context.loop;
  const isReadAt = (value: number): boolean => isRead(instructions[value]);
  const copied = pass.calls.map((value) => argsOf(instructions[value])[0]).filter(isReadAt);
  if (pass.computes.length + pass.effects.length + copied.length === 0) return undefined;

  const reads = [...new Set([...usedBy(pass, instructions).filter(isReadAt), ...copied])];
  const writer = new PassWriter(
    context,
    reads.map((value) => instructions[value]),
    pass.effects,
  );
  for (const value of pass.computes) {
    writer.compute(value);
    writer.handOn(value);
  }
  for (const value of copied) writer.handOn(value);
  for (const effect of pass.effects) writer.perform(effect);
  return writer.finish(name);
}
