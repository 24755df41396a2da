// Wrong input exits with 2, and shows its place, its text and a fix.
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { project, specOf, TABLE } from "./command.ts";

function refusal(files: Record<string, string | Uint8Array>, ...args: string[]): string {
  const here = project(files);
  const { status, stderr } = here.run(...args);
  expect(status).toBe(2);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(existsSync(here.path("out"))).toBe(false);
  return stderr;
}

function markedText(message: string): string {
  const [, line, marks] = /^(>.*)\n( +\| +\^+)$/m.exec(message) ?? [];
  return line?.slice(marks.indexOf("^"), marks.length);
}

const spec = (text: string) => ({ "spec.yaml": text });
const withRow = (row: string) => ({ "table.csv": `${TABLE}${row}\n` });
const withPrior = (prior: string) => spec(specOf(undefined, `    priors:\n      ${prior}\n`));

test.each([
  ["a misspelt column", spec(specOf("count ~ poisson(haet)")), "spec.yaml:4:30", "haet", /"heat"/],
  ["a misspelt key", spec(specOf(undefined, "    prors: {}\n")), "spec.yaml:5:5", "prors", /"priors"/],
  ["a misspelt family", spec(specOf("count ~ poison(heat)")), "spec.yaml:4:22", "poison", /"poisson"/],
  ["a misspelt distribution", withPrior("b: norml(0, 1)"), "spec.yaml:6:10", "norml", /"normal"/],
  ["a misspelt prior's name", withPrior("b_haet: normal(0, 1)"), "spec.yaml:6:7", "b_haet", /"b_heat"/],
  ["a negative count", withRow("-2,0.1,r1"), "table.csv:62:1", "-2", /\w/],
  ["a fractional count", withRow("2.5,0.1,r1"), "table.csv:62:1", "2.5", /\w/],
  ["a missing table", spec(specOf().replace("table", "tabel")), "spec.yaml:1:7", "tabel.csv", /"table.csv"/],
  ["a folder as the table", spec(specOf().replace("table.csv", ".")), "spec.yaml:1:7", ".", /table's file/],
  ["a missing family", spec(`${specOf()}families:\n  own: own.txt\n`), "spec.yaml:6:8", "own.txt", /path/],
])("%s", (_, files, place, marked, fix) => {
  const message = refusal(files, "run", "spec.yaml");
  expect(message.split(": error: ")[0]).toBe(place);
  expect(markedText(message)).toBe(marked);
  expect(/^fix: (.*)$/m.exec(message)?.[1]).toMatch(fix);
});

test.each([
  ["an empty table", { "table.csv": "" }, ["spec.yaml"], /^table\.csv.*: error: .*empty/],
  ["a table with only names", { "table.csv": "count,heat,region\n" }, ["spec.yaml"], /^table\.csv: error: .*no rows/],
  ["a missing spec", {}, ["spce.yaml"], /spce\.yaml does not exist.*\n.*"spec\.yaml"/],
  ["a folder as the spec", {}, ["."], /is a folder/],
  ["a spec that is not text", { "spec.yaml": Uint8Array.of(0x80, 0xff) }, ["spec.yaml"], /not UTF-8/],
  ["a missing --data", {}, ["spec.yaml", "--data", "nowhere/x.csv"], /^error: The table nowhere\/x\.csv/],
  ["an unknown model", {}, ["spec.yaml", "--model", "mian"], /no model "mian".*\n.*"main"/],
  ["a fractional seed", {}, ["spec.yaml", "--seed", "1.5"], /seed/],
  ["a seed that is too large", {}, ["spec.yaml", "--seed", "4294967296"], /4,294,967,295/],
  ["an empty --out", {}, ["spec.yaml", "--out", ""], /name is empty/],
])("%s", (_, files, args, pattern) => {
  const message = refusal(files, "run", ...args);
  expect(message).toMatch(pattern);
  expect(message).toMatch(/^fix: \w/m);
});

test.each([
  [[], /Usage/],
  [["run"], /SPEC/],
  [["rnu", "spec.yaml"], /Did you mean run/],
  [["run", "spec.yaml", "--backend", "tpu"], /auto, cpu, gpu/],
  [["check", "spec.yaml", "--dump", "all"], /formula, model/],
])("the arguments %j", (args, pattern) => {
  expect(refusal({}, ...args)).toMatch(pattern);
});

test("a folder that cannot be written is refused before any model is shown or fitted", () => {
  const { status, stdout, stderr } = project().run("run", "spec.yaml", "--out", "table.csv/results");
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toContain("cannot be written to table.csv/results");
});
