// The one form that both back ends print: loops over an axis, which read and write flat buffers.
import type { Primitive } from "../../core/algebra.ts";
import type { Axis, Index, ValueType } from "../graph/node.ts";

/** Every chain reads the one `shared` space, and has a `private` space of its own. */
export type Space = "shared" | "private";

/** A stretch of numbers in a space. */
export interface Buffer {
  readonly space: Space;
  readonly offset: number;
  readonly length: number;
}

/** One value per position of the loop. `args` are the positions of earlier instructions. */
export type Instruction = { readonly type: ValueType } & (
  | { readonly op: "constant"; readonly value: number }
  /** `load` reads the buffer at the loop's position, and `broadcast` reads its only number. */
  | { readonly op: "load" | "broadcast"; readonly buffer: Buffer }
  | { readonly op: "gather"; readonly buffer: Buffer; readonly index: Index }
  | { readonly op: Primitive; readonly args: readonly number[] }
);

/** Writes a real instruction's value. A `sum` or `scatter` replaces what its buffer held. */
export type Effect = { readonly value: number; readonly buffer: Buffer } & (
  | { readonly op: "store" | "sum" }
  | { readonly op: "scatter"; readonly index: Index }
);

/** A loop never reads a buffer that it writes, so its positions can run in any order. */
export interface Loop {
  readonly axis: Axis;
  readonly instructions: readonly Instruction[];
  readonly effects: readonly Effect[];
}

export interface KernelProgram {
  readonly name: string;
  readonly loops: readonly Loop[];
  readonly result: Buffer;
}

export interface Kernels {
  /** How many numbers each space holds. */
  readonly sizes: Readonly<Record<Space, number>>;
  readonly data: readonly { readonly buffer: Buffer; readonly values: Float64Array }[];
  /** The input vectors by name. One at the reference stage is shared. */
  readonly vectors: ReadonlyMap<string, Buffer>;
  /** The hoisted work. It fills the rest of the shared space, and must run whenever a shared vector has changed. */
  readonly prepare: readonly Loop[];
  readonly programs: readonly KernelProgram[];
}

export const argsOf = (instruction: Instruction): readonly number[] => ("args" in instruction ? instruction.args : []);
