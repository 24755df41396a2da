// The statistics behind the checks, against R, closed forms and brute force.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkMlFit, rowsToCheck } from "../../../analysis/checks/check-fit.ts";
import { kolmogorovDistance, kolmogorovP } from "../../../analysis/checks/kolmogorov.ts";
import { logPriorOf } from "../../../analysis/checks/log-prior.ts";
import { nearestPairs } from "../../../analysis/checks/neighbours.ts";
import { sensitivityOf } from "../../../analysis/checks/sensitivity.ts";
import { shapiroP, shapiroW } from "../../../analysis/checks/shapiro-wilk.ts";
import { logBinMass } from "../../../analysis/comparison/bin-mass.ts";
import { estimate } from "../../../analysis/ml/estimate.ts";
import { normalQuantile } from "../../../analysis/normal-scores.ts";
import { distributionOf } from "../../../compiler/families/distribution.ts";
import { exampleTable, modelOf } from "../../models.ts";

const expected = JSON.parse(readFileSync(new URL("expected.json", import.meta.url), "utf8"));
const PANEL = { panel: { unit: "region", time: "month_year" } };
const drawsOf = (columns) => ({
  names: Object.keys(columns),
  chains: 1,
  perChain: Object.values(columns)[0].length,
  values: Float64Array.from(Object.values(columns).flatMap((column) => [...column])),
});

test.each(expected.tests)("Kolmogorov–Smirnov and Shapiro–Wilk match R on $size values to the power $power", (r) => {
  const sorted = new Float64Array(r.size).map((_, at) => (((at + 1) ** 2 * 0.6180339887) % 1) ** r.power).sort();
  const distance = kolmogorovDistance(sorted);
  expect(distance).toBeCloseTo(r.d, 10);
  // R stops its series at 10⁻⁶, and below 1 it takes one term only.
  expect(kolmogorovP(distance, r.size)).toBeCloseTo(r.ks_p, 4);
  const w = shapiroW(sorted.map(normalQuantile));
  expect(w).toBeCloseTo(r.w, 8);
  expect(shapiroP(w, r.size)).toBeCloseTo(r.sw_p, 6);
});

test("regressor correlations and least-squares residuals match R's on the simulated panel", () => {
  const formula = "conflict ~ normal(TA + DL + PA + fe(region) + fe(month_year))";
  const model = modelOf({ formula, method: "ml" }, exampleTable("paper-panel.csv"), PANEL);
  const { checks } = checkMlFit(estimate(model), { seed: 1, rows: rowsToCheck(model, 1), statistics: [] });
  const { pairs, columns, grouping } = checks.regressors;
  const pair = pairs.find(({ labels }) => labels.join() === "TA,DL");
  const r = expected.regressors;
  expect(pair.raw).toBeCloseTo(r.raw, 8);
  expect(pair.within).toBeCloseTo(r.within, 6);
  expect(pair.byLevel[grouping.levels.indexOf("Awdal")]).toBeCloseTo(r.awdal, 8);
  for (const [at, { inflation }] of columns.entries()) expect(inflation).toBeCloseTo(r.vif[at], 6);
  expect(checks.tests.find(({ name }) => name === "normality").statistic).toBeCloseTo(r.w, 6);
});

test("a sample of a long panel keeps whole periods, in runs", () => {
  const model = modelOf("conflict ~ poisson(TA)", exampleTable("paper-panel.csv"), PANEL);
  const rows = rowsToCheck(model, 1, 700);
  const periods = new Set(Array.from(rows, (row) => model.panel.time[row]));
  expect(rows.length).toBe(18 * periods.size);
  expect(rows.length).toBeGreaterThan(600);
  expect(rows.length).toBeLessThanOrEqual(700);
  expect([...periods].filter((period) => periods.has(period + 1)).length).toBeGreaterThan(0.8 * periods.size);
});

test("nearest neighbours are those of a search of all pairs, also across the date line and at the poles", () => {
  const radians = (degrees) => (degrees * Math.PI) / 180;
  const km = (a, b) =>
    2 *
    6371.0088 *
    Math.asin(
      Math.sqrt(
        Math.min(
          1,
          Math.sin(radians(a.lat - b.lat) / 2) ** 2 +
            Math.cos(radians(a.lat)) * Math.cos(radians(b.lat)) * Math.sin(radians(a.lon - b.lon) / 2) ** 2,
        ),
      ),
    );
  const place = fc.record({ lat: fc.integer({ min: -90, max: 90 }), lon: fc.integer({ min: -180, max: 180 }) });
  fc.assert(
    fc.property(fc.array(place, { minLength: 4, maxLength: 40, size: "max" }), (places) => {
      const pairs = nearestPairs(places, 3);
      for (const [at, own] of places.entries()) {
        const all = places.flatMap((other, position) => (position === at ? [] : km(own, other))).sort((a, b) => a - b);
        const found = pairs
          .filter(({ ends }) => ends.includes(at))
          .map((pair) => pair.km)
          .sort((a, b) => a - b);
        for (const rank of [0, 1, 2]) expect(found[rank]).toBeCloseTo(all[rank], 2);
      }
    }),
    { numRuns: 30, seed: 1 },
  );
});

