// The portable archive, unpacked in an empty folder and run with no Node on the PATH.
import { execFileSync, spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { project, ROOT, specOf } from "../cli/command.ts";
import { hasGpu } from "../gpu.ts";

test.runIf(hasGpu && process.platform === "linux" && process.arch === "x64")("the archive holds all it needs", () => {
  const { path, results } = project({
    "spec.yaml": specOf("count ~ poisson(heat)"),
    "curve.yaml": specOf("count ~ normal(gp(heat))", "    method: ml\n"),
  });
  execFileSync(process.execPath, ["--import", "tsx", "scripts/pack-gpu.ts", path("archive.tar.gz")], { cwd: ROOT });
  execFileSync("tar", ["xzf", "archive.tar.gz"], { cwd: path(".") });
  const options = { cwd: path("."), env: { ...process.env, PATH: "/nowhere" }, encoding: "utf8" } as const;
  const run = (...args: string[]) => spawnSync(path("tildefit-gpu/run"), args, options);

  expect(run("tildefit", "run", "spec.yaml", "--backend", "gpu")).toMatchObject({ status: 0 });
  expect(results().models.main.backend).toBe("gpu");
  // Its worker threads load a bundle that a plain run does not.
  expect(run("tildefit", "run", "curve.yaml", "--no-report")).toMatchObject({ status: 0 });
  expect(run("--rows", "many")).toMatchObject({ status: 1, stderr: expect.stringContaining("Give a whole number") });
});
