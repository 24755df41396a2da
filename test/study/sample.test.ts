// What the sampler promises around its draws: they repeat, and a poor run is lengthened, repaired or given up.
import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import type { BayesFit } from "../../analysis/fit.ts";
import { HARD } from "../../bench/simulated.ts";
import { USUAL_DRAWS } from "../../study/sample.ts";
import { Workers } from "../../study/workers.ts";
import { csvOf, modelOf } from "../models.ts";
import { exactOfDensity, expectExact, grid, sum } from "../monte-carlo.ts";
import { fitOn, fitter, simulatedModel } from "./fits.ts";

const fit = fitter();
const smallestEss = ({ summaries }: BayesFit): number =>
  Math.min(...[...summaries.values()].map(({ ess_bulk }) => ess_bulk));

/** The response is 1 exactly where x is positive. */
const separated = (priors: object) =>
  modelOf({ formula: "y ~ bernoulli(x)", priors }, csvOf(grid(-1, 1, 10).map((x) => ({ x, y: +(x > 0) }))));

/** Only the sum of the two variances is known, so the posterior is a thin arc. */
const arc = simulatedModel({
  model: { formula: "y ~ normal(1 + (1|id))" },
  rows: (draw) => draw.effects(12, 1).map((y, id) => ({ id, y })),
});

test("a seed gives the same results on any number of cores, and another seed does not", async () => {
  const resultsOn = async (cores: number, seed: number) => {
    const workers = new Workers(cores);
    const results = [];
    try {
      for (const model of [simulatedModel(HARD["three-levels"]), arc]) {
        const { draws, summaries, sampling, loo, replicates } = await fitOn(workers, model, { seed, forReport: true });
        const digest = (values: Float64Array): string => createHash("sha256").update(values.slice()).digest("hex");
        results.push({
          draws: digest(draws.values),
          summaries,
          sampling,
          loo: digest(loo.pointwise),
          replicate: digest(replicates.simulated[0]),
        });
      }
    } finally {
      await workers.close();
    }
    return results;
  };
  const alone = await resultsOn(1, 5);
  for (const cores of [2, 3, 8]) expect(await resultsOn(cores, 5)).toEqual(alone);
  expect((await resultsOn(2, 6))[0].draws).not.toBe(alone[0].draws);
});

test("a run short of effective draws goes on from where it was, unless `draws` is set", async () => {
  const model = separated({ b: "student_t(3, 0, 2.5)" });
  const fixed = await fit(model, { sampler: { chains: 1, draws: USUAL_DRAWS } });
  expect(smallestEss(fixed)).toBeLessThan(800);
  expect(fixed.draws.perChain).toBe(USUAL_DRAWS);

  const free = await fit(model, { sampler: { chains: 1 } });
  expect(smallestEss(free)).toBeGreaterThanOrEqual(800);
  expect(free.draws.values.slice(0, USUAL_DRAWS)).toEqual(fixed.draws.values.slice(0, USUAL_DRAWS));
  expect(free.sampling.repairs).toEqual([expect.stringMatching(/^The chains ran on to [\d,]+ draws each/)]);
});

test("a divergent run is repaired, and says so", async () => {
  // A vague prior on one side, and a cliff on the other.
  const zeros = csvOf(grid(0, 1, 20).map(() => ({ y: 0 })));
  const { sampling, draws } = await fit(
    modelOf({ formula: "y ~ poisson(1)", priors: { Intercept: "normal(0, 300)" } }, zeros),
  );
  expect(sampling.repairs[0]).toMatch(/draws diverged, so the sampler adapted again/);
  expect(sum(sampling.chains.map(({ divergences }) => divergences))).toBe(0);
  const exact = exactOfDensity(-2000, 10, (eta) => -0.5 * (eta / 300) ** 2 - 20 * Math.exp(eta));
  expectExact("the log rate", draws.values, exact);
});

test("an improper posterior fails, and is not run on", async () => {
  const { verdict, draws, sampling } = await fit(separated({ Intercept: "flat", b: "flat" }));
  expect(verdict.severity).toBe("failure");
  expect(draws.perChain).toBe(USUAL_DRAWS);
  // Three attempts whose every trajectory is as long as it can be.
  expect(sampling.gradients).toBeLessThan(3 * 4 * 1500 * 1024);
});
