// Differences in ELPD: unit bins, Jacobians, refusals and exact refits, against closed forms.
import { beforeAll, describe, expect, test } from "vitest";
import type { Study } from "../../analysis/fit.ts";
import { drawsByName } from "../../analysis/named-draws.ts";
import { numbers } from "../../core/numbers.ts";
import { Random } from "../../core/random.ts";
import { VARIATES } from "../../core/variates.ts";
import { renderReport } from "../../report/render.tsx";
import { resultsOf } from "../../study/results.ts";
import { csvOf } from "../models.ts";
import { sum } from "../monte-carlo.ts";
import { fitStudy } from "../report/studies.ts";

const random = new Random(5);
const rows = Array.from({ length: 80 }, (_, row) => {
  const x = random.normal();
  const count = VARIATES.get("poisson_rng").draw(random, Math.exp(0.3 + 0.5 * x));
  return { x, z: row === 3 ? "NA" : random.normal(), count, size: Math.exp(1 + x + 0.5 * random.normal()) };
});

describe("models of a count and of a size", () => {
  let study: Study;
  const scoreOf = (name) => study.elpd.rankings.flatMap(({ scores }) => scores).find(({ model }) => model === name);
  const fitOf = (name) => study.fits.find(({ model }) => model.name === name);
  beforeAll(async () => {
    study = await fitStudy(
      csvOf(rows),
      `derive: {log_size: log(size)}
families:
  bare:
    support: count
    parameters: {mu: {link: log}}
    log_density: y * log(mu) - mu - lgamma(y + 1) + 1
models:
  counts: {formula: count ~ poisson(x)}
  linear: {formula: count ~ normal(x)}
  rooted: {formula: sqrt(count) ~ normal(x)}
  fewer: {formula: count ~ poisson(x + z)}
  inflated: {formula: count ~ bare(x)}
  plain: {formula: size ~ normal(x)}
  logged: {formula: log_size ~ normal(x)}`,
    );
  });

  /** Plain importance sampling over all draws, of the normal probability between each row's edges. */
  function binnedElpd(name, transform, edges) {
    const [a, b, sigma] = ["b_Intercept", "b_x", "sigma"].map(drawsByName(fitOf(name).draws));
    const terms = rows.map(({ x, count }) => {
      const z = (y, draw) => (y - a[draw] - b[draw] * x) / sigma[draw];
      const weights = a.map((_, draw) => sigma[draw] * Math.exp(z(transform(count), draw) ** 2 / 2));
      const [lower, upper] = edges(count);
      const mass = (draw) => numbers.normalCdf(z(upper, draw)) - numbers.normalCdf(z(lower, draw));
      return Math.log(sum(weights.map((weight, draw) => weight * mass(draw))) / sum(weights));
    });
    return sum(terms);
  }

  test("a continuous family is scored by its mass on unit bins, also through a transformation", () => {
    expect(scoreOf("counts")).toMatchObject({ adjustment: undefined, elpd: fitOf("counts").loo.elpd });
    expect(scoreOf("linear").elpd).toBeCloseTo(
      binnedElpd(
        "linear",
        (y) => y,
        (y) => [y - 0.5, y + 0.5],
      ),
      0,
    );
    const edges = (y) => [y === 0 ? -50 : Math.sqrt(y - 0.5), Math.sqrt(y + 0.5)];
    expect(scoreOf("rooted").elpd).toBeCloseTo(binnedElpd("rooted", Math.sqrt, edges), 0);
  });

  test("a logarithm made in derive gets its Jacobian, and a difference has the error of its paired rows", () => {
    const terms = rows.map(({ size }, row) => fitOf("logged").loo.pointwise[row] - Math.log(size));
    expect(scoreOf("logged").elpd).toBeCloseTo(sum(terms), 8);
    const gaps = terms.map((term, row) => fitOf("plain").loo.pointwise[row] - term);
    const variance = sum(gaps.map((gap) => (gap - sum(gaps) / 80) ** 2)) / 79;
    expect(scoreOf("plain").difference).toBeCloseTo(sum(gaps), 8);
    expect(scoreOf("plain").differenceSe).toBeCloseTo(Math.sqrt(80 * variance), 8);
  });

  test("other rows, another outcome and a density that is not normalised are refused", () => {
    const { rankings, refusals } = resultsOf(study, {}).comparison;
    expect(rankings.map(({ models }) => models.map(({ model }) => model).sort())).toEqual([
      ["counts", "linear", "rooted"],
      ["logged", "plain"],
    ]);
    const finding = (name) => refusals.find(({ model }) => model === name).finding;
    expect(finding("fewer")).toContain("different rows (79 and 80)");
    expect(finding("inflated")).toContain("not normalised");
    expect(finding("plain")).toContain("different outcomes");
  });

  test("events and log rates never share an axis, and the rounding rule is stated", () => {
    const [comparison] = renderReport(study).split("<h2>Models side by side</h2>")[1].split("<h2>");
    const overlays = comparison.split("<figure").filter((figure) => figure.includes("The slopes that models share"));
    expect(overlays).toHaveLength(1);
    expect(overlays[0]).toMatch(/>counts<.*>fewer<.*the log scale of count/);
    expect(overlays[0]).not.toContain(">linear<");
    expect(comparison).toContain("rounded to the nearest whole number");
    const [a, b, sigma] = ["b_Intercept", "b_x", "sigma"].map((name) => fitOf("linear").summaries.get(name).estimate);
    const zeros = rows.map(
      ({ x }) => numbers.normalCdf((0.5 - a - b * x) / sigma) - numbers.normalCdf((-0.5 - a - b * x) / sigma),
    );
    expect(Math.abs(fitOf("linear").checks.statistics[0].simulated.mean - sum(zeros) / 80)).toBeLessThan(0.015);
  });
});

