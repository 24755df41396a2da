// A rerun fits only what changed, and never serves a stale fit.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { InputError } from "../../core/problem.ts";
import { loadFit } from "../../study/saved-fit.ts";
import { project, SECOND_MODEL, specOf, TABLE } from "./command.ts";

const SPEC = `derive:\n  warmth: heat + 1\n${specOf("count ~ poisson(warmth + (1|region))", SECOND_MODEL)}`;

/** The models that a run fits anew. */
function fitted(here, ...flags) {
  const { stdout, status } = here.run("run", "spec.yaml", "--no-report", ...flags);
  expect(status).toBe(0);
  return [...stdout.matchAll(/^Fit of (\w+):.* in [\d.]+ s$/gm)].map(([, name]) => name);
}

test("a rerun reuses every fit, and writes what a fresh run would", () => {
  const here = project({ "spec.yaml": SPEC });
  expect(fitted(here)).toEqual(["main", "flat"]);
  expect(here.run("run", "spec.yaml").stdout.match(/unchanged since/g)).toHaveLength(2);
  const reused = here.contents("out/spec");
  expect(here.run("run", "spec.yaml", "--fresh").stdout).not.toContain("unchanged since");
  expect(here.contents("out/spec")).toEqual(reused);
});

test.each([
  ["a comment", { "spec.yaml": `# Second try\n${SPEC}` }, [], []],
  ["a derived column", { "spec.yaml": SPEC.replace("heat + 1", "heat + 2") }, [], ["main"]],
  ["a prior", { "spec.yaml": `${SPEC}    priors:\n      b: normal(0, 1)\n` }, [], ["flat"]],
  ["a sampler setting", { "spec.yaml": `${SPEC}    sampler: {warmup: 200}\n` }, [], ["flat"]],
  ["one label", { "table.csv": TABLE.replace("r1\n", "r2\n") }, [], ["main"]],
  ["one count", { "table.csv": TABLE.replace("\n0,", "\n1,") }, [], ["main", "flat"]],
  ["the seed", {}, ["--seed", "2"], ["main", "flat"]],
])("changing %s refits the models that depend on it", (_, files, flags, expected) => {
  const here = project({ "spec.yaml": SPEC });
  fitted(here);
  for (const [file, text] of Object.entries(files)) here.write(file, text);
  expect(fitted(here, ...flags)).toEqual(expected);
});

test("a family's file is part of the key, and travels with the saved fit", () => {
  const family = (rate) =>
    `support: count\nparameters: {mu: {link: log}}\nlog_density: y * log(${rate}) - ${rate} - lgamma(y + 1)\n`;
  const here = project({
    "spec.yaml": `families:\n  own: own.yaml\n${specOf("count ~ own(heat)")}`,
    "own.yaml": family("mu"),
  });
  fitted(here);
  here.write("own.yaml", family("2 * mu"));
  expect(fitted(here)).toEqual(["main"]);
  const { spec, entry, fit } = loadFit(here.path("out/spec/fits/main.fit"));
  expect([spec.families[0].name.value, entry.name.value]).toEqual(["own", "main"]);
  expect(Object.fromEntries(fit.summaries)).toEqual(here.results().models.main.parameters);
});

test("a damaged fit is refused when opened, and fitted again by a run", () => {
  const here = project();
  fitted(here);
  const path = here.path("out/spec/fits/main.fit");
  const bytes = readFileSync(path);
  bytes[bytes.length - 3] ^= 1;
  writeFileSync(path, bytes);
  expect(() => loadFit(path)).toThrow(/cut short or damaged/);
  expect(() => loadFit(here.path("table.csv"))).toThrow(InputError);
  expect(fitted(here)).toEqual(["main"]);
});

test("a model that stops with an error loses no other", () => {
  const huge = "  huge:\n    formula: count ~ poisson((1|id))\n    sampler: {chains: 64, draws: 100000}\n";
  const table = `count,heat,region,id\n${Array.from({ length: 120 }, (_, row) => `${row % 4},${row % 7},r${row % 6},${row}\n`).join("")}`;
  const here = project({ "spec.yaml": specOf(undefined, huge), "table.csv": table });
  expect(here.run("run", "spec.yaml").status).toBe(3);
  const { models, failed_models } = here.results();
  expect(Object.keys(models)).toEqual(["main"]);
  expect(failed_models.huge.finding).toContain("GiB");
});

test("a fit by maximum likelihood made without a report does not cost a later report its influential rows", () => {
  const here = project({ "spec.yaml": `${specOf("count ~ poisson(heat + fe(region))")}    method: ml\n` });
  fitted(here);
  expect(here.run("run", "spec.yaml", "--no-report").stdout).toContain("unchanged since");
  here.run("run", "spec.yaml");
  expect(here.results().models.main.checks.influential).toHaveLength(8);
});
