import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { checkSpec } from "../../index.ts";
import { EXPECTED } from "../analysis/ml/fits.ts";
import { project } from "./command.ts";

const TABLE_URL = new URL("../analysis/ml/fixtures/panel.csv", import.meta.url);
const TABLE = readFileSync(TABLE_URL);
const SPEC = `data: table.csv
panel: {unit: unit, time: time, lat: lat, lon: lon}
models:
  linear:
    formula: y ~ normal(x + z + lat + fe(unit) + fe(time))
    method: ml
    errors: {type: conley, km: 300, lags: 3}
  counts:
    formula: count ~ poisson(x + z + offset(log(pop)) + fe(unit) + fe(time))
    method: ml
`;

test("a run by maximum likelihood reaches the terminal, results.json and the report", () => {
  const { run, results, read } = project({ "spec.yaml": SPEC, "table.csv": TABLE });
  const { status, stdout } = run("run", "spec.yaml");
  expect(status).toBe(0);
  expect(stdout).toMatch(/b_lat .* collinear, left out/);
  expect(stdout).toContain("within 300 km (uniform kernel");

  const { linear, counts } = results().models;
  expect(linear).toMatchObject({ method: "ml", errors: { km: 300, time_kernel: "bartlett" } });
  expect(linear.parameters.b_x.se).toBeCloseTo(EXPECTED.cases.conley.parameters.b_x.se, 8);
  expect(linear.parameters.b_lat).toMatchObject({ estimate: null, remark: "collinear, left out" });
  expect(counts.parameters.b_x.se).toBeCloseTo(EXPECTED.cases["clustered poisson"].parameters.b_x.se, 6);
  expect(counts.separated.levels).toEqual({ "fe(unit)": ["7"], "fe(time)": ["3"] });

  expect(counts.rows.used).toBe(counts.stats.n);

  const page = read("out/spec/report.html");
  expect(page).toContain(`The model uses ${counts.stats.n} of the`);
  expect(page).toContain("Conley, 300 km, 3 lags");
  expect(read("out/spec/manuscript/table-linear-residuals.tex")).toContain("{lrrp{0.45\\linewidth}}");
  expect(page).toContain("Cutoff (km)");
  expect(page).not.toMatch(/NaN|undefined/);
});

test("a model is told of its own derived columns, and of a lagged response beside effects of units", async () => {
  const formulas = {
    dynamic: "y ~ normal(lag(y) + fe(unit))",
    periods: "y ~ normal(lag(y) + fe(time))",
    ratio: "y ~ normal(lag(x) + twice + fe(unit))",
  };
  const { models } = await checkSpec({
    data: fileURLToPath(TABLE_URL),
    panel: { unit: "unit", time: "time" },
    derive: { share: "z / mean(x - mean(x), by = unit)", twice: "2 * share" },
    models: Object.fromEntries(Object.entries(formulas).map(([name, formula]) => [name, { formula, method: "ml" }])),
  });
  const told = (words) => models.map(({ model }) => model.notes.some((note) => note.includes(words)));
  expect(told("Nickell")).toEqual([true, false, false]);
  expect(told("The divisor")).toEqual([false, false, true]);
});

test("one cluster is refused before any fit", () => {
  const { run } = project({ "spec.yaml": `filter: unit == 1\n${SPEC}`, "table.csv": TABLE });
  const { status, stderr } = run("check", "spec.yaml");
  expect(status).toBe(2);
  expect(stderr).toContain("all rows used are in one cluster");
});
