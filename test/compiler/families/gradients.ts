// A family in a model: its gradient against finite differences, and the back ends against it.
import { expect } from "vitest";
import { interpret } from "../../../compiler/graph/interpret.ts";
import type { Gpu } from "../../../runtime/backends/gpu-device.ts";
import { modelOf } from "../../models.ts";
import { derivative, expectWithin, mixed, runOnCpu, runOnGpu } from "../back-ends.ts";
import { compiledAndRefreshed } from "../density/panel.ts";
import { exampleRows, OWN_FAMILIES } from "./examples.ts";

const table = exampleRows(36);

export async function expectGradients({ formula, priors }, gpu?: () => Gpu): Promise<void> {
  const { posterior, gradient, kernels, vectors } = compiledAndRefreshed(
    modelOf({ formula, priors }, table, { families: OWN_FAMILIES }),
  );
  const expected = interpret(gradient, vectors);
  expect(expected.every(Number.isFinite)).toBe(true);
  const direction = vectors.position.map((_, at) => Math.cos(at));
  const densityAt = (shift: number): number =>
    interpret(posterior.density, {
      ...vectors,
      position: vectors.position.map((value, at) => value + shift * direction[at]),
    })[0];
  const slope = direction.reduce((sum, step, at) => sum + step * expected[at], 0);
  expectWithin([slope], [derivative(densityAt, 1e-4)], mixed(1e-6));
  expectWithin(runOnCpu(kernels, "gradient", vectors), expected, mixed(1e-10));
  if (gpu) expectWithin(await runOnGpu(gpu, kernels, "gradient", vectors), expected, mixed(1e-4));
}