test("a slope that only the priors set is in neither the table nor the overlays", async () => {
  const table = rows.map(({ x, size }, row) => ({ x, size, t: row % 8, national: Math.sin(row % 8) }));
  const model = (effects) => `{formula: size ~ normal(x + national${effects}), sampler: {chains: 2, draws: 500}}`;
  const study = await fitStudy(csvOf(table), `models:\n  fixed: ${model(" + fe(t)")}\n  plain: ${model("")}`);
  const page = renderReport(study);
  // Once under the coefficients, and once in the methods.
  expect(page.match(/only the priors set b_national/g)).toHaveLength(2);
  const [comparison] = page.split("<h2>Models side by side</h2>")[1].split("<h2>");
  expect(comparison.match(/collinear, priors only/g)).toHaveLength(1);
  const overlay = comparison.split("<figure").find((figure) => figure.includes("The slopes that models share"));
  expect(overlay).toContain("b_x");
  expect(overlay).not.toContain("b_national");
});

test("a row with a high Pareto k is refitted, and gets its exact score", async () => {
  // The last row all but fixes the slope. Without it, the slope's posterior is normal(Σxy / (Σx² + 1), 1 / √(Σx² + 1)).
  const table = [...rows.slice(0, 12).map(({ x, size }) => ({ x, y: Math.log(size) - 1 })), { x: 12, y: 17 }];
  const study = await fitStudy(
    csvOf(table),
    `checks: {loo_refit: true}
models:
  main:
    formula: y ~ normal(0 + x)
    priors: {b: "normal(0, 1)", sigma: constant(1)}`,
  );
  const others = table.slice(0, 12);
  const precision = 1 + sum(others.map(({ x }) => x * x));
  const [mean, variance] = [(12 * sum(others.map(({ x, y }) => x * y))) / precision, 1 + 144 / precision];
  const exact = -0.5 * Math.log(2 * Math.PI * variance) - (17 - mean) ** 2 / (2 * variance);
  const [{ loo, checks }] = study.fits;
  expect(checks.refitted.rows).toEqual([12]);
  expect(Math.abs(checks.refitted.pointwise[12] - exact)).toBeLessThan(0.25);
  const { stats } = resultsOf(study, {}).models.main;
  expect(stats.elpd_loo_refit - stats.elpd_loo).toBeCloseTo(checks.refitted.pointwise[12] - loo.pointwise[12], 8);
  expect(checks.residuals.kind).toBe("draw");
});
