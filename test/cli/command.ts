// Runs the built command in a folder of its own, as a user would.
import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const COMMAND = join(ROOT, JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).bin.tildefit);

/** Sixty counts in six groups, on lines 2 to 61. */
export const TABLE = `count,heat,region\n${Array.from(
  { length: 60 },
  (_, row) => `${((row * 7) % 5) + (row % 6)},${((row * 13) % 10) / 10},r${row % 6}\n`,
).join("")}`;

/** A spec of `table.csv`, whose first formula is on line 4. `more` goes on after that line. */
export const specOf = (formula = "count ~ poisson(heat + (1|region))", more = "") =>
  `data: table.csv\nmodels:\n  main:\n    formula: ${formula}\n${more}`;

export const SECOND_MODEL = "  flat:\n    formula: count ~ poisson(heat)\n";

/** A temporary folder with `spec.yaml`, `table.csv` and `files`. Its name has a space, as users' folders do. */
export function project(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "tildefit test "));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = (file: string) => join(folder, file);
  const write = (file: string, content: string | Uint8Array) => {
    mkdirSync(dirname(path(file)), { recursive: true });
    writeFileSync(path(file), content);
  };
  for (const [file, content] of Object.entries({ "spec.yaml": specOf(), "table.csv": TABLE, ...files })) {
    write(file, content);
  }
  const read = (file: string) => readFileSync(path(file), "utf8");
  /** Every file under a folder, hidden ones too. */
  const list = (under: string) =>
    readdirSync(path(under), { recursive: true, encoding: "utf8" })
      .filter((file) => statSync(path(join(under, file))).isFile())
      .map((file) => file.replaceAll("\\", "/"))
      .sort();
  return {
    path,
    write,
    read,
    list,
    contents: (under: string) => Object.fromEntries(list(under).map((file) => [file, read(join(under, file))])),
    results: (under = "out/spec") => JSON.parse(read(join(under, "results.json"))),
    run: (...args: string[]) =>
      spawnSync(process.execPath, [COMMAND, ...args], { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 26 }),
    start: (...args: string[]) => spawn(process.execPath, [COMMAND, ...args], { cwd: folder }),
  };
}
