import { describe, expect, test } from "vitest";
import { attempt, fitOf, ROWS, warnings } from "./fits.ts";

const withColumns = (columns) => ROWS.map((row, at) => ({ ...row, ...columns(row, at) }));

describe("collinearity", () => {
  const rows = withColumns(({ unit, time, x, z }) => ({
    national: 1e6 + Math.sin(time),
    age: Math.sqrt(unit) + Math.cos(time),
    sum: x + 2 * z,
    mixed: x + Math.sin(unit),
    nothing: 0,
  }));

  test.each([
    ["national", "national never changes within a level of time, and so is collinear with fe(time)."],
    ["age", "age is collinear with fe(unit), fe(time)."],
    ["sum", "sum is collinear with x, z."],
    ["mixed", "mixed is collinear with x, fe(unit)."],
    ["nothing", "nothing is 0 in every row"],
  ])("%s is named, and left out without changing the rest", (column, finding) => {
    for (const response of ["y ~ normal", "over ~ poisson"]) {
      const fit = fitOf(`${response}(x + z + ${column} + fe(unit) + fe(time))`, rows);
      const without = fitOf(`${response}(x + z + fe(unit) + fe(time))`, rows);
      expect(warnings(fit, "Collinearity")).toContain(finding);
      expect(fit.summaries.get(`b_${column}`)?.estimate).toBeNaN();
      expect(fit.summaries.get("b_x")?.se).toBeCloseTo(without.summaries.get("b_x")?.se, 7);
      expect(fit.stats.rank).toBe(without.stats.rank);
    }
  });

  test("a fit may be left with no slope at all", () => {
    const fit = fitOf({ formula: "y ~ normal(national + fe(time))", errors: "robust" }, rows);
    expect(fit.stats).toMatchObject({ rank: 14, r2_within: 0 });
  });

  test("a quadratic in years far from zero is not collinear", () => {
    const curved = withColumns(({ time }) => ({ year: 2000 + time }));
    const [far, near] = ["year", "time"].map((t) =>
      fitOf(`y ~ normal(${t} + ${t}^2)`, curved).summaries.get(`b_${t}^2`),
    );
    expect(far?.estimate).toBeCloseTo(near?.estimate, 9);
    expect(far?.se).toBeCloseTo(near?.se, 9);
  });
});

