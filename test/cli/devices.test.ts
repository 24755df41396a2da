// What the command says of GPUs, and when it loads Dawn.
import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { hasGpu } from "../gpu.ts";
import { COMMAND, project } from "./command.ts";

const LIST_LIBRARIES = 'process.on("exit", () => console.log(process.report.getReport().sharedObjects.join()))';

function run(args: string[], env = {}) {
  const { path } = project({ "list.cjs": LIST_LIBRARIES });
  const options = { cwd: path("."), env: { ...process.env, ...env }, encoding: "utf8" } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, ["-r", "./list.cjs", COMMAND, ...args], options);
  return { status, stdout, stderr, hasDawn: stdout.includes("dawn.node") };
}

test("a small run never loads Dawn", () => {
  expect(run(["run", "spec.yaml", "--no-report"])).toMatchObject({ status: 0, hasDawn: false });
});

describe.runIf(hasGpu && process.platform === "linux")("on Linux", () => {
  const withoutDriver = { VK_ICD_FILENAMES: "no-such-driver.json", VK_DRIVER_FILES: "no-such-driver.json" };

  test("devices lists the adapter with its limits", () => {
    const { status, stdout, hasDawn } = run(["devices"]);
    expect([status, hasDawn]).toEqual([0, true]);
    expect(stdout).toMatch(/which --backend gpu uses\n {2}Limits: [\d,]+ MiB a binding/);
  });

  test("without a driver, devices and a run on the GPU both say what to install", () => {
    const advice = expect.stringMatching(/found no GPU.*Install your GPU's Vulkan driver/s);
    expect(run(["devices"], withoutDriver)).toMatchObject({ status: 0, stdout: advice });
    expect(run(["run", "spec.yaml", "--backend", "gpu"], withoutDriver)).toMatchObject({ status: 2, stderr: advice });
  });
});
