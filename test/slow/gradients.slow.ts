// Every family's and combinator's gradient on both back ends.
import { test } from "vitest";
import { FAMILY_EXAMPLES } from "../compiler/families/examples.ts";
import { expectGradients } from "../compiler/families/gradients.ts";
import { gpuForTests, hasGpu } from "../gpu.ts";

const gpu = gpuForTests();

test.each(FAMILY_EXAMPLES)("$formula", (example) => expectGradients(example, hasGpu ? gpu : undefined));
