import { describe, expect, test } from "vitest";
import { Marginal } from "../../../analysis/gp/marginal.ts";
import { gpLeaveOneOut, gpMoments } from "../../../analysis/gp/moments.ts";
import { gpRowParameters } from "../../../analysis/gp/row-parameters.ts";
import { varianceOf } from "../../../analysis/moments.ts";
import { variancesOf } from "../../../compiler/gp/covariance.ts";
import { constants, eventRows, FITTED, FRESH, fitGp, largestGap, RESPONSE, reference } from "./fits.ts";

describe.each(Object.entries(reference.kernels))("the kernel %s", (kernel, expected) => {
  const model = {
    formula: `y ~ normal(0 + gp(e1, e2, e3, c1, kernel = ${kernel}))`,
    priors: constants(expected.parameters),
  };

  test("has scikit-learn's marginal likelihood and its slopes", async () => {
    const { fit } = await fitGp(model, FITTED, RESPONSE);
    expect(fit.logMarginalLikelihood).toBeCloseTo(expected.height, 9);
    const { covariance } = fit.problem;
    const marginal = new Marginal(fit.problem);
    marginal.evaluate(variancesOf(covariance, fit.settings[0]), new Float64Array(0));
    const slopes = covariance.parameters.map(({ name }) => expected.slopes[name]);
    expect(largestGap(marginal.gradient, slopes)).toBeLessThan(1e-6);
  });

  test("predicts new rows as scikit-learn does", async () => {
    const { fit, on } = await fitGp(model, FITTED, RESPONSE);
    const { mean, latentSd, predictiveSd } = gpMoments(fit, on(FRESH));
    expect(largestGap(mean, expected.mean)).toBeLessThan(1e-9);
    expect(largestGap(predictiveSd, expected.predictiveSd)).toBeLessThan(1e-9);
    const withoutNoise = expected.predictiveSd.map((sd) => Math.sqrt(sd ** 2 - expected.parameters.sigma ** 2));
    expect(largestGap(latentSd, withoutNoise)).toBeLessThan(1e-9);
  });
});

describe("a process beside ordinary terms and a group", () => {
  const expected = reference.beside;
  const formula = "y ~ normal(e4 + (1 | country) + gp(e1, e2, e3, c1, kernel = ard))";
  const fitted = () => fitGp({ formula, priors: constants(expected.parameters) }, FITTED, RESPONSE);

  test("has the estimates of generalised least squares", async () => {
    const { fit } = await fitted();
    const found = ["b_Intercept", "b_e4"].map((name) => fit.summaries.get(name));
    expect(fit.logMarginalLikelihood).toBeCloseTo(expected.height, 9);
    expect(
      largestGap(
        found.map(({ estimate }) => estimate),
        expected.estimates,
      ),
    ).toBeLessThan(1e-9);
    expect(
      largestGap(
        found.map(({ se }) => se),
        expected.errors,
      ),
    ).toBeLessThan(1e-9);
  });

  test("predicts as universal kriging does, with levels matched by label", async () => {
    const { fit, on } = await fitted();
    const { mean, latentSd } = gpMoments(fit, on(FRESH));
    expect(largestGap(mean, expected.mean)).toBeLessThan(1e-9);
    expect(largestGap(latentSd, expected.latentSd)).toBeLessThan(1e-9);
  });

  test("predicts a row alike whatever other rows come with it", async () => {
    const { fit, on } = await fitted();
    expect(gpMoments(fit, on(eventRows(67, 68))).mean[0]).toBeCloseTo(expected.mean[17], 9);
  });

  test("leaves each row out as a refit without it would", async () => {
    const { fit } = await fitted();
    const { mean, sd, logDensity } = gpLeaveOneOut(fit);
    expect(largestGap(mean, expected.leftOutMean)).toBeLessThan(1e-9);
    expect(largestGap(sd, expected.leftOutSd)).toBeLessThan(1e-9);
    const z = (fit.problem.response[3] - expected.leftOutMean[3]) / expected.leftOutSd[3];
    expect(Math.exp(logDensity[3])).toBeCloseTo(
      Math.exp(-0.5 * z * z) / Math.sqrt(2 * Math.PI) / expected.leftOutSd[3],
      9,
    );
  });
});

test("noise belongs to a row, so repeated rows are averaged", async () => {
  // Two inputs far apart, each with its own effect of variance 2: a one-way layout with four rows a group.
  const csv = `x,y\n${[1, 2, 3, 6].map((y) => `0,${y}\n1,${-y}`).join("\n")}`;
  const priors = constants({ gp_nu: 2, gp_gamma: 100, sigma: 1 });
  const { fit, on } = await fitGp({ formula: "y ~ normal(0 + gp(x, kernel = ard))", priors }, csv);
  const { mean, latentSd } = gpMoments(fit, on("x\n0\n"));
  expect(mean[0]).toBeCloseTo((3 * 2) / (2 + 1 / 4), 10);
  expect(latentSd[0] ** 2).toBeCloseTo(1 / (1 / 2 + 4), 10);
});

test.each([
  ["ard", (r: number) => Math.exp(-r * r)],
  ["matern32", (r: number) => (1 + Math.sqrt(3) * r) * Math.exp(-Math.sqrt(3) * r)],
])(
  "draws of the function are joint: far from the data they have the correlation of %s",
  async (kernel, correlation) => {
    const priors = constants({ gp_nu: 1, gp_gamma: 1, sigma: 0.5 });
    const { fit, on } = await fitGp(
      { formula: `y ~ normal(0 + gp(x, kernel = ${kernel}))`, priors },
      "x,y\n-1,1\n0,2\n1,0\n",
    );
    const draws = 4000;
    const parameters = gpRowParameters(fit, on("x\n50\n50.7\n"), { draws, seed: 1 });
    const [first, second] = [0, 1].map((row) => parameters.at(row).slice(0, draws));
    const differences = first.map((value, draw) => value - second[draw]);
    // The draws and the 2,048 random features each leave an error of about 3%.
    expect(Math.abs(varianceOf(differences) / (2 - 2 * correlation(0.7)) - 1)).toBeLessThan(0.15);
    expect(parameters.at(0)[draws]).toBe(0.5);
  },
);
