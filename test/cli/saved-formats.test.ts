// Fits that an earlier version saved still open, and predict what they did then. A change that fails here needs a new
// format number and a migration.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { project, ROOT } from "./command.ts";

const FOLDER = join(ROOT, "test/cli/fixtures/format-1");
const expectedIn = (csv: string) =>
  Papa.parse<{ expected: number }>(csv, { header: true, dynamicTyping: true, skipEmptyLines: true }).data.map(
    (row) => row.expected,
  );

// The sampled model draws the effects of new years, and a later version may draw them differently.
test.each([
  ["bayes", 0.1],
  ["ml", 1e-6],
  ["gp", 1e-6],
] as const)("a %s fit of format 1", (model, tolerance) => {
  const here = project();
  const run = here.run("predict", join(FOLDER, `${model}.fit`), join(FOLDER, "new.csv"), "--out", "now.csv");
  // The sampled fit has too few draws to pass its checks, which keeps its file small.
  expect(run.status, run.stderr).toBe(model === "bayes" ? 3 : 0);
  const [now, then] = [here.read("now.csv"), readFileSync(join(FOLDER, `${model}.csv`), "utf8")].map(expectedIn);
  expect(now).toHaveLength(10);
  for (const [row, value] of then.entries()) expect(Math.abs(now[row] / value - 1)).toBeLessThan(tolerance);
});
