// Turns a loop into steps: its positions, slab by slab, and then the rounds of its sums and scatters.
import type { Index } from "../graph/node.ts";
import { argsOf, type Effect, type Instruction, type Loop } from "../kernel/kernel.ts";
import { InstructionPrinter, type Reading } from "./instructions.ts";
import { Records } from "./records.ts";
import { levelStarts, type Segments, segmentsOf, slabsOf, sortedByLevel } from "./segments.ts";
import { indented, own, type Room, type Step, type StepLimits } from "./step.ts";
import { additions, FAN_IN, type Stretch, sumTree } from "./sum-tree.ts";

type Scatter = Effect & { readonly op: "scatter" };

/** With its flag, an instruction takes about this many operations. */
const WORK_PER_INSTRUCTION = 4;

/** Longer tasks leave less to add up, and shorter ones give a device more to do at once. */
const positionsPerTask = (size: number): number => Math.min(Math.ceil(Math.sqrt(size) / 4), FAN_IN);

/** The index with the most scatters. The positions are taken in its order, so that those sums stay in registers. */
function leadingIndex(scatters: readonly Scatter[]): Index | undefined {
  const uses = (index: Index): number => scatters.filter((scatter) => scatter.index === index).length;
  return scatters.map(({ index }) => index).sort((a, b) => uses(b) - uses(a))[0];
}

/** Whether each instruction has one value throughout a task. */
function steadiness(instructions: readonly Instruction[], lead: Index | undefined): boolean[] {
  const isSteady: boolean[] = [];
  for (const instruction of instructions) {
    if (instruction.op === "gather") isSteady.push(instruction.index === lead);
    else isSteady.push(instruction.op !== "load" && argsOf(instruction).every((arg) => isSteady[arg]));
  }
  return isSteady;
}

const stretchesOf = ({ buffer }: Effect, partials: number, starts: ArrayLike<number>): Stretch[] =>
  Array.from({ length: buffer.length }, (_, level) => ({
    start: partials + starts[level],
    end: partials + starts[level + 1],
    total: buffer.offset + level,
  }));

/**
 * A scatter by another index than the leading one. Each position writes its value at its `rank` among the slab's
 * positions by level, and the segments are added up before the next slab overwrites them.
 */
function stage(scatter: Scatter, slabs: readonly Int32Array[], ranks: Int32Array, room: Room) {
  const segments = slabs.map((slab) => {
    const sorted = sortedByLevel(slab, scatter.index);
    for (let rank = 0; rank < sorted.length; rank++) ranks[sorted[rank]] = rank;
    return segmentsOf(sorted, scatter.index, FAN_IN);
  });
  const starts = levelStarts(segments, scatter.buffer.length);
  const staged = room.take(Math.max(...slabs.map(({ length }) => length)));
  const partials = room.take(starts[starts.length - 1]);
  const next = starts.slice();
  const bySlab = segments.map(({ cuts, levels }) =>
    levels.map((level, at) => ({
      start: staged + cuts[at],
      end: staged + cuts[at + 1],
      total: partials + next[level]++,
    })),
  );
  return { staged, bySlab, stretches: stretchesOf(scatter, partials, starts) };
}

/** `shared` is the whole shared space, and `room` is the loop's to use until its last step is done. */
export function stepsOf(loop: Loop, shared: Float64Array, room: Room, limits: StepLimits): Step[] {
  const { axis, instructions, effects } = loop;
  const scatters = effects.filter((effect): effect is Scatter => effect.op === "scatter");
  const lead = leadingIndex(scatters);
  const crossed = scatters.filter(({ index }) => index !== lead);
  const positions = new Int32Array(axis.size).map((_, position) => position);

  const records = new Records(shared);
  const position = (): string => records.field(axis, () => positions);
  function wordOf(reading: Reading): string {
    const { buffer } = reading;
    const index = reading.op === "gather" ? reading.index : undefined;
    if (buffer.space === "shared") {
      return reading.op === "broadcast" ? records.scalar(buffer) : records.numbers(buffer, index?.values);
    }
    if (reading.op === "broadcast") return own(buffer.offset);
    return own(buffer.offset, index ? records.field(index, () => index.values) : position());
  }
  const printer = new InstructionPrinter(instructions, (reading) => ({
    word: wordOf(reading),
    isValid: reading.buffer.space === "shared" && records.fitsSingles(reading.buffer),
  }));
  const isSteady = steadiness(instructions, lead);
  const before = printer.print((number) => isSteady[number]);
  const each = printer.print((number) => !isSteady[number]);
  for (const { op, value, buffer } of effects) {
    if (op === "store") each.push(`${own(buffer.offset, position())} = ${printer.bits(value)};`);
  }
  const ranks = new Map(crossed.map(({ index }) => [index, new Int32Array(axis.size)]));
  const rankFields = new Map([...ranks].map(([index, column]) => [index, records.field(column, () => column)]));

  const work = WORK_PER_INSTRUCTION * (each.length + effects.length);
  const slabs = slabsOf(
    lead ? sortedByLevel(positions, lead) : positions,
    Math.min(
      (limits.tableWords - records.headerLength - 1) / (records.width + 1),
      limits.stagedWords / crossed.length,
      limits.work / work,
    ),
  );
  const segments: Segments[] = slabs.map((slab) => segmentsOf(slab, lead, positionsPerTask(axis.size)));
  const starts = levelStarts(segments, lead?.to.size ?? 1);
  const tasks = starts[starts.length - 1];

  const after: string[] = [];
  const stretches: Stretch[][] = [];
  const staging = crossed.map((scatter) => {
    const { staged, bySlab, stretches: rest } = stage(scatter, slabs, ranks.get(scatter.index) as Int32Array, room);
    each.push(`${own(staged, rankFields.get(scatter.index))} = ${printer.bits(scatter.value)};`);
    stretches.push(rest);
    return bySlab;
  });
  for (const [number, effect] of effects.entries()) {
    if (effect.op === "store" || crossed.includes(effect as Scatter)) continue;
    const partials = room.take(tasks);
    const { name, isInvalid } = printer.result(effect.value);
    before.push(`var sum${number} = 0f;`, `var spoilt${number} = false;`);
    each.push(`sum${number} += ${name};`, `spoilt${number} |= ${isInvalid};`);
    after.push(`${own(partials, `${records.firstTask} + task`)} = to_bits(sum${number}, spoilt${number});`);
    stretches.push(stretchesOf(effect, partials, effect.op === "sum" ? [0, tasks] : starts));
  }

  const body = [
    ...records.bounds,
    ...before,
    `for (; row < end; row += ${records.width}u) {`,
    ...indented(each),
    "}",
    ...after,
  ];
  // An axis is named by the user's data, and its label goes into a comment.
  const label = axis.name.replace(/[^\w:.]/g, "_");
  const isSlab = slabs.length > 1;
  let firstTask = 0;
  const steps = slabs.flatMap((slab, at): Step[] => {
    const count = segments[at].levels.length;
    const table = records.pack(slab, segments[at], firstTask);
    firstTask += count;
    const total = slab.length * work + count * WORK_PER_INSTRUCTION * before.length;
    const staged = additions(
      staging.flatMap((bySlab) => bySlab[at]),
      limits,
    );
    const both: Step[] = [{ label, tasks: count, work: total, body, table }, ...staged];
    return isSlab ? both.map((step) => ({ ...step, isSlab })) : both;
  });
  return [...steps, ...sumTree(stretches.flat(), room, limits)];
}
