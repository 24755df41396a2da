// A run never leaves a mixed or broken set of results, and never replaces a file of the user's.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { COMMAND, project, SECOND_MODEL, specOf } from "./command.ts";

function afterOneRun(spec = specOf()) {
  const here = project({ "spec.yaml": spec });
  expect(here.run("run", "spec.yaml").status).toBe(0);
  return { here, earlier: here.contents("out/spec") };
}

test("a rerun replaces the earlier set, and leaves the user's other files", () => {
  const { here } = afterOneRun();
  here.write("out/spec/draws/mine.csv", "mine");
  expect(here.run("run", "spec.yaml", "--seed", "2", "--no-report").stdout).toContain("report.html was removed");
  expect(here.list("out/spec")).toEqual(["draws/main.csv", "draws/mine.csv", "fits/main.fit", "results.json"]);
  expect(here.results().seed).toBe(2);
});

test.each(["SIGINT", "SIGKILL"] as const)("%s during a fit leaves the earlier results", async (signal) => {
  const { here, earlier } = afterOneRun();
  here.write("spec.yaml", specOf(undefined, "    sampler: {chains: 64, warmup: 100000}\n"));
  const child = here.start("run", "spec.yaml");
  const [progress] = await once(child.stderr, "data");
  expect(String(progress)).toMatch(/^main: .* \d+%/);
  child.kill(signal);
  expect(await once(child, "exit")).toEqual([null, signal]);
  expect(here.contents("out/spec")).toEqual(earlier);
});

test.skipIf(process.platform === "win32")("running out of room while writing leaves the earlier results", () => {
  const { here, earlier } = afterOneRun();
  const command = [process.execPath, COMMAND, "run", here.path("spec.yaml"), "--seed", "2"];
  const { status, stderr } = spawnSync("sh", ["-c", 'ulimit -f 50; exec "$@"', "sh", ...command], { encoding: "utf8" });
  expect(stderr).toContain("file too large");
  expect(status).toBe(2);
  expect(here.contents("out/spec")).toEqual(earlier);
});

test("a wrong spec leaves the earlier results", () => {
  const { here, earlier } = afterOneRun();
  here.write("spec.yaml", specOf("count ~ poisson(haet)"));
  expect(here.run("run", "spec.yaml").status).toBe(2);
  expect(here.contents("out/spec")).toEqual(earlier);
});

test("a failed fit keeps the good one before it, but not another failed one", () => {
  const { here, earlier } = afterOneRun();
  here.write("spec.yaml", specOf(undefined, "    sampler: {draws: 20}\n"));
  expect(here.run("run", "spec.yaml").stdout).toMatch(/kept in .*earlier-1, because .* of main/);
  expect(here.run("run", "spec.yaml").stdout).not.toContain("kept in");
  expect(here.contents("out/spec/earlier-1")).toEqual(earlier);
});

test("--model writes apart by default, and in the same folder keeps the other models' results", () => {
  const { here, earlier } = afterOneRun(specOf(undefined, SECOND_MODEL));
  here.run("run", "spec.yaml", "--model", "flat");
  expect(here.contents("out/spec")).toMatchObject(earlier);
  expect(here.read("out/spec/only-flat/draws/flat.csv")).toBe(earlier["draws/flat.csv"]);

  expect(here.run("run", "spec.yaml", "--model", "flat", "--out", "out/spec").stdout).toContain("kept in");
  expect(here.list("out/spec/draws")).toEqual(["flat.csv"]);
  expect(here.contents("out/spec/earlier-1")).toEqual(earlier);
});

test("two specs have different default folders, and in one folder the first's results are kept", () => {
  const { here, earlier } = afterOneRun();
  here.write("spec.yml", specOf("count ~ poisson(heat)"));
  here.run("run", "spec.yml");
  expect(here.contents("out/spec")).toEqual(earlier);
  expect(here.run("run", "spec.yml", "--out", "out/spec").stdout).toContain("another spec, spec.yaml");
  expect(here.contents("out/spec/earlier-1")).toEqual(earlier);
});

test.each(["report.html", "results.json", "draws/main.csv"])("the user's own %s is refused before fitting", (file) => {
  const here = project({ [`mine/${file}`]: "{}" });
  const { status, stdout, stderr } = here.run("run", "spec.yaml", "--out", "mine");
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toContain("is in the way");
  expect(here.contents("mine")).toEqual({ [file]: "{}" });
});

test("a report that the user has edited is not replaced", () => {
  const { here } = afterOneRun();
  here.write("out/spec/report.html", "edited");
  expect(here.run("run", "spec.yaml").stderr).toContain("has changed since tildefit wrote it");
  expect(here.read("out/spec/report.html")).toBe("edited");
});

test("a results.json cannot claim a file outside its folder", () => {
  const { here } = afterOneRun();
  const results = here.results();
  here.write("out/notes.txt", "mine");
  here.write("out/spec/results.json", JSON.stringify({ ...results, files: { ...results.files, "../notes.txt": 4 } }));
  expect(here.run("run", "spec.yaml").status).toBe(0);
  expect(here.read("out/notes.txt")).toBe("mine");
});