describe("separation", () => {
  test("all-zero groups are named, and their rows counted", () => {
    const fit = fitOf("count ~ poisson(x + fe(unit) + fe(time))");
    expect(fit.separated.levels).toMatchObject([
      { term: "fe(unit)", labels: ["7"] },
      { term: "fe(time)", labels: ["3"] },
    ]);
    expect([...fit.separated.rows]).toEqual(
      [...ROWS.keys()].filter((at) => ROWS[at].unit === 7 || ROWS[at].time === 3),
    );
  });

  const flagged = withColumns(({ count, hit, z }, at) => ({
    calm: count === 0 && at % 3 === 0 ? 1 + (at % 2) : 0,
    sure: hit === 1 && at % 5 === 0 ? 1 : 0,
    // Neither this nor z separates alone.
    partner: z + (count === 0 && at % 3 === 0 ? 1 : 0),
  }));

  test.each([
    ["count ~ poisson(x + calm + fe(zone))", "count ~ poisson(x + fe(zone))", "calm == 0", ["b_calm"]],
    ["count ~ nb(x + calm)", "count ~ nb(x)", "calm == 0", ["b_calm"]],
    ["hit ~ bernoulli(x + sure)", "hit ~ bernoulli(x)", "sure == 0", ["b_sure"]],
    ["hit ~ bernoulli(x + sure, link = probit)", "hit ~ bernoulli(x, link = probit)", "sure == 0", ["b_sure"]],
    ["count ~ poisson(x + z + partner)", "count ~ poisson(x + z)", "calm == 0", ["b_z", "b_partner"]],
  ])("%s has no finite estimate, and the rest is the fit of the other rows", (formula, reduced, filter, infinite) => {
    const [fit, rest] = [fitOf(formula, flagged), fitOf(reduced, flagged, { filter })];
    expect(warnings(fit, "Separation")).toContain(`No finite estimate exists for ${infinite.join(", ")}.`);
    for (const name of infinite) expect(fit.summaries.get(name)?.estimate).toBeNaN();
    expect(fit.stats.n).toBe(rest.stats.n);
    expect(fit.stats.log_lik).toBeCloseTo(rest.stats.log_lik, 5);
    for (const key of ["estimate", "se"]) {
      expect(fit.summaries.get("b_x")?.[key]).toBeCloseTo(rest.summaries.get("b_x")?.[key], 6);
    }
  });

  test("two sets of effects can separate rows although no level is all zero", () => {
    // The zero is the only row that joins the two blocks of levels.
    const cells = ["a,p,1", "a,q,4", "b,p,2", "b,q,1", "c,r,3", "c,s,5", "d,r,1", "d,s,7", "a,r,0"];
    const rows = cells.map((cell) => cell.split(",")).map(([g, h, y], at) => ({ g, h, y, x: Math.sin(at * at) }));
    const fit = fitOf("y ~ poisson(x + fe(g) + fe(h))", rows);
    expect([...fit.separated.rows]).toEqual([8]);
    expect(fit.stats.log_lik).toBeCloseTo(fitOf("y ~ poisson(x + fe(g) + fe(h))", rows.slice(0, 8)).stats.log_lik, 6);
  });

  test("a large but finite effect is not separation", () => {
    const rows = withColumns(({ x }, at) => ({ steep: (x > 0 ? 1 : 0) ^ (Math.abs(x) < 0.05 && at % 2) }));
    const fit = fitOf("steep ~ bernoulli(x)", rows);
    expect(fit.verdict.severity).toBe("pass");
    expect(fit.summaries.get("b_x")?.estimate).toBeGreaterThan(10);
  });

  test("complete separation gives no estimates", () => {
    const rows = withColumns(({ x }) => ({ high: x > 0 ? 1 : 0, none: 0 }));
    expect(attempt("high ~ bernoulli(x)", rows).finding).toContain("x predicts high perfectly");
    expect(attempt("none ~ poisson(x)", rows).finding).toContain("none is 0 in every row");
  });
});

test("underdispersed counts take nb to its Poisson limit", () => {
  const [fit, limit] = ["nb", "poisson"].map((family) => fitOf(`wins ~ ${family}(x + z + offset(log(trials)))`));
  expect(warnings(fit, "Boundary")).toContain("shape goes to infinity");
  expect(fit.summaries.get("shape")).toMatchObject({ estimate: Infinity, se: Number.NaN });
  expect(fit.stats.log_lik).toBeCloseTo(limit.stats.log_lik, 6);
  expect(fit.summaries.get("b_x")?.se).toBeCloseTo(limit.summaries.get("b_x")?.se, 7);
});

test("without extra zeros, a predictor of zero inflation goes to its bound and leaves the plain fit", () => {
  const rows = ROWS.filter(({ over }) => over > 0);
  const [fit, plain] = ["zip(x, zi = z)", "poisson(x)"].map((family) => fitOf(`over ~ ${family}`, rows));
  expect(warnings(fit, "Separation")).toContain(`zi is at a bound in ${rows.length} rows`);
  expect(fit.summaries.get("b_zi_z")?.estimate).toBeNaN();
  expect(fit.stats.n).toBe(rows.length);
  expect(fit.summaries.get("b_x")?.estimate).toBeCloseTo(plain.summaries.get("b_x")?.estimate, 7);
});

test("a perfect fit has no standard errors, and a saturated one no estimates", () => {
  const fit = fitOf(
    "exact ~ normal(x)",
    withColumns(({ x }) => ({ exact: 1 + 3 * x })),
  );
  expect(fit.summaries.get("b_x")).toMatchObject({ estimate: expect.closeTo(3, 10), se: Number.NaN });
  expect(attempt("y ~ normal(x + fe(unit:time))").finding).toContain("fits any data exactly");
});
