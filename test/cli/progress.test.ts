// The progress display, on a clock that the test sets.
import { afterEach, expect, test, vi } from "vitest";
import { showProgress } from "../../cli/progress.ts";

function display(isTTY: boolean) {
  const written: string[] = [];
  let time = 0;
  const { update, close } = showProgress({ isTTY, columns: 80, write: (text) => written.push(text) }, () => time);
  const at = (seconds: number, phase: string, done: number) => {
    time = seconds;
    update({ model: "m", phase, done, total: 100 });
  };
  return { written, at, close };
}

afterEach(() => vi.unstubAllEnvs());

test("a log gets ever fewer lines, with the time left at the current phase's rate", () => {
  const { written, at } = display(false);
  for (let second = 0; second < 10; second++) at(second, "warm-up", 10 * second);
  for (let second = 10; second < 20; second++) at(second, "sampling", (second - 10) / 2);
  expect(written).toEqual(["m: warm-up 20%, 8 s left\n", "m: warm-up 60%, 4 s left\n", "m: sampling 2%, 3 min left\n"]);
});

test("a terminal gets a bar, which is erased at the end", async () => {
  vi.stubEnv("TERM", "xterm");
  const { written, at, close } = display(true);
  await vi.dynamicImportSettled();
  at(0, "sampling", 0);
  at(1, "sampling", 50);
  expect(written.join("")).toContain(`${"█".repeat(12)}${"░".repeat(12)} m: sampling 50%, 1 s left`);
  written.length = 0;
  close();
  expect(written.join("")).toContain("\x1b[2K");
});
