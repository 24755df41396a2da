// A long table's loops are cut into parts, which idle cores share.
import { expect, test } from "vitest";
import { compile } from "../../compiler/compile.ts";
import { interpret } from "../../compiler/graph/interpret.ts";
import { mostParts } from "../../compiler/wasm/parts.ts";
import { compileForCpu } from "../../runtime/backends/cpu.ts";
import { CpuTarget } from "../../runtime/backends/cpu-target.ts";
import { Workers } from "../../study/workers.ts";
import { fitOn, simulatedModel } from "./fits.ts";

// Unbalanced, so that runs of odd length meet the edges of the parts.
const model = simulatedModel({
  model: { formula: "y ~ poisson(x|a + (1|b))" },
  rows: (draw) =>
    Array.from({ length: 17_001 }, () => {
      const [x, a, b] = [draw.normal(), draw.level(31), draw.level(17)];
      return { x, a, b, y: draw.poisson(0.3 * x + Math.sin(a) + 0.3 * Math.cos(b)) };
    }),
});

test("a gradient summed from parts matches the interpreter", () => {
  const { posterior, gradient, kernels } = compile(model);
  expect(mostParts(kernels)).toBe(4);
  const target = new CpuTarget(compileForCpu(kernels, 1), 0);
  const position = target.position.map((_, at) => 0.1 * Math.sin(at));
  target.moveTo(posterior.shape.startingReference);
  const reference = target.referenceAt(position, 1);
  target.moveTo(reference);

  const logDensity = target.evaluate();
  const expected = interpret(gradient, { position, reference });
  for (const [at, value] of [...target.gradient, logDensity].entries()) {
    expect(Math.abs(value - expected[at])).toBeLessThan(1e-9 * (1 + Math.abs(expected[at])));
  }
});

test("a seed gives the same draws with no helpers, one for each chain, and three", async () => {
  const drawsOn = async (cores: number) => {
    const workers = new Workers(cores);
    const sampler = { chains: 2, warmup: 40, draws: 40 };
    return [...(await fitOn(workers, model, { sampler }).finally(() => workers.close())).draws.values];
  };
  const alone = await drawsOn(1);
  expect(new Set(alone).size).toBeGreaterThan(alone.length / 2);
  expect(await drawsOn(4)).toEqual(alone);
  expect(await drawsOn(8)).toEqual(alone);
});
