import { expect, test } from "vitest";
import { EXPECTED, fitOf, PANEL, ROWS, relativeError } from "./fits.ts";

/** R's numerical second derivatives are the least accurate of the expected values. */
const TOLERANCE = 1e-5;

test.each(Object.entries(EXPECTED.cases))("%s agrees with R", (_, { model, parameters, stats }) => {
  const fit = fitOf(model, ROWS, model.errors?.type === "conley" ? PANEL : {});
  expect(fit.verdict.severity).not.toBe("failure");
  for (const [name, figures] of Object.entries(parameters)) {
    for (const [key, wanted] of Object.entries(figures)) {
      expect(relativeError(fit.summaries.get(name)?.[key], wanted), `${key} of ${name}`).toBeLessThan(TOLERANCE);
    }
  }
  for (const [key, wanted] of Object.entries(stats))
    expect(relativeError(fit.stats[key], wanted), key).toBeLessThan(1e-7);
});

test("the influential rows are those of R's dfbeta", () => {
  const { influential } = fitOf("y ~ normal(x + fe(unit))");
  expect(influential.map(({ row }) => row)).toEqual(EXPECTED.influential.rows);
  for (const [at, { shift }] of influential.entries()) expect(shift).toBeCloseTo(EXPECTED.influential.shifts[at], 7);
});

test("a panel clusters by unit unless told otherwise", () => {
  const { model, parameters } = EXPECTED.cases.clusters;
  expect(fitOf(model.formula, ROWS, PANEL).summaries.get("b_x")?.se).toBeCloseTo(parameters.b_x.se, 8);
  expect(fitOf({ formula: model.formula, errors: "iid" }, ROWS, PANEL).errors.type).toBe("iid");
});

test.each(["conley", "two-way clusters", "clustered poisson", "nb"])(
  "%s is unchanged by shuffled rows, new labels, and a column's origin and unit",
  (name) => {
    const { model, parameters } = EXPECTED.cases[name];
    const rows = ROWS.toSorted((a, b) => a.w - b.w).map((row) => ({
      ...row,
      unit: `u${(row.unit * 7) % 31}`,
      z: 1e9 + 1e3 * row.z,
    }));
    const fit = fitOf(model, rows, name === "conley" ? PANEL : {});
    for (const key of ["estimate", "se"]) {
      expect(relativeError(fit.summaries.get("b_x")?.[key], parameters.b_x[key])).toBeLessThan(TOLERANCE);
      expect(relativeError(1e3 * fit.summaries.get("b_z")?.[key], parameters.b_z[key])).toBeLessThan(TOLERANCE);
    }
  },
);
