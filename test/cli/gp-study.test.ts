import { expect, test } from "vitest";
import { constants, FITTED, FRESH, largestGap, RESPONSE, reference, simulate } from "../analysis/gp/fits.ts";
import { specText } from "../models.ts";
import { project } from "./command.ts";

test("a study ranks drivers in each subset, and held-out countries expose a leak", () => {
  // A country's effect has nothing to do with its covariate, which only identifies it.
  const effects = [2, -1, 0, -2, 1, 2, -2, 0, 1, -1, 2, -2];
  const table = simulate(120, (normal, at) => {
    const [rain, country] = [normal(), at % 12];
    const y = effects[country] + Math.sin(2 * rain) + 0.2 * normal();
    return { country: `<k${country}>`, wet: +(at < 60), people: at, rain, index: country, idle: normal(), y };
  });
  const spec = specText(
    { formula: "y ~ normal(gp(columns(rain, idle)))", method: "ml" },
    {
      subsets: { wet: "wet == 1" },
      validate: { splits: 4, units: { by: "country", folds: 3 } },
      drivers: { curves: 2, totals: { of: "people", by: "country" } },
    },
  );
  const { run, results, read } = project({ "spec.yaml": spec, "table.csv": table });
  const { status, stdout } = run("run", "spec.yaml");
  expect(status).toBe(0);
  expect(stdout).toMatch(/main, all: index .*, rain .*, idle/);

  const { drivers, validation } = results();
  const rankings = drivers.rankings.map(({ subset, n, refits, inputs }) => [
    subset,
    n,
    refits,
    inputs.map(({ input }) => input),
  ]);
  expect(rankings).toEqual([
    ["all", 120, 4, ["index", "rain", "idle"]],
    ["wet", 60, 4, ["index", "rain", "idle"]],
  ]);
  expect(drivers.totals.groups[0]).toEqual({ label: "<k11>", total: 650, rows: 10 });
  const [random, countries] = ["splits", "units"].map(
    (wanted) => validation.runs.find(({ subset, scheme }) => subset === "all" && scheme === wanted).scores,
  );
  expect(random.model.rmse.value).toBeLessThan(random.linear.rmse.value / 2);
  expect(countries.model.rmse.value).toBeGreaterThan(2 * random.model.rmse.value);

  const page = read("out/spec/report.html");
  for (const caption of [
    "Permutation importance",
    "The relevance γ",
    "along each leading input",
    "Predicted against observed",
    "The total of people",
  ]) {
    expect(page).toContain(caption);
  }
  expect(page).not.toMatch(/NaN|undefined|<k11>/);
});

test("intervals that overfitting makes too narrow are called so, on held-out rows and in predictions", () => {
  const table = simulate(30, (normal) =>
    Object.fromEntries([..."abcdefghijklmnopqrsty"].map((name) => [name, normal()])),
  );
  const model = { formula: "y ~ normal(gp(all_but(y)))", method: "ml" };
  const { run, read } = project({ "spec.yaml": specText(model, { validate: { kfold: 3 } }), "table.csv": table });
  const said = /too sure of itself: its 95% intervals held only \d/;
  expect(run("run", "spec.yaml").stdout).toMatch(said);
  expect(read("out/spec/report.html")).toMatch(said);
  expect(run("predict", "out/spec", "table.csv").stderr).toContain("23 hyperparameters were tuned on only 30 rows");
});

test("a saved fit predicts scikit-learn's mean, with latent and predictive SD", () => {
  const { parameters, mean, predictiveSd } = reference.kernels["dot + ard"];
  const model = {
    formula: "y ~ normal(0 + gp(e1, e2, e3, c1, kernel = dot + ard))",
    method: "ml",
    priors: constants(parameters),
  };
  const { run } = project({ "spec.yaml": specText(model, RESPONSE), "table.csv": FITTED, "new.csv": FRESH });
  expect(run("run", "spec.yaml", "--no-report").status).toBe(0);
  const [header, ...rows] = run("predict", "out/spec/fits/main.fit", "new.csv")
    .stdout.trim()
    .split("\n")
    .map((line) => line.split(","));
  const column = (name: string): number[] => rows.map((row) => Number(row[header.indexOf(name)]));
  expect(largestGap(column("expected"), mean)).toBeLessThan(1e-5);
  expect(largestGap(column("predictive_sd"), predictiveSd)).toBeLessThan(1e-5);
  expect(
    largestGap(
      column("latent_sd").map((sd) => Math.hypot(sd, parameters.sigma)),
      predictiveSd,
    ),
  ).toBeLessThan(1e-5);
});

test.each([
  [
    { formula: "count ~ normal(gp(heat))", search: { starts: 2 } },
    {},
    /"search" applies only to gp\(\) under method: ml/,
  ],
  [{ formula: "count ~ normal(gp(heat))", method: "ml", errors: "robust" }, {}, /Remove "errors"/],
  [{ formula: "count ~ normal(heat)" }, { drivers: { curves: 2 } }, /no model has one/],
])("a key that would be ignored is refused: %j", (model, rest, message) => {
  const { status, stderr } = project({ "spec.yaml": specText(model, rest) }).run("check", "spec.yaml");
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});
