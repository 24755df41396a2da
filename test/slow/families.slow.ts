// Simulation-based calibration of every family and combinator, and the self-check of every built-in definition.
import { expect, test } from "vitest";
import { BUILT_IN_FAMILIES } from "../../compiler/families/catalogue.ts";
import { checkFamilies } from "../../study/check-family.ts";
import { FAMILY_EXAMPLES } from "../compiler/families/examples.ts";
import { calibrator, miscalibrated } from "../study/calibrator.ts";

const RUNS = 200;
const calibrate = calibrator(36, RUNS);

test.each(FAMILY_EXAMPLES)("$formula is calibrated", async ({ formula, priors }) => {
  const calibration = await calibrate({ formula, priors });
  expect([calibration.runs, miscalibrated(calibration)]).toEqual([RUNS, []]);
});

test.each([...BUILT_IN_FAMILIES.keys()])("%s passes family check", async (name) => {
  const [{ findings }] = await checkFamilies(name);
  expect(findings.filter(({ severity }) => severity !== "pass").map(({ finding }) => finding)).toEqual([]);
});
