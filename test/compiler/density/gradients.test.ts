// Every link, on every kind of model: both back ends against the interpreter, and it against finite differences.
import { beforeAll, describe, expect, test } from "vitest";
import { BUILT_IN_FAMILIES } from "../../../compiler/families/catalogue.ts";
import { LINKS } from "../../../compiler/families/links.ts";
import { interpret } from "../../../compiler/graph/interpret.ts";
import { gpuForTests, hasGpu } from "../../gpu.ts";
import { modelOf } from "../../models.ts";
import { derivative, expectSameOnGpu, expectWithin, mixed, runOnCpu } from "../back-ends.ts";
import { compiledAndRefreshed, panel } from "./panel.ts";

const TERMS = [
  "x|district + (1|year)",
  "kind + offset(log(w)) + (1|region/district)",
  "altitude + (1 + x || district)",
  "x * kind",
  // These rows repeat, so they are merged.
  "(1|region)",
  "0 + kind + (0 + x|year) + (1|village)",
  "w + (1 + x + w|region)",
];
const RESPONSES = { normal: "real", poisson: "count", nb: "count", bernoulli: "event", binomial: "successes" };

const everyLink = Object.keys(RESPONSES).flatMap((family) => {
  const { parameters } = BUILT_IN_FAMILIES.get(family);
  const { lower, upper } = LINKS[parameters.mu.link];
  const links = Object.entries(LINKS).filter(([, link]) => link.lower >= lower && link.upper <= upper);
  return links.map(([link]) => ({ family, link }));
});

// Its branch that is not taken holds a NaN on about half of the rows.
const families = {
  kinked: {
    support: "real",
    parameters: { mu: { link: "identity" }, scale: { link: "log" }, tilt: { link: "logit" } },
    let: { z: "(y - mu) / scale" },
    log_density: "if(z > 0, -tilt * sqrt(z)^5, -(1 - tilt) * z^2) - log(scale) + lgamma(1 + tilt)",
  },
};

const FORMULAS = [
  ...everyLink.map(({ family, link }, at) => {
    const trials = family === "binomial" ? ", trials = size" : "";
    return `${RESPONSES[family]} ~ ${family}(${TERMS[at % TERMS.length]}${trials}, link = ${link})`;
  }),
  "real ~ normal(x|district)",
  "real ~ normal(x + (1|region), sigma = w + (1|year))",
  "count ~ nb(x + (1|region/district/village) + (1|year), shape = kind, link_shape = softplus)",
  "real ~ kinked(x + (1|district), scale = w)",
];

const table = panel(91);
const gpu = gpuForTests();

describe.each(FORMULAS)("%s", (formula) => {
  let compiled: ReturnType<typeof compiledAndRefreshed>;
  let expected: Float64Array;
  beforeAll(() => {
    compiled = compiledAndRefreshed(modelOf(formula, table, { families }));
    expected = interpret(compiled.gradient, compiled.vectors);
  });

  test("the gradient is that of the density as first built", () => {
    const { posterior, vectors } = compiled;
    const densityAt = (moved: number, shift: number): number =>
      interpret(posterior.density, {
        ...vectors,
        position: vectors.position.with(moved, vectors.position[moved] + shift),
      })[0];
    const slopes = vectors.position.map((_, moved) => derivative((shift) => densityAt(moved, shift), 1e-4));
    expectWithin(expected.subarray(0, -1), slopes, mixed(1e-7));
    expectWithin(expected.subarray(-1), [densityAt(0, 0)], mixed(1e-12));
  });

  test("WebAssembly gives the same gradient, report and reference point", () => {
    const { kernels, posterior, vectors, refreshedFrom } = compiled;
    expect(expected.every(Number.isFinite)).toBe(true);
    expectWithin(runOnCpu(kernels, "gradient", vectors), expected, mixed(1e-10));
    expectWithin(runOnCpu(kernels, "report", vectors), interpret(posterior.report, vectors), mixed(1e-10));
    expectWithin(runOnCpu(kernels, "refresh", refreshedFrom), vectors.reference, mixed(1e-10));
  });

  test("the GPU's kernels give the same gradient and change", async () => {
    const isOnDevice = hasGpu && (FORMULAS.length - 1 - FORMULAS.indexOf(formula)) % 4 === 0;
    await expectSameOnGpu(isOnDevice ? gpu : undefined, compiled, compiled.vectors);
  });
});
