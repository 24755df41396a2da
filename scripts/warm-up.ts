// Runs the built command once, then saves its code cache: V8 compiles a function only when it is first called.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { loadBundle } from "../cli/cached-bundle.ts";

const path = resolve("dist/cli.cjs");
const out = mkdtempSync(join(tmpdir(), "tildefit-warm-up-"));
const { exports: command, makeCache } = loadBundle<typeof import("../cli/main.ts")>(path);
command.main(["run", "specs/sleepstudy.yaml", "--model", "slopes", "--no-report", "--out", out]).then(() => {
  rmSync(out, { recursive: true });
  writeFileAtomic.sync(`${path}.cache`, makeCache());
});
