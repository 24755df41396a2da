// A code cache is used only for the bundle that it was made from.
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadBundle } from "../../cli/cached-bundle.ts";
import { COMMAND, project, ROOT } from "./command.ts";

const bundleOf = (letter: string) =>
  `module.exports = { main: () => console.log("${letter}") };// ${letter.repeat(64)}`;

test("the build leaves a cache", () => {
  expect(existsSync(join(ROOT, "dist/cli.cjs.cache"))).toBe(true);
});

test("the cache of another bundle of the same length is ignored", () => {
  const here = project({ "cli.cjs": bundleOf("a") });
  here.write("cli.cjs.cache", loadBundle(here.path("cli.cjs")).makeCache());
  here.write("cli.cjs", bundleOf("b"));
  copyFileSync(COMMAND, here.path("launch.cjs"));
  // V8 takes a cache only under the flags that made it.
  const { stdout } = spawnSync(process.execPath, [...process.execArgv, here.path("launch.cjs")], { encoding: "utf8" });
  expect(stdout).toBe("b\n");
});
