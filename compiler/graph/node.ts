// The values of a graph: each is one number per position of an axis. Small matrices are unrolled into such values.
import type { Operation } from "../../core/algebra.ts";

/** Axes are compared by identity, so two of equal size are still different types. */
export interface Axis {
  readonly name: string;
  readonly size: number;
}

/** A scalar combines with a value on any axis. */
export const SCALAR: Axis = { name: "scalar", size: 1 };

/** The graph's integer values: a position of `to` for each position of `from`, such as each row's region. */
export interface Index {
  readonly from: Axis;
  readonly to: Axis;
  readonly values: Int32Array;
}

/**
 * How often a value changes: never, with the table, when the sampler moves its reference point, or at every step.
 * Work below the last stage is hoisted out of the programs.
 */
export const STAGES = ["constant", "data", "reference", "parameter"] as const;
export type Stage = (typeof STAGES)[number];

export type ValueType = "real" | "boolean";

/** Numbers that the caller sets. Its inputs lie one after another. */
export interface Vector {
  readonly name: string;
  readonly stage: "reference" | "parameter";
  readonly inputs: Node[];
  length: number;
}

export type NodeBody =
  | { readonly op: "constant"; readonly value: number }
  | { readonly op: "data"; readonly name: string; readonly values: Float64Array }
  | { readonly op: "input"; readonly name: string; readonly vector: Vector; readonly offset: number }
  /** A gather reads `from` a level's value; a scatter adds up the values of each level of `to`. */
  | { readonly op: "gather" | "scatter"; readonly index: Index }
  | { readonly op: "sum" }
  /** A linear predictor, a₀·b₀ + a₁·b₁ + …, kept whole so that a pass can choose how to evaluate it. */
  | { readonly op: "dot" }
  | { readonly op: Operation };

export type Node = NodeBody & {
  /** Larger than that of every argument. */
  readonly id: number;
  readonly args: readonly Node[];
  readonly axis: Axis;
  readonly type: ValueType;
  readonly stage: Stage;
};

/** A value that a program writes along an axis. The node may be a scalar. */
export interface Output {
  readonly axis: Axis;
  readonly node: Node;
}

/** Its outputs lie one after another in one result vector. */
export interface Program {
  readonly name: string;
  readonly outputs: readonly Output[];
}

/** Whether a value stays the same from one step of a sampler to the next. */
export const isFixed = (node: Node): boolean => node.stage !== "parameter";

export const isConstant = (node: Node, value: number): boolean => node.op === "constant" && node.value === value;

/** The roots and all that they depend on, arguments first. The search does not pass a node that `stopsAt` accepts. */
export function ancestry(roots: Iterable<Node>, stopsAt?: (node: Node) => boolean): Node[] {
  const found = new Set(roots);
  for (const node of found) if (!stopsAt?.(node)) for (const arg of node.args) found.add(arg);
  return [...found].sort((a, b) => a.id - b.id);
}

export const rootsOf = (programs: readonly Program[]): Node[] =>
  programs.flatMap((program) => program.outputs.map((output) => output.node));
