// Reverse-mode gradients against finite differences.
import fc from "fast-check";
import { expect, test } from "vitest";
import { gradient } from "../../../compiler/graph/gradient.ts";
import { createGraph } from "../../../compiler/graph/graph.ts";
import { interpret } from "../../../compiler/graph/interpret.ts";
import { SCALAR } from "../../../compiler/graph/node.ts";
import { Random } from "../../../core/random.ts";
import { derivative, expectWithin } from "../back-ends.ts";
import { randomGraph, recipes, runs } from "./random-graphs.ts";

test("the gradient of a random graph gives its slope in a random direction", () => {
  fc.assert(
    fc.property(recipes, (recipe) => {
      const { g, program, inputs, vectors, expected } = randomGraph(recipe);
      const total = g.total(program.outputs.map(({ axis, node }) => (axis === SCALAR ? node : g.sum(node, axis))));
      const [{ inputs: coordinates }] = inputs;
      const outputs = gradient(g, total, coordinates).map((node, at) => ({ axis: coordinates[at].axis, node }));
      const random = new Random(recipe.seed, 1);
      const direction = vectors.position.map(() => random.normal());
      const terms = interpret({ name: "gradient", outputs }, vectors).map((slope, at) => slope * direction[at]);

      const totalAt = (shift: number): number => {
        const position = vectors.position.map((value, at) => value + shift * direction[at]);
        return interpret({ name: "total", outputs: [{ axis: SCALAR, node: total }] }, { ...vectors, position })[0];
      };
      // The step is too short to cross a kink. Dividing by it takes a double's rounding to about a single's.
      const slack = expected.reduce((sum, number) => sum + number.slack + 1e-6 * Math.abs(number.value), 0);
      const size = terms.reduce((sum, term) => sum + Math.abs(term), 0);
      expectWithin([terms.reduce((a, b) => a + b)], [derivative(totalAt, 1e-8)], () => slack + 1e-6 * size);
    }),
    runs(100),
  );
});

test.each([
  ["a scalar", 0],
  ["a column", 1],
])("a scalar's NaN stays out of the gradient when %s keeps every row from its branch", (_, which) => {
  const g = createGraph();
  const rows = { name: "row", size: 3 };
  const x = g.input(g.vector("position", "parameter"), "x");
  const y = g.data("y", rows, Float64Array.of(1, 2, 3));
  const isTaken = [g.less(0, x), g.less(y, 0)][which];
  const total = g.sum(g.select(isTaken, g.mul(g.sqrt(x), y), g.mul(x, y)), rows);
  const outputs = [{ axis: SCALAR, node: gradient(g, total, [x])[0] }];
  expect([...interpret({ name: "slope", outputs }, { position: Float64Array.of(-4) })]).toEqual([6]);
});
