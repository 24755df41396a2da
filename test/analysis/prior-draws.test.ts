// Draws from priors against their closed forms.
import { expect, test } from "vitest";
import { drawsByName } from "../../analysis/named-draws.ts";
import { priorDraws, priorObstacle } from "../../analysis/prior-draws.ts";
import { buildPosterior } from "../../compiler/density/posterior.ts";
import { numbers } from "../../core/numbers.ts";
import { exampleRows } from "../compiler/families/examples.ts";
import { expectDistribution } from "../core/goodness-of-fit.ts";
import { modelOf } from "../models.ts";

const table = exampleRows(36);
const expectCdf = (draws: Float64Array, points: number[], cdf: (x: number) => number): void =>
  expectDistribution(draws, points, points.map(cdf));

test("scalars, correlations and levels have their distributions", () => {
  const priors = {
    Intercept: "normal(3, 2)",
    b: "cauchy(0, 5)",
    sd: "exponential(0.5)",
    cor: "lkj(1.5)",
    sigma: "normal(0, 3)",
  };
  const model = modelOf({ formula: "real ~ normal(x + (1 + x + size | g))", priors }, table);
  const of = drawsByName(priorDraws(model, 4000, 1));
  const { centre } = model.predictors[0].slopes[0];
  expectCdf(of("b_x"), [-100, -5, 0, 2, 60], (x) => 0.5 + Math.atan(x / 5) / Math.PI);
  expectCdf(
    of("b_Intercept").map((value, at) => value + centre * of("b_x")[at]),
    [0, 2, 3, 6],
    (x) => numbers.normalCdf((x - 3) / 2),
  );
  expectCdf(of("sigma"), [0.1, 2, 6], (x) => 2 * numbers.normalCdf(x / 3) - 1);
  expectCdf(of("sd_g__x"), [0.1, 2, 6], (x) => -Math.expm1(-x / 2));
  // Of three effects under lkj(1.5), each correlation is beta(2, 2) on (−1, 1).
  for (const name of ["cor_g__Intercept__x", "cor_g__x__size"])
    expectCdf(of(name), [-0.8, -0.3, 0.2, 0.7], (r) => ((r + 1) ** 2 * (2 - r)) / 4);
  expectCdf(
    of("r_g[g2,size]").map((value, at) => value / of("sd_g__size")[at]),
    [-2, -0.5, 1],
    numbers.normalCdf,
  );
});

test("thresholds are order statistics", () => {
  const of = drawsByName(
    priorDraws(modelOf({ formula: "grade ~ cumulative(1)", priors: { Intercept: "normal(0, 1)" } }, table), 2000, 1),
  );
  expectCdf(of("b_Intercept[3]"), [-0.5, 0.5, 1.5], (x) => numbers.normalCdf(x) ** 3);
});

test.each([
  "grade ~ cumulative(x|g)",
  "count ~ zinb(s(x, k = 5) + fe(f) + ar1(t), zi = (1|g))",
  "event ~ bernoulli(gp(x, k = 6))",
])("%s has the parameters of its fit", (formula) => {
  const model = modelOf(formula, table);
  const { names, values } = priorDraws(model, 3, 1);
  expect(names.toSorted()).toEqual(buildPosterior(model).shape.names.toSorted());
  expect(values.every(Number.isFinite)).toBe(true);
});

test("a flat prior is named", () => {
  expect(priorObstacle(modelOf({ formula: "real ~ normal(x)", priors: { b: "flat" } }, table))?.message).toContain(
    "b_x",
  );
});
