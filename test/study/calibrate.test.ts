// The quick part of simulation-based calibration. `npm run test:slow` covers every family and term.
import { afterEach, expect, test, vi } from "vitest";
import { Coordinates } from "../../compiler/density/coordinates.ts";
import { OWN_FAMILIES } from "../compiler/families/examples.ts";
import { calibrator, miscalibrated } from "./calibrator.ts";

const calibrate = calibrator(8, 60);
afterEach(() => vi.restoreAllMocks());

/** Eight rows say little about the shape, so its Jacobian matters. */
const COUNTS = { formula: "count ~ nb(1)", priors: { Intercept: "normal(0, 0.5)", shape: "lognormal(1, 1.5)" } };

test.each([COUNTS, { formula: "grade ~ cumulative(x)", priors: { Intercept: "normal(0, 1)", b: "normal(0, 1)" } }])(
  "$formula is calibrated",
  async (entry) => {
    const calibration = await calibrate(entry);
    expect([calibration.runs, miscalibrated(calibration)]).toEqual([60, []]);
  },
);

test("a dropped Jacobian is caught", async () => {
  const { withPrior } = Coordinates.prototype;
  vi.spyOn(Coordinates.prototype, "withPrior").mockImplementation(function (parameter, value) {
    return withPrior.call(this, parameter, value, 0);
  });
  const calibration = await calibrate(COUNTS);
  expect(miscalibrated(calibration)).toContain("shape");
  expect(calibration.verdict).toMatchObject({ severity: "failure" });
  expect(calibration.verdict.checks[0].finding).toContain("shape (too low)");
});

test("so is one that a user's density drops", async () => {
  const gumbel = {
    ...OWN_FAMILIES.gumbel,
    log_density: "-z - exp(-z)",
    draw: "mu - scale * log(-log(uniform_rng(0, 1)))",
  };
  const entry = { formula: "real ~ gumbel(1)", priors: { Intercept: "normal(0, 1)", scale: "lognormal(0, 0.5)" } };
  expect(miscalibrated(await calibrate(entry, { families: { gumbel } }))).toContain("scale");
});
