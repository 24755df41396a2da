// The level map is a change of variables: whatever curvature it is built from, the posterior is that of the plain form.
import { describe, expect, test } from "vitest";
import { filesOf, type Simulated } from "../../../bench/simulated.ts";
import { compile } from "../../../compiler/compile.ts";
import { Random } from "../../../core/random.ts";
import { compileForCpu } from "../../../runtime/backends/cpu.ts";
import { CpuTarget } from "../../../runtime/backends/cpu-target.ts";
import { findReference, moveToAverage } from "../../../runtime/sampler/reference.ts";
import { ATTEMPTS } from "../../../runtime/sampler/repair.ts";
import { modelOf } from "../../models.ts";
import { averageOf, MOST_ERRORS } from "../../monte-carlo.ts";
import { drawsFrom } from "./draws.ts";

/** Few rows for each level, which suits the plain form. */
const rows: Simulated["rows"] = (draw) => {
  const [u, v, w] = [draw.effects(4, 0.5), draw.effects(8, 0.5), draw.effects(5, 0.5)];
  return Array.from({ length: 40 }, (_, row) => {
    const [a, b, c, x] = [row % 4, row % 8, row % 5, draw.normal()];
    return { a, b, c, k: row % 21, x, y: draw.poisson(0.3 + 0.3 * x + u[a] + v[b] + w[c]) };
  });
};
const priors = { Intercept: "normal(0, 1)", b: "normal(0, 1)", sd: "normal(0, 0.7)" };

describe.each([
  ["crossed", "y ~ poisson(x + (1|b) + (1|c))", 3000],
  ["nested", "y ~ poisson(x + (1|a/b))", 3000],
  ["correlated", "y ~ normal(x|b)", 3000],
  ["wide", "y ~ poisson(x + (factor(k)||a))", 600],
])("%s blocks", (_, formula, perChain) => {
  const model = { formula, priors };
  const { posterior, kernels } = compile(modelOf(model, filesOf({ model, rows }, 1).csv));
  const { names, scalars, startingReference, dimension, approximation } = posterior.shape;
  const target = new CpuTarget(compileForCpu(kernels, 1), 0);
  findReference(target, startingReference, scalars);
  const found = target.referenceAt(new Float64Array(dimension), 1);

  /** The reference found, with each number of the frozen approximation changed. */
  function altered(change: (value: number) => number): Float64Array {
    const reference = found.slice();
    for (const [from, to] of approximation) reference.set(found.subarray(from, to).map(change), from);
    expect(reference).not.toEqual(found);
    return reference;
  }

  function sampleAt(reference: Float64Array, seed: number): Float64Array[] {
    target.moveTo(reference);
    const report = (position: Float64Array): Float64Array => target.reportAt(position);
    return drawsFrom(target, { perChain, scalars, tuning: ATTEMPTS[1], seed, report }).series;
  }

  test("without its approximation, the map is non-centred", () => {
    target.moveTo(found);
    moveToAverage(target, [new Float64Array(dimension)], approximation);
    const values = target.reportAt(new Float64Array(dimension).fill(1.5, scalars));
    const sds = values.filter((_, at) => /^sd_.*Intercept$/.test(names[at]));
    const effects = values.filter((_, at) => /^r_.*Intercept]$/.test(names[at]));
    expect(effects.length).toBeGreaterThan(3);
    for (const effect of effects) expect(Math.min(...sds.map((sd) => Math.abs(effect - 1.5 * sd)))).toBeLessThan(1e-12);
  });

  const random = new Random(1);
  let plain: Float64Array[];

  test.each([
    ["the right", () => found],
    ["deliberately wrong", () => altered((value) => value * 0.6 * Math.exp(0.5 * random.normal()))],
  ])("a map from %s curvature agrees with the non-centred form", (_, reference) => {
    plain ??= sampleAt(
      altered(() => 0),
      1,
    );
    const mapped = sampleAt(reference(), 2);
    for (const [at, name] of names.entries()) {
      const centre = averageOf(plain[at]).mean;
      for (const f of [(x: number) => x, (x: number) => (x - centre) ** 2]) {
        const [a, b] = [averageOf(plain[at], f), averageOf(mapped[at], f)];
        expect(Math.abs(a.mean - b.mean) / Math.hypot(a.error, b.error), name).toBeLessThan(MOST_ERRORS);
      }
    }
  });
});
