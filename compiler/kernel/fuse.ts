// Turns programs of primitive operations into as few loops as their sums and gathers allow.
import type { Primitive } from "../../core/algebra.ts";
import { type Axis, ancestry, isFixed, type Node, type Program, rootsOf, SCALAR, type Vector } from "../graph/node.ts";
import type { Buffer, Effect, Instruction, Kernels, Loop, Space } from "./kernel.ts";

/** A value to write. Without a buffer, it is one that later loops read. */
interface Task {
  readonly node: Node;
  readonly axis: Axis;
  readonly buffer?: Buffer;
}

interface OpenLoop extends Loop {
  readonly instructions: Instruction[];
  readonly effects: Effect[];
}

const isReduction = (node: Node): boolean => node.op === "sum" || node.op === "scatter";
const loopAxisOf = (node: Node): Axis =>
  node.op === "scatter" ? node.index.from : node.op === "sum" ? node.args[0].axis : node.axis;
/** Truth values are never stored: each loop works them out again, since back ends hold them differently. */
const isStorable = (node: Node): boolean => node.type === "real" && node.op !== "constant";
const sliceOf = (whole: Buffer, offset: number, length: number): Buffer => ({
  space: whole.space,
  offset: whole.offset + offset,
  length,
});

class Allocator {
  readonly sizes = { shared: 0, private: 0 };

  /** Starts are even, so that pairs of numbers are aligned. */
  take(space: Space, length: number): Buffer {
    const buffer = { space, offset: this.sizes[space], length };
    this.sizes[space] += length + (length % 2);
    return buffer;
  }
}

/** Fuses the work of `outputs`, given the nodes already in `stored`, to which it adds those that it stores. */
function schedule(
  outputs: readonly Task[],
  stored: Map<Node, Buffer>,
  take: (length: number) => Buffer,
  handsOn?: (axis: Axis) => boolean,
): Loop[] {
  let waiting = ancestry(
    outputs.map((task) => task.node),
    (node) => stored.has(node),
  ).filter((node) => !stored.has(node));
  const crossing = new Set(
    outputs.filter((task) => !task.buffer || task.axis !== task.node.axis).map((task) => task.node),
  );
  for (const node of waiting) {
    if (isReduction(node)) crossing.add(node);
    else
      for (const arg of node.args)
        if (arg.axis !== node.axis || (arg.type !== node.type && arg.axis === SCALAR)) crossing.add(arg);
  }
  for (const node of crossing) if (!isStorable(node) || stored.has(node)) crossing.delete(node);

  const loops: OpenLoop[] = [];
  const computed = new Map<Node, { loop: OpenLoop; value: number }>();

  function store(node: Node): Buffer {
    const known = stored.get(node);
    if (known) return known;
    const { loop, value } = computed.get(node) as { loop: OpenLoop; value: number };
    const buffer = take(node.axis.size);
    loop.effects.push({ op: "store", value, buffer });
    stored.set(node, buffer);
    return buffer;
  }

  function emit(axis: Axis, tasks: readonly Task[]): void {
    const loop: OpenLoop = { axis, instructions: [], effects: [] };
    const isEarlier = (node: Node): boolean => stored.has(node) || computed.has(node);
    const summandOf = ({ node, buffer }: Task): Node => (isReduction(node) && !buffer ? node.args[0] : node);
    const values = new Map<Node, number>();
    for (const node of ancestry(tasks.map(summandOf), (node) => isEarlier(node) || node.op === "gather")) {
      const { type } = node;
      let instruction: Instruction;
      if (node.op === "constant") instruction = { op: "constant", type, value: node.value };
      else if (isEarlier(node))
        instruction = { op: node.axis === SCALAR ? "broadcast" : "load", type, buffer: store(node) };
      else if (node.op === "gather")
        instruction = { op: "gather", type, buffer: store(node.args[0]), index: node.index };
      else instruction = { op: node.op as Primitive, type, args: node.args.map((arg) => values.get(arg) as number) };
      values.set(node, loop.instructions.push(instruction) - 1);
    }
    for (const [node, value] of values) if (isStorable(node) && !isEarlier(node)) computed.set(node, { loop, value });
    for (const task of tasks) {
      const { node } = task;
      const value = values.get(summandOf(task)) as number;
      if (task.buffer) loop.effects.push({ op: "store", value, buffer: task.buffer });
      else if (!isReduction(node)) store(node);
      else {
        const buffer = take(node.axis.size);
        loop.effects.push(
          node.op === "scatter" ? { op: "scatter", value, buffer, index: node.index } : { op: "sum", value, buffer },
        );
        stored.set(node, buffer);
      }
    }
    if (handsOn && !handsOn(axis)) for (const node of values.keys()) computed.delete(node);
    loops.push(loop);
  }

  let tasks: Task[] = [
    ...[...crossing].map((node) => ({ node, axis: loopAxisOf(node) })),
    ...outputs.filter((task) => task.buffer),
  ];
  while (tasks.length > 0) {
    const blocked = new Set<Node>();
    const blocks = (arg: Node, axis: Axis): boolean =>
      blocked.has(arg) || (crossing.has(arg) && !stored.has(arg) && (arg.axis !== axis || isReduction(arg)));
    for (const node of waiting) {
      const axis = node.type === "boolean" && node.axis === SCALAR ? undefined : loopAxisOf(node);
      if (node.args.some((arg) => blocks(arg, axis as Axis))) blocked.add(node);
    }
    const ready = tasks.filter((task) => (task.buffer ? !blocks(task.node, task.axis) : !blocked.has(task.node)));
    // The longest axis waits longest, so that its loops gather the most work.
    const rank = (axis: Axis): number => (axis === SCALAR ? 0 : axis.size);
    const { axis } = ready.reduce((best, task) => (rank(task.axis) < rank(best.axis) ? task : best));
    const chosen = new Set(ready.filter((task) => task.axis === axis));
    emit(axis, [...chosen]);
    tasks = tasks.filter((task) => !chosen.has(task));
    waiting = waiting.filter((node) => !stored.has(node) && !computed.has(node));
  }
  return loops;
}

