// The library, as a user's program sees it.
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkSpec, fitSpec, formatProblem, InputError, runSpec, writeStudy } from "../../index.ts";
import { project, ROOT } from "../cli/command.ts";

test("fitSpec and writeStudy give the command's files", async () => {
  const here = project();
  await writeStudy(await fitSpec(here.path("spec.yaml")), here.path("library"));
  here.run("run", "spec.yaml", "--out", "command");
  expect(here.contents("library")).toEqual(here.contents("command"));
});

test("a mistake in an object is an InputError with marked text", async () => {
  const spec = { data: project().path("table.csv"), models: { main: { formula: "count ~ poisson(haet)" } } };
  const error = await checkSpec(spec).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(await formatProblem(error.problem)).toMatch(/haet\)"\n.* \^{4}\n/);
  await expect(runSpec(spec)).rejects.toThrow(/no default output folder/);
  await expect(fitSpec(spec, { backend: "cuda" })).rejects.toThrow(/no back end "cuda"/);
});

test("the manual's example type-checks and runs against the built package", () => {
  const example = /```ts\n([\s\S]*?)```/.exec(readFileSync(join(ROOT, "docs/api.md"), "utf8"))?.[1];
  const here = project({
    "example.mts": `${example}\n// @ts-expect-error A type that had not resolved would allow this.\nfit.draws.nothing;\n`,
  });
  for (const part of ["package.json", "dist"]) {
    cpSync(join(ROOT, part), here.path(`node_modules/tildefit/${part}`), { recursive: true });
  }
  cpSync(join(ROOT, "specs/data"), here.path("specs/data"), { recursive: true });
  const node = (...args: string[]) => spawnSync(process.execPath, args, { cwd: here.path("."), encoding: "utf8" });
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  expect(node(tsc, "--strict", "--module", "nodenext", "--target", "es2022", "example.mts").stdout).toBe("");
  const { stdout, stderr } = node("example.mjs");
  expect(stderr).toBe("");
  // Reaction times slow by about 10 ms a day.
  expect(Math.abs(Number(stdout) - 10)).toBeLessThan(2);
  expect(here.list("out/logistic")).toContain("report.html");
});
