// Differences from position 0: that they are right, and that single precision keeps their digits.
import fc from "fast-check";
import { expect, test } from "vitest";
import { differences } from "../../../compiler/graph/difference.ts";
import { createGraph } from "../../../compiler/graph/graph.ts";
import { interpret } from "../../../compiler/graph/interpret.ts";
import { expandToPrimitives } from "../../../compiler/graph/rewrite.ts";
import { fuse } from "../../../compiler/kernel/fuse.ts";
import { gpuForTests, hasGpu } from "../../gpu.ts";
import { expectWithin, mixed, runOnGpu } from "../back-ends.ts";
import { randomGraph, recipes, runs } from "./random-graphs.ts";

const gpu = gpuForTests();

test("in a random graph, each value's change is its value less that at position 0", () => {
  fc.assert(
    fc.property(recipes, fc.constantFrom(1, 0.03), (recipe, reach) => {
      const { g, program, vectors } = randomGraph({ ...recipe, rows: 1 + (recipe.rows % 40) });
      const here = { ...vectors, position: vectors.position.map((x) => reach * x) };
      const [values, origins] = [here.position, here.position.map(() => 0)].map((position) =>
        interpret(program, { ...vectors, position }),
      );
      const outputs = program.outputs.map(({ axis, node }) => ({ axis, node: differences(g, node).get(node).change }));
      const isTame = (_: number, at: number): boolean => Math.abs(origins[at]) + Math.abs(values[at]) < 1e4;
      const expected = values.map((value, at) => value - origins[at]);
      expectWithin(interpret({ name: "changes", outputs }, here).filter(isTame), expected.filter(isTame), mixed(1e-5));
    }),
    runs(150),
  );
});

const UNARY = ["exp", "expm1", "log", "log1p", "sqrt", "softplus", "logistic", "lgamma", "normalCdf", "logNormalCdf"];

test.runIf(hasGpu)("in single precision, a change of a millionth keeps four digits", async () => {
  const g = createGraph();
  const axis = { name: "start", size: 3 };
  const position = g.vector("position", "parameter");
  const x = g.add(g.data("start", axis, Float64Array.of(0.3, 2.2, 4.1)), g.input(position, "change", axis));
  const nodes = [...UNARY.map((op) => g[op](x)), g.div(g.mul(x, x), g.add(x, 3)), g.pow(x, x), g.logRising(x, 40)];
  const programOf = (name: string, roots) => ({ name, outputs: roots.map((node) => ({ axis, node })) });
  const changes = nodes.map((node) => differences(g, node).get(node).change);
  const kernels = fuse(expandToPrimitives(g, [programOf("changes", changes)]), [position]);

  const vectors = { position: Float64Array.of(1e-6, -1e-6, 1e-6) };
  const origins = interpret(programOf("values", nodes), { position: new Float64Array(3) });
  const expected = interpret(programOf("values", nodes), vectors).map((value, at) => value - origins[at]);
  expect(expected).not.toContain(0);
  expectWithin(await runOnGpu(gpu, kernels, "changes", vectors), expected, (value) => 1e-4 * Math.abs(value));
});
