// Real fits of the example tables, for the report's tests.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Study } from "../../analysis/fit.ts";
import { fitSpec } from "../../index.ts";

export const exampleTable = (name: string): string =>
  readFileSync(new URL(`../../specs/data/${name}.csv`, import.meta.url), "utf8");

/** `spec` is the whole spec but for its `data` line. */
export async function fitStudy(table: string, spec: string): Promise<Study> {
  const folder = mkdtempSync(join(tmpdir(), "tildefit-report-"));
  try {
    writeFileSync(join(folder, "table.csv"), table);
    writeFileSync(join(folder, "spec.yaml"), `data: table.csv\n${spec}\n`);
    return await fitSpec(join(folder, "spec.yaml"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const fitSleep = (): Promise<Study> =>
  fitStudy(exampleTable("sleepstudy"), "seed: 7\nmodels:\n  sleep:\n    formula: Reaction ~ normal(Days|Subject)");

/** Counts, a binary response, a continuous family on counts, monthly levels, a constant and a run too short to trust. */
export const fitPanel = (): Promise<Study> =>
  fitStudy(
    exampleTable("paper-panel"),
    `filter: year <= 2002
derive:
  any: conflict > 0
models:
  counts:
    formula: conflict ~ nb(TA|region + (1|month_year))
  onset:
    formula: any ~ bernoulli(TA + (1|year))
  linear:
    formula: conflict ~ normal(TA + DL)
    priors:
      b_DL: constant(0.25)
  hasty:
    formula: conflict ~ poisson(TA)
    sampler: {draws: 30}`,
  );
