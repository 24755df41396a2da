// What the back ends rely on in fused kernels. Their own tests check the values.
import fc from "fast-check";
import { expect, test } from "vitest";
import { createGraph } from "../../../compiler/graph/graph.ts";
import { SCALAR } from "../../../compiler/graph/node.ts";
import { fuse } from "../../../compiler/kernel/fuse.ts";
import type { Buffer, Loop } from "../../../compiler/kernel/kernel.ts";
import { kernelsOf, randomGraph, recipes, runs } from "../graph/random-graphs.ts";

test("every number is written once, by an earlier loop than any that reads it, and programs leave the shared space alone", () => {
  fc.assert(
    fc.property(recipes, (recipe) => {
      const { sizes, data, vectors, prepare, programs } = kernelsOf(randomGraph(recipe));
      const written = { shared: new Uint8Array(sizes.shared), private: new Uint8Array(sizes.private) };
      const marksOf = ({ space, offset, length }: Buffer) => written[space].subarray(offset, offset + length);
      const isWritten = (buffer: Buffer) => marksOf(buffer).length === buffer.length && !marksOf(buffer).includes(0);
      function write(buffer: Buffer): void {
        expect(marksOf(buffer).includes(1)).toBe(false);
        marksOf(buffer).fill(1);
      }
      function run({ instructions, effects }: Loop, space: string): void {
        expect(instructions.filter((step) => "buffer" in step && !isWritten(step.buffer))).toEqual([]);
        expect(effects.filter(({ buffer }) => buffer.space !== space)).toEqual([]);
        for (const { buffer } of effects) write(buffer);
      }
      for (const buffer of [...data.map((column) => column.buffer), ...vectors.values()]) write(buffer);
      for (const loop of prepare) run(loop, "shared");
      for (const loop of programs[0].loops) run(loop, "private");
      expect(isWritten(programs[0].result)).toBe(true);
    }),
    runs(60),
  );
});

test("sums over one axis share a loop, and work on data alone is hoisted", () => {
  const g = createGraph();
  const rows = { name: "row", size: 4 };
  const position = g.vector("position", "parameter");
  const term = g.exp(g.mul(g.input(position, "b"), g.log(g.data("x", rows, Float64Array.of(1, 2, 3, 4)))));
  const outputs = [term, g.mul(term, term)].map((node) => ({ axis: SCALAR, node: g.sum(node, rows) }));
  const { prepare, programs } = fuse([{ name: "sums", outputs }], [position]);
  const opsOnRows = (loops: readonly Loop[]) =>
    loops
      .filter(({ axis }) => axis === rows)
      .map((loop) => [...loop.instructions, ...loop.effects].map(({ op }) => op));
  expect(opsOnRows(prepare)).toEqual([["load", "log", "store"]]);
  expect(opsOnRows(programs[0].loops)).toEqual([["broadcast", "load", "mul", "exp", "mul", "sum", "sum"]]);
});
