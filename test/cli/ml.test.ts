import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { EXPECTED } from "../analysis/ml/fits.ts";
import { project } from "./command.ts";

const TABLE = readFileSync(new URL("../analysis/ml/fixtures/panel.csv", import.meta.url));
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

  const page = read("out/spec/report.html");
  expect(page).toContain("Cutoff (km)");
  expect(page).not.toMatch(/NaN|undefined/);
});

test("one cluster is refused before any fit", () => {
  const { run } = project({ "spec.yaml": `filter: unit == 1\n${SPEC}`, "table.csv": TABLE });
  const { status, stderr } = run("check", "spec.yaml");
  expect(status).toBe(2);
  expect(stderr).toContain("all rows used are in one cluster");
});
