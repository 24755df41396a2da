// Whole fits against posteriors known in closed form or by quadrature.
import { describe, expect, test } from "vitest";
import { drawsByName } from "../../analysis/named-draws.ts";
import { Random } from "../../core/random.ts";
import { csvOf, modelOf } from "../models.ts";
import { exactNormal, exactOfDensity, exactOnGrid, expectExact, grid, normalised, sum } from "../monte-carlo.ts";
import { fitter } from "./fits.ts";

const fit = fitter();

async function drawsOf(formula: string, priors: object, rows: object[]): Promise<(name: string) => Float64Array> {
  const { draws, verdict } = await fit(modelOf({ formula, priors }, csvOf(rows)), { sampler: { draws: 8000 } });
  expect(verdict.checks.filter(({ severity }) => severity === "failure")).toEqual([]);
  return drawsByName(draws);
}

test("a Poisson rate with exposures and repeated rows is gamma", async () => {
  const rows = [0, 0, 1, 0, 0, 2, 0, 0].map((y, row) => ({ y, t: 1 + (row % 2) }));
  const draws = await drawsOf("y ~ poisson(1 + offset(log(t)))", { Intercept: "flat" }, rows);
  const exact = exactOfDensity(-15, 3, (eta) => 3 * eta - 12 * Math.exp(eta));
  expectExact("the log rate", draws("b_Intercept"), exact);
  expectExact("the rate", draws("b_Intercept").map(Math.exp), { mean: 3 / 12, variance: 3 / 144 });
});

test("a binomial probability with no successes is beta", async () => {
  const rows = [4, 7, 9].map((n) => ({ y: 0, n }));
  const draws = await drawsOf("y ~ binomial(1, trials = n)", { Intercept: "logistic(0, 1)" }, rows);
  const tails = [0.01, 0.99].map((share) => [1 - (1 - share) ** (1 / 21), share] as const);
  const chances = draws("b_Intercept").map((eta) => 1 / (1 + Math.exp(-eta)));
  expectExact("p", chances, { mean: 1 / 22, variance: 21 / (22 * 22 * 23), tails });
});

test.each([
  [0, 1],
  [1e9, 1],
  [0, 1e-9],
])("a regression around %d, in units of %d, has a Student t slope", async (level, unit) => {
  const random = new Random(1);
  const rows = grid(-7, 7, 14).map((x) => ({ x, y: x / 2 + random.normal() }));
  const sxx = sum(rows.map(({ x }) => x * x));
  const [mean, slope] = [sum(rows.map(({ y }) => y)) / 14, sum(rows.map(({ x, y }) => x * y)) / sxx];
  const squares = sum(rows.map(({ x, y }) => (y - mean - slope * x) ** 2));
  const draws = await drawsOf(
    "y ~ normal(x)",
    { Intercept: "flat", b: "flat", sigma: "flat" },
    rows.map(({ x, y }) => ({ x, y: level + unit * y })),
  );
  const inUnits = (name: string): Float64Array => draws(name).map((value) => value / unit);
  const ofSlope = exactOfDensity(-5, 5, (b) => -6 * Math.log(squares + sxx * (b - slope) ** 2));
  const ofSigma = exactOfDensity(0, 40, (sigma) => -12 * Math.log(sigma) - squares / (2 * sigma * sigma));
  expectExact("the slope", inUnits("b_x"), ofSlope);
  expectExact("sigma", inUnits("sigma"), ofSigma);
});

test("a prior far from the data gives the weighted mean", async () => {
  const rows = [1, 2, 3, 6].map((y) => ({ y }));
  const draws = await drawsOf("y ~ normal(1)", { Intercept: "normal(1000, 1)", sigma: "constant(2)" }, rows);
  expectExact("the mean", draws("b_Intercept"), exactNormal(501.5, Math.SQRT1_2));
});

