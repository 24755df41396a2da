// Shaders on an adapter: their values, their independence of workgroups and other chains, and invalid numbers.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createGraph, type Graph } from "../../../compiler/graph/graph.ts";
import type { Node } from "../../../compiler/graph/node.ts";
import { fuse } from "../../../compiler/kernel/fuse.ts";
import { dispatchesOf, planOf } from "../../../compiler/wgsl/emit.ts";
import { own } from "../../../compiler/wgsl/step.ts";
import { GpuMachine } from "../../../runtime/backends/gpu-machine.ts";
import { gpuForTests, hasGpu, ownGpu } from "../../gpu.ts";
import { expectWithin, runManyOnGpu, runOnGpu } from "../back-ends.ts";
import { ELEMENTARY, evenly, kernelsFor, magnitudes } from "../elementary.ts";
import { expectValues, kernelsOf, randomGraph, recipes, runs } from "../graph/random-graphs.ts";

const gpu = gpuForTests();

/** Every step across axes, on each grouping. */
const acrossAxes = (rows: number) =>
  randomGraph({
    rows,
    seed: 1,
    steps: [0, 1, 2, 3].flatMap((index) =>
      ["predictor", "softplus", "scatter", "gather", "sum"].map((kind) => ({ kind, picks: [1, 0, 0, index] })),
    ),
  });

test("short loops share one dispatch, and a long one is spread over workgroups", () => {
  const limits = { tableWords: 2 ** 25, stagedWords: 2 ** 20, work: 1e9 };
  function workgroupsOf(rows: number): number[] {
    const kernels = kernelsOf(acrossAxes(rows));
    const steps = planOf(kernels, new Float64Array(kernels.sizes.shared), limits).routines.get("values");
    return dispatchesOf(steps, { stride: 64, isSoftware: false }, limits).map(({ workgroups }) => workgroups[1]);
  }
  expect(workgroupsOf(50)).toEqual([1]);
  expect(Math.max(...workgroupsOf(10_000))).toBeGreaterThan(10);
});