test("the mass of a bin keeps its digits far out in a tail", () => {
  const normal = distributionOf(modelOf("y ~ normal(1)", "y\n1\n2\n4"));
  // From R: log(pnorm(1.5) - pnorm(0.5)), and pnorm(-19.5, log.p = TRUE), beside which the mass beyond 20.5 is nothing.
  expect(logBinMass(normal, 0.5, 1.5, [0, 1])).toBeCloseTo(-1.419932, 5);
  expect(logBinMass(normal, 19.5, 20.5, [0, 1])).toBeCloseTo(-194.016966, 3);
  expect(logBinMass(normal, -Infinity, -19.5, [0, 1])).toBeCloseTo(-194.016966, 3);
});

test("the log prior holds at the columns' centres, and counts LKJ", () => {
  const priors = {
    Intercept: "normal(1, 2)",
    b: "normal(0, 1)",
    sd: "exponential(2)",
    cor: "lkj(3)",
    sigma: "exponential(1)",
  };
  const model = modelOf({ formula: "Reaction ~ normal(Days|Subject)", priors }, exampleTable("sleepstudy.csv"));
  const draws = { b_Intercept: [0, 3], b_Days: [0, 2], sd_Subject__Intercept: [1, 2], sd_Subject__Days: [1, 4] };
  const [first, second] = logPriorOf(
    model,
    drawsOf({ ...draws, cor_Subject__Intercept__Days: [0, 0.5], sigma: [1, 2] }),
  );
  // Days has the mean 4.5.
  const intercept = -0.5 * ((3 + 2 * 4.5 - 1) / 2) ** 2 + 0.5 * (1 / 2) ** 2;
  expect(second - first).toBeCloseTo(intercept - 2 - 2 * (1 + 3) + 2 * Math.log(0.75) - 1, 8);
});

test("power-scaling matches the distance between exact posteriors, and tells a conflict from a weak likelihood", () => {
  /** A normal mean with the prior normal(0, 1), and a likelihood centred on `centre` that is `precision` times as sharp. */
  function sensitivity(centre, precision) {
    const posterior = (alpha) => ({
      mean: (precision * centre) / (precision + alpha),
      sd: (precision + alpha) ** -0.5,
    });
    const { mean, sd } = posterior(1);
    const values = new Float64Array(4000).map((_, at) => mean + sd * normalQuantile((at + 0.5) / 4000));
    const model = modelOf(
      { formula: "y ~ normal(1)", priors: { Intercept: "normal(0, 1)", sigma: "constant(1)" } },
      "y\n1\n2\n4",
    );
    const draws = drawsOf({ b_Intercept: values, sigma: values.map(() => 1) });
    const [found, ...others] = sensitivityOf(
      model,
      draws,
      values.map((value) => -0.5 * precision * (value - centre) ** 2),
    );
    expect(others).toEqual([]);

    // The cumulative Jensen–Shannon distance, by its definition, over the range of the draws.
    const { cdf } = distributionOf(model);
    const distance = (sign) => {
      let [sum, bound] = [0, 0];
      for (let x = values[0]; x < values[3999]; x += sd / 200) {
        const [p, q] = [posterior(1), posterior(1.001)].map((at) => cdf(sign * x, [sign * at.mean, at.sd]));
        sum += p * Math.log2((2 * p) / (p + q)) + q * Math.log2((2 * q) / (p + q));
        bound += p + q;
      }
      return Math.sqrt(sum / bound) / Math.log2(1.001);
    };
    expect(found.prior / Math.max(distance(1), distance(-1))).toBeCloseTo(1, 1);
    expect(found.shift).toBeCloseTo((posterior(1.001).mean - mean) / sd / Math.log2(1.001), 2);
    return found.diagnosis;
  }
  expect([sensitivity(0.5, 400), sensitivity(4, 2), sensitivity(0, 0.01)]).toEqual([
    undefined,
    "conflict",
    "weak likelihood",
  ]);
});
