// Runs the built command on each usual kind of fit, then saves its code cache: V8 compiles a function only when it is first called.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { loadBundle } from "../cli/cached-bundle.ts";

const path = resolve("dist/cli.cjs");
const out = mkdtempSync(join(tmpdir(), "tildefit-warm-up-"));
const { exports: command, makeCache } = loadBundle<typeof import("../cli/main.ts")>(path);

const absorbing = (formula: string) => ({ formula, method: "ml", errors: { type: "cluster", by: "patient" } });
const ML_SPEC = {
  data: resolve("specs/data/epilepsy.csv"),
  models: {
    squares: absorbing("count ~ normal(zBase:visit + fe(patient) + fe(visit))"),
    counts: absorbing("count ~ poisson(zBase:visit + fe(patient) + fe(visit))"),
  },
};

async function warmUp(): Promise<void> {
  const mlSpec = join(out, "ml.yaml");
  writeFileSync(mlSpec, JSON.stringify(ML_SPEC));
  await command.main(["run", "specs/sleepstudy.yaml", "--model", "slopes", "--no-report", "--out", join(out, "hmc")]);
  await command.main(["run", mlSpec, "--no-report", "--out", join(out, "ml")]);
  rmSync(out, { recursive: true });
  writeFileAtomic.sync(`${path}.cache`, makeCache());
}

void warmUp();