/** The fixed values that the programs read, which are worked out once beforehand. */
function hoistedValues(programs: readonly Program[]): Node[] {
  const isHoisted = (node: Node): boolean => isFixed(node) && isStorable(node);
  return ancestry(rootsOf(programs), isHoisted).filter(isHoisted);
}

/** On an axis that `handsOn` rejects, a later loop works a value out again instead of reading it from an earlier one. */
export function fuse(
  programs: readonly Program[],
  inputs: readonly Vector[],
  handsOn?: (axis: Axis) => boolean,
): Kernels {
  const allocator = new Allocator();
  const stored = new Map<Node, Buffer>();
  const vectors = new Map<string, Buffer>();
  for (const vector of inputs) {
    const whole = allocator.take(vector.stage === "reference" ? "shared" : "private", vector.length);
    vectors.set(vector.name, whole);
    for (const node of vector.inputs)
      if (node.op === "input") stored.set(node, sliceOf(whole, node.offset, node.axis.size));
  }
  const data = ancestry(rootsOf(programs)).flatMap((node) => {
    if (node.op !== "data") return [];
    const buffer = allocator.take("shared", node.axis.size);
    stored.set(node, buffer);
    return [{ buffer, values: node.values }];
  });

  const hoisted = hoistedValues(programs).map((node) => ({ node, axis: node.axis }));
  const prepare = schedule(hoisted, stored, (length) => allocator.take("shared", length));

  // Programs never run at once on one chain, so their working buffers overlap.
  const results = programs.map(({ outputs }) =>
    allocator.take(
      "private",
      outputs.reduce((sum, { axis }) => sum + axis.size, 0),
    ),
  );
  const workStart = allocator.sizes.private;
  let privateSize = workStart;
  const fused = programs.map(({ name, outputs }, position) => {
    allocator.sizes.private = workStart;
    let written = 0;
    const tasks = outputs.map(({ node, axis }) => {
      written += axis.size;
      return { node, axis, buffer: sliceOf(results[position], written - axis.size, axis.size) };
    });
    const loops = schedule(tasks, new Map(stored), (length) => allocator.take("private", length), handsOn);
    privateSize = Math.max(privateSize, allocator.sizes.private);
    return { name, loops, result: results[position] };
  });
  return { sizes: { shared: allocator.sizes.shared, private: privateSize }, data, vectors, prepare, programs: fused };
}
