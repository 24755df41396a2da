// Simulation-based calibration of every kind of term.
import { expect, test } from "vitest";
import { calibrator, miscalibrated } from "../study/calibrator.ts";

const RUNS = 200;
const calibrate = calibrator(48, RUNS);

const [B, SD] = [{ b: "normal(0, 0.5)" }, { sd: "normal(0, 0.5)" }];

test.each([
  ["x * f + offset(0.1 * size)", B],
  ["x|g", { ...B, ...SD }],
  // Default priors of a block apply at its columns' means.
  ["(1 + size | g)", {}],
  ["(1 + x || g) + (1|t)", SD],
  ["(1 | g/f)", SD],
  ["x + fe(g) + fe(t)", { ...B, fe: "student_t(5, 0, 0.5)" }],
  ["fe(g, trend = t)", {}],
  ["poly(x, 2)", B],
  ["bins(x, 0, 1)", B],
  ["x + hinge(x, 0.5)", B],
  ["s(x, k = 6)", {}],
  ["s(x, by = f, k = 5)", {}],
  ["s(x, k = 5)|g", {}],
  ["lags(x, 2)", B],
  ["within_between(x, by = g) + (1|g)", { ...B, ...SD }],
  ["ar1(t)", {}],
  ["rw(t)", {}],
  ["gp(x, k = 8)", {}],
])("%s is calibrated", async (terms, priors) => {
  const entry = {
    formula: `real ~ normal(${terms})`,
    priors: { Intercept: "normal(0, 1)", sigma: "lognormal(0, 0.3)", ...priors },
  };
  const calibration = await calibrate(entry, { panel: { unit: "g", time: "t" } });
  expect([calibration.runs, miscalibrated(calibration)]).toEqual([RUNS, []]);
});