describe.runIf(hasGpu)("on an adapter", () => {
  test("shaders keep every value of a random graph", async () => {
    await fc.assert(
      fc.asyncProperty(recipes, async (recipe) => {
        const graph = randomGraph(recipe);
        expectValues(await runOnGpu(gpu, kernelsOf(graph), "values", graph.vectors), graph, "single");
      }),
      runs(10),
    );
  });

  test.each([513, 20_001])("on %i rows, no bit depends on the workgroup's size or on other chains", async (rows) => {
    const graph = acrossAxes(rows);
    const { vectors } = graph;
    const kernels = kernelsOf(graph);
    const alone = await runOnGpu(gpu, kernels, "values", vectors);
    expectValues(alone, graph, "single");

    // These workgroups are as wide as on hardware, so barriers matter.
    const wide = await ownGpu({ isSoftware: false });
    const [other, broken] = [vectors.position.map((x) => x / 2), vectors.position.map(() => Number.NaN)];
    const first = await runManyOnGpu(wide, kernels, "values", vectors, [broken, other, vectors.position]);
    const second = await runManyOnGpu(wide, kernels, "values", vectors, [vectors.position, other]);
    for (const result of [first[2], second[0]]) expectWithin(result, alone, () => 0);
    expectWithin(first[1], second[1], () => 0);
  });

  // The vectors are Random123's, and JAX's threefry_2x32 gives them too.
  test("the random bits are Threefry's", async () => {
    const [keys, counters] = [0, 2].map((at) => `vec2u(${own(at)}, ${own(at + 1)})`);
    const body = [`let bits = random_bits(${keys}, ${counters});`, `${own(0)} = bits.x;`, `${own(1)} = bits.y;`];
    const routines = new Map([["draw", [{ label: "draw", tasks: 1, work: 1, body }]]]);
    const machine = await GpuMachine.load(gpu(), { routines, ownSize: 4 }, 3);
    const values = Uint32Array.from([0x13198a2e, 0x03707344, 0x243f6a88, 0x85a308d3].flatMap((word) => [0, -1, word]));
    const [bits] = await machine.perform([{ write: 0, values }, { run: "draw" }, { read: 0, length: 2 }]);
    expect([...new Uint32Array(bits.buffer)]).toEqual([
      0x6b200159, 0x1cb996fc, 0xc4923a9c, 0x99ba4efe, 0xbb002be7, 0x483df7a0,
    ]);
  });

  test.each(ELEMENTARY)("%s is good to four units in the last place", async (name) => {
    const args = [...magnitudes(-125, 127), ...evenly(-100, 88), ...evenly(-2, 2)]
      .map(Math.fround)
      .filter((x) => Number.isFinite(Math[name](x)) && (name.startsWith("log") || x <= 88));
    const results = await runOnGpu(gpu, kernelsFor(name, args.length), name, { position: Float64Array.from(args) });
    expectWithin(results, args.map(Math[name]), (value) => 2 ** -21 * Math.abs(value) + 2 ** -126);
  });

  test("one valid operand settles an `and` or an `or`, as in the gradient of nested branches", async () => {
    const g = createGraph();
    const position = g.vector("position", "parameter");
    const x = g.input(position, "x");
    const [holds, fails, invalid] = [g.less(x, 0), g.less(0, x), g.less(g.log(x), 0)];
    const tests = [g.and(fails, invalid), g.or(holds, invalid), g.and(holds, invalid), g.or(fails, invalid)];
    const outputs = tests.map((truth) => ({ axis: x.axis, node: g.real(truth) }));
    const kernels = fuse([{ name: "tests", outputs }], [position]);
    const result = await runOnGpu(gpu, kernels, "tests", { position: Float64Array.of(-1) });
    expect([...result]).toEqual([0, 1, Number.NaN, Number.NaN]);
  });

  const HUGE = 1e30;
  test.each<[string, number, (g: Graph, x: Node) => Node]>([
    ["the log of zero", 0, (g, x) => g.log(x)],
    ["log1p below -1", -2, (g, x) => g.log1p(x)],
    ["a negative root", -1, (g, x) => g.sqrt(x)],
    ["a division by zero", 0, (g, x) => g.div(1, x)],
    ["exp beyond the singles", 89, (g, x) => g.exp(x)],
    ["an overflow that a division would hide", HUGE, (g, x) => g.div(1, g.mul(x, x))],
    ["an overflow that a minimum would hide", HUGE, (g, x) => g.min(g.mul(x, x), 1)],
    ["a test of an invalid number", -1, (g, x) => g.select(g.less(g.log(x), 0), 1, 2)],
    ["a constant beyond the singles", 0, (g, x) => g.select(g.equal(x, 0), 1e300, x)],
    ["a position that is NaN", Number.NaN, (g, x) => g.max(x, 0)],
  ])("%s spoils its sums, unless its branch is not taken", async (_, bad, build) => {
    const g = createGraph();
    const rows = { name: "row", size: 3 };
    const index = { from: rows, to: { name: "level", size: 3 }, values: Int32Array.of(1, 0, 1) };
    const position = g.vector("position", "parameter");
    const value = build(g, g.input(position, "x", rows));
    const guarded = g.select(g.data("is used", rows, Float64Array.of(0, 1, 1)), value, 0);
    const nodes = [value, guarded].flatMap((terms) => [g.sum(terms, rows), g.scatter(terms, index)]);
    const kernels = fuse([{ name: "sums", outputs: nodes.map((node) => ({ axis: node.axis, node })) }], [position]);
    const result = await runOnGpu(gpu, kernels, "sums", { position: Float64Array.of(bad, 2, 3) });
    expect([...result].map(Number.isNaN)).toEqual([true, false, true, false, false, false, false, false]);
    // The last level has no rows.
    expect(result[3]).toBe(0);
  });
});
