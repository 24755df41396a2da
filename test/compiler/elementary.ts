// Kernels that apply one of the back ends' own elementary functions to a list of numbers.
import { createGraph } from "../../compiler/graph/graph.ts";
import { fuse } from "../../compiler/kernel/fuse.ts";
import type { Kernels } from "../../compiler/kernel/kernel.ts";

export const ELEMENTARY = ["exp", "expm1", "log", "log1p"] as const;
export type Elementary = (typeof ELEMENTARY)[number];

/** The program has the function's name, and reads `position`. */
export function kernelsFor(name: Elementary, size: number): Kernels {
  const g = createGraph();
  const axis = { name: "argument", size };
  const position = g.vector("position", "parameter");
  return fuse([{ name, outputs: [{ axis, node: g[name](g.input(position, "x", axis)) }] }], [position]);
}

export const evenly = (from: number, to: number, count = 4001): number[] =>
  Array.from({ length: count }, (_, at) => from + ((to - from) * at) / (count - 1));

/** Numbers of both signs with every binary exponent in a range, and the same distances from 1 and from −1. */
export const magnitudes = (lowest: number, highest: number): number[] =>
  evenly(lowest, highest).flatMap((power) => [
    2 ** power,
    -(2 ** power),
    1 + 2 ** power,
    1 - 2 ** power,
    2 ** power - 1,
  ]);
