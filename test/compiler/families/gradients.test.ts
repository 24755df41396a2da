// Every family and combinator in a model: the gradient against finite differences, and both back ends against it.
import { expect, test } from "vitest";
import { BUILT_IN_FAMILIES } from "../../../compiler/families/catalogue.ts";
import { interpret } from "../../../compiler/graph/interpret.ts";
import { gpuForTests, hasGpu } from "../../gpu.ts";
import { modelOf } from "../../models.ts";
import { derivative, expectWithin, mixed, runOnCpu, runOnGpu } from "../back-ends.ts";
import { compiledAndRefreshed } from "../density/panel.ts";
import { exampleRows, FAMILY_EXAMPLES, OWN_FAMILIES } from "./examples.ts";

const table = exampleRows(36);
const gpu = gpuForTests();

test("every built-in family has an example", () => {
  expect(FAMILY_EXAMPLES.map(({ family }) => family)).toEqual(expect.arrayContaining([...BUILT_IN_FAMILIES.keys()]));
});

test.each(FAMILY_EXAMPLES)("$formula", async ({ formula, priors }) => {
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
  if (hasGpu) expectWithin(await runOnGpu(gpu, kernels, "gradient", vectors), expected, mixed(1e-4));
});
