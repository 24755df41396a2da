import { afterAll, expect, test } from "vitest";
import { drawsByName } from "../../analysis/named-draws.ts";
import { fitGp } from "../../study/fit-gp.ts";
import { Workers } from "../../study/workers.ts";
import { FITTED, RESPONSE, reference, simulate } from "../analysis/gp/fits.ts";
import { modelOf } from "../models.ts";
import { errorsFrom, MOST_ERRORS } from "../monte-carlo.ts";
import { fitOn } from "./fits.ts";

const workers = new Workers(2);
afterAll(() => workers.close());

test("sampled hyperparameters have the posterior means that quadrature gives", async () => {
  const priors = {
    gp_nu: "constant(0.7)",
    gp_gamma: "lognormal(0, 1)",
    sigma: "exponential(1)",
    Intercept: "normal(0, 1)",
  };
  const model = modelOf({ formula: "y ~ normal(gp(e2, kernel = ard))", priors }, FITTED, RESPONSE);
  const fit = await fitGp({ sampler: {}, formula: {} }, model, { seed: 1, backend: "cpu" }, workers);
  expect(fit.verdict.severity).toBe("pass");
  for (const [name, mean] of Object.entries(reference.posterior)) {
    expect(errorsFrom(mean, drawsByName(fit.draws)(name)), name).toBeLessThan(MOST_ERRORS);
  }
});

test("a basis recovers a surface under counts, beside varying slopes", async () => {
  const surface = (lat: number, lon: number): number => Math.sin(lat) * Math.cos(lon);
  const csv = simulate(300, (normal, at) => {
    const [lat, lon, TA] = [(at % 20) / 4, Math.floor(at / 20) / 3, normal()];
    return { lat, lon, TA, region: at % 7, n: Math.round(Math.exp(3 + 0.3 * TA + surface(lat, lon) + 0.3 * normal())) };
  });
  const model = modelOf("n ~ nb(TA|region + gp(lat, lon, k = 8))", csv);
  const { summaries, verdict } = await fitOn(workers, model);
  expect(verdict.severity).not.toBe("failure");
  const { columns } = model.predictors[0].bases[0];
  const errors = Array.from({ length: 300 }, (_, row) => {
    const fitted = columns.reduce((sum, { name, values }) => sum + values[row] * summaries.get(name).estimate, 0);
    return summaries.get("b_Intercept").estimate + fitted - 3.045 - surface((row % 20) / 4, Math.floor(row / 20) / 3);
  });
  // The surface's own SD is about 0.5.
  expect(Math.hypot(...errors) / Math.sqrt(300)).toBeLessThan(0.15);
});
