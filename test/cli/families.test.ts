import { join } from "node:path";
import { expect, test } from "vitest";
import { project, ROOT, specOf } from "./command.ts";

const GEOMETRIC =
  "support: count\nparameters:\n  mu: {link: log}\nlog_density: y * log(mu) - (y + 1) * log1p(mu)\nmean: 1 / mu\n";

test("family check passes the example", () => {
  const { status, stdout } = project().run("family", "check", join(ROOT, "specs/families/generalised-poisson.yaml"));
  expect([status, stdout.match(/^ {2}ok /gm)?.length]).toEqual([0, 6]);
});

test("family check shows a mistake at its line", () => {
  const { status, stdout, stderr } = project({ "my family.yaml": GEOMETRIC }).run("family", "check", "my family.yaml");
  expect(status).toBe(2);
  expect(stdout).toMatch(/ok +total.*FAILED +mean/s);
  expect(stderr).toContain("my family.yaml:5:7");
});

test("calibrate writes its ranks and their plots", () => {
  const folder = project({
    "spec.yaml": specOf("count ~ poisson(heat)", "    priors:\n      Intercept: normal(1, 1)\n      b: normal(0, 1)\n"),
  });
  expect(folder.run("calibrate", "spec.yaml", "--runs", "20").status).toBe(0);
  const { quantities } = JSON.parse(folder.read("out/spec-calibration/calibration.json")).models.main;
  expect(quantities.map(({ name, ranks }) => [name, ranks.length])).toEqual([
    ["b_Intercept", 20],
    ["b_heat", 20],
    ["log likelihood", 20],
  ]);
  expect(folder.read("out/spec-calibration/calibration.html").match(/<svg/g)).toHaveLength(3);
});

test.each([
  [["--runs", "3"], "", "number of runs"],
  [[], "    priors: {b: flat}\n", "flat prior of b_heat"],
  [[], "    method: ml\n", "has no priors"],
])("calibrate refuses %j with %j", (flags, more, text) => {
  const { status, stderr } = project({ "spec.yaml": specOf("count ~ poisson(heat)", more) }).run(
    "calibrate",
    "spec.yaml",
    ...flags,
  );
  expect([status, stderr]).toEqual([2, expect.stringContaining(text)]);
});