test.each([
  ["3 levels", [2, 5, 11], 1.5],
  ["an SD near zero", Array.from({ length: 20 }, (_, level) => 2 + level), 0],
  ["few rows in each level", Array.from({ length: 12 }, (_, level) => 1 + (level % 3)), 1],
])("a one-way normal model with %s", async (_, sizes, trueSd) => {
  const random = new Random(1);
  const groups = sizes.map((size) => {
    const effect = trueSd * random.normal();
    const ys = Array.from({ length: size }, () => 2 + effect + random.normal());
    const mean = sum(ys) / size;
    return { ys, size, mean, squares: sum(ys.map((y) => (y - mean) ** 2)) };
  });
  const draws = await drawsOf(
    "y ~ normal(1 + (1|g))",
    { Intercept: "normal(0, 5)", sd: "normal(0, 2)", sigma: "exponential(1)" },
    groups.flatMap(({ ys }, g) => ys.map((y) => ({ g, y }))),
  );

  // Given both SDs, all else is normal.
  const [sds, sigmas] = [grid(0, 10, 1000), grid(0.2, 4.2, 200)];
  const cells = sds.flatMap((sd) =>
    sigmas.map((sigma) => {
      let [precision, pull, logWeight] = [1 / 25, 0, -(sd * sd) / 8 - sigma];
      for (const { size, mean, squares } of groups) {
        const variance = sd * sd + (sigma * sigma) / size;
        precision += 1 / variance;
        pull += mean / variance;
        logWeight -=
          (size - 1) * Math.log(sigma) + (squares / sigma ** 2 + Math.log(variance) + mean ** 2 / variance) / 2;
      }
      logWeight += (pull ** 2 / precision - Math.log(precision)) / 2;
      const intercept = { mean: pull / precision, variance: 1 / precision };
      const kept = sd ** 2 / (sd ** 2 + sigma ** 2 / groups[0].size);
      const effect = {
        mean: kept * (groups[0].mean - intercept.mean),
        variance: (1 - kept) * sd ** 2 + kept ** 2 / precision,
      };
      return { logWeight, intercept, effect };
    }),
  );
  const weights = normalised(cells.map(({ logWeight }) => logWeight));
  const mixture = (key: "intercept" | "effect") => {
    const mean = sum(cells.map((cell, at) => weights[at] * cell[key].mean));
    return {
      mean,
      variance: sum(cells.map((cell, at) => weights[at] * (cell[key].variance + (cell[key].mean - mean) ** 2))),
    };
  };
  const bySd = sds.map((_, row) => sum(weights.slice(row * sigmas.length, (row + 1) * sigmas.length)));
  const bySigma = sigmas.map((_, column) => sum(sds.map((_, row) => weights[row * sigmas.length + column])));
  expectExact("the SD", draws("sd_g__Intercept"), exactOnGrid(sds, bySd));
  expectExact("sigma", draws("sigma"), exactOnGrid(sigmas, bySigma));
  expectExact("the intercept", draws("b_Intercept"), mixture("intercept"));
  expectExact("the first effect", draws("r_g[0,Intercept]"), mixture("effect"));
});

test("where the data say nothing, the SDs and correlations keep their priors", async () => {
  const random = new Random(1);
  const rows = grid(0, 1, 40).map((y, row) => ({ y, g: row % 8, a: random.normal(), b: random.normal() }));
  const priors = {
    Intercept: "normal(0, 1)",
    b: "normal(0, 1)",
    sd: "exponential(1)",
    cor: "lkj(2)",
    sigma: "constant(1e6)",
  };
  const draws = await drawsOf("y ~ normal(a + b + (a + b|g))", priors, rows);
  const ofCorrelation = exactOfDensity(-1, 1, (rho) => 1.5 * Math.log1p(-rho * rho));
  for (const name of ["cor_g__Intercept__a", "cor_g__a__b"]) expectExact(name, draws(name), ofCorrelation);
  const ofSd = exactOfDensity(0, 40, (sd) => -sd);
  expectExact("an SD", draws("sd_g__b"), ofSd);
});

describe("a narrow Cauchy prior, whose own mode is far from the data's", () => {
  const xs = grid(-1e-4, 1e-4, 50);
  const sxx = sum(xs.map((x) => x * x));
  const model = { formula: "y ~ normal(x)", priors: { Intercept: "flat", b: "cauchy(0, 2.5)", sigma: "constant(1)" } };
  /** The data put the slope this many standard errors from zero. */
  const rowsAt = (errors: number) =>
    xs.map((x, row) => ({ x, y: (errors * x) / Math.sqrt(sxx) + Math.abs(row - 24.5) / 8 }));

  test.each([12, -12])("does not hold the chains when the data are %i standard errors away", async (errors) => {
    const draws = await drawsOf(model.formula, model.priors, rowsAt(errors));
    const exact = exactOfDensity(
      -5e4,
      5e4,
      (b) => -0.5 * (b * Math.sqrt(sxx) - errors) ** 2 - Math.log1p((b / 2.5) ** 2),
    );
    expectExact("the slope", draws("b_x"), exact);
  });

  test("fails the fit when both modes have weight", async () => {
    const { verdict } = await fit(modelOf(model, csvOf(rowsAt(4.5))));
    expect(verdict.severity).toBe("failure");
    expect(verdict.checks[0]).toMatchObject({ name: "Modes", severity: "failure" });
  });
});
