// Swapping sets of files, when a move fails or a signal comes.
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { Staging } from "../../study/staging.ts";
import { project, ROOT } from "../cli/command.ts";

test("a move that fails puts every earlier file back", () => {
  const here = project({ "out/a": "old", "out/blocked": "a file where a folder is needed" });
  const before = here.contents("out");
  const staging = new Staging(here.path("out"));
  staging.write("a", ["new"]);
  staging.write("blocked/b", ["new"]);
  expect(() => staging.swap(["a"])).toThrow(/blocked/);
  staging.discard();
  expect(here.contents("out")).toEqual(before);
});

test("a dead run's hidden folder is removed, and a live run's is left", () => {
  const live = `.tildefit-staging-${process.pid}-abcdef/a`;
  const dead = `.tildefit-staging-${spawnSync(process.execPath, ["-v"]).pid}-abcdef/a`;
  const here = project({ [`out/${live}`]: "", [`out/${dead}`]: "" });
  new Staging(here.path("out")).discard();
  expect(here.list("out")).toEqual([live]);
});

test.skipIf(process.platform === "win32")("a signal takes effect after the work, and is not lost", () => {
  const script = `
    import { writeSync } from "node:fs";
    import { withoutInterruption } from "./study/staging.ts";
    await withoutInterruption(() => { process.kill(process.pid, "SIGTERM"); writeSync(1, "finished"); });`;
  const args = ["--import", "tsx", "--input-type=module", "--eval", script];
  expect(spawnSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" })).toMatchObject({
    stdout: "finished",
    signal: "SIGTERM",
  });
});
