// Every family's gradient on the CPU, and some on the GPU. `npm run test:slow` has them all there.
import { expect, test } from "vitest";
import { BUILT_IN_FAMILIES } from "../../../compiler/families/catalogue.ts";
import { gpuForTests, hasGpu } from "../../gpu.ts";
import { FAMILY_EXAMPLES } from "./examples.ts";
import { expectGradients } from "./gradients.ts";

const gpu = gpuForTests();
const ON_GPU = ["gev", "zinb"];
/** Their tails are quadratures, which take seconds to compile. */
const LEFT_TO_SLOW_SUITE = ["truncated_nb", "censored_student", "censored_gumbel"];

test("every built-in family has an example", () => {
  expect(FAMILY_EXAMPLES.map(({ family }) => family)).toEqual(expect.arrayContaining([...BUILT_IN_FAMILIES.keys()]));
});

test.each(FAMILY_EXAMPLES.filter(({ family }) => !LEFT_TO_SLOW_SUITE.includes(family)))("$formula", (example) =>
  expectGradients(example, hasGpu && ON_GPU.includes(example.family) ? gpu : undefined),
);
