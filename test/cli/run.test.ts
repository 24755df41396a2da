// What the commands print and write when the input is right.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { project, ROOT, SECOND_MODEL, specOf, TABLE } from "./command.ts";

test("a run prints the model and a summary, and writes results that agree with its draws", () => {
  const table = `${TABLE}3,NA,r1\n`;
  const here = project({ "table.csv": table });
  const { status, stdout } = here.run("run", "spec.yaml");
  expect(status).toBe(0);
  expect(stdout).toContain("log(mu) = b_Intercept + b_heat·heat + r_region[j,Intercept]");
  expect(stdout).toMatch(/b_heat ~ normal\(.*default prior/);
  expect(stdout).toContain("Rows: 60 used, 1 dropped for missing values in heat (line 62)");
  expect(stdout).toMatch(/^ {2}sd_region__Intercept +\d/m);
  expect(stdout).not.toContain("r_region[r0");
  expect(stdout).toContain("Verdict: passed");
  expect(stdout).toContain(`Wrote ${join("out", "spec", "report.html")}`);
  expect(here.list("out/spec").filter((file) => !file.startsWith("manuscript/"))).toEqual([
    "draws/main.csv",
    "fits/main.fit",
    "report.html",
    "results.json",
  ]);

  const results = here.results();
  const { stats, parameters, sampler, rows } = results.models.main;
  expect(results).toMatchObject({ format: 1, seed: 1, models: { main: { method: "hmc", backend: "cpu" } } });
  expect(results.data.sha256).toBe(createHash("sha256").update(table).digest("hex"));
  expect(rows.dropped).toEqual([{ number: 62, missing: ["heat"] }]);
  expect(stats.n).toBe(60);
  expect(stats.gradients).toBeGreaterThan(stats.gradients_sampling);
  expect(stats.elpd_loo).toBeLessThan(0);
  expect(Math.min(stats.se_elpd_loo, stats.p_loo)).toBeGreaterThan(0);
  expect(Object.keys(parameters)).toContain("r_region[r0,Intercept]");

  const [header, ...lines] = here.read("out/spec/draws/main.csv").trimEnd().split("\n");
  expect(header).toMatch(/^\.chain,\.iteration,\.draw,b_Intercept,b_heat,/);
  expect(lines).toHaveLength(sampler.chains * sampler.draws);
  const mean = lines.reduce((sum, line) => sum + Number(line.split(",")[4]), 0) / lines.length;
  expect(mean).toBeCloseTo(parameters.b_heat.estimate, 6);
});

test("one seed gives the same bytes, and --seed replaces the spec's", () => {
  const here = project({ "spec.yaml": `seed: 7\n${specOf()}` });
  here.run("run", "spec.yaml", "--out", "a");
  here.run("run", here.path("spec.yaml"), "--out", "b", "--seed", "7");
  here.run("run", "spec.yaml", "--out", "c", "--seed", "0");
  expect(here.list("a")).toContain("report.html");
  expect(here.contents("b")).toEqual(here.contents("a"));
  expect(here.results("c").seed).toBe(0);
  expect(here.read("c/draws/main.csv")).not.toBe(here.read("a/draws/main.csv"));
});

test("--no-report skips the page and LOO, and a constant's diagnostics are null", () => {
  const here = project({ "spec.yaml": specOf(undefined, "    priors:\n      b_heat: constant(0.5)\n") });
  expect(here.run("run", "spec.yaml", "--no-report").status).toBe(0);
  expect(here.list("out/spec")).toEqual(["draws/main.csv", "fits/main.fit", "results.json"]);
  const { stats, parameters } = here.results().models.main;
  expect(stats).not.toHaveProperty("elpd_loo");
  expect(parameters.b_heat).toMatchObject({ estimate: 0.5, rhat: null });
});

test("the spec's data starts from the spec's folder, and --data from the working folder", () => {
  const here = project({ "sub/spec.yaml": specOf(), "sub/table.csv": `${TABLE}1,0.5,r0\n` });
  expect(here.run("check", "sub/spec.yaml").stdout).toContain("61 rows");
  expect(here.run("check", "sub/spec.yaml", "--data", "table.csv").stdout).toContain("60 rows");
  expect(existsSync(here.path("sub/out"))).toBe(false);
});

test("a note on the table reaches the terminal, every model's results and the report", () => {
  const here = project({
    "spec.yaml": `filter: heat >= 0\n${specOf(undefined, SECOND_MODEL)}`,
    "table.csv": `${TABLE}3,NA,r1\n`,
  });
  const note = "The filter left out 1 row where it met a missing value.";
  const { stdout } = here.run("run", "spec.yaml");
  expect(stdout).toContain(note);
  expect(stdout).toMatch(/Verdict: [\s\S]*See also 1 note above/);
  expect(here.read("out/spec/report.html")).toContain("1 note on model flat");
  expect(here.results().models).toMatchObject({ main: { notes: [note] }, flat: { notes: [note] } });
  expect(here.read("out/spec/report.html")).toContain(note);
});

test("a fit that fails its checks exits with 3, and is still written", () => {
  const here = project({ "spec.yaml": specOf(undefined, "    sampler: {draws: 20}\n") });
  const { status, stdout, stderr } = here.run("run", "spec.yaml");
  expect(status).toBe(3);
  expect(stdout).toMatch(/Verdict: FAILED[\s\S]*Bulk ESS \(failure\)/);
  expect(stderr).toContain("The fit of main failed");
  expect(here.results().models.main.verdict.severity).toBe("failure");
});

test("a model that gives no draws exits with 3, and costs the others nothing", () => {
  const family = "families:\n  void:\n    support: real\n    parameters: {mu: {link: identity}}\n";
  const spec = `${specOf("count ~ void(heat)", SECOND_MODEL)}${family}    log_density: log(-1 - (y - mu)^2)\n`;
  const here = project({ "spec.yaml": spec });
  expect(here.run("run", "spec.yaml").status).toBe(3);
  expect(here.results().failed_models.main.finding).toContain("not finite");
  expect(here.list("out/spec").filter((file) => !file.startsWith("manuscript/"))).toEqual([
    "draws/flat.csv",
    "fits/flat.fit",
    "report.html",
    "results.json",
  ]);
});

test("a closed pipe does not stop a run", async () => {
  const here = project();
  const child = here.start("run", "spec.yaml");
  child.stdout.destroy();
  child.stderr.destroy();
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(here.results().models).toHaveProperty("main");
});

test("control characters in a title or a label never reach the terminal", () => {
  const here = project({
    "spec.yaml": `title: "a\\e[2Jb"\n${specOf("count ~ poisson(region)")}`,
    "table.csv": TABLE.replaceAll("r5", "r5\x1b[31m\x9b"),
  });
  const { stdout } = here.run("run", "spec.yaml", "--no-report");
  expect(stdout).toContain("a\ufffd[2Jb");
  expect(stdout).toContain("b_regionr5\ufffd[31m");
  expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});

test.each([
  ["formula", /^count ~ poisson\(heat \+ \(1 \| region\)\)\n$/],
  ["model", /"name": "sd_region__Intercept"/],
  ["graph", /^program density/],
  ["simplified", /^program density/],
  ["gradient", /^program gradient/],
  ["kernels", /^vector position/],
  ["wasm", /^\(module/],
  ["wgsl", /@compute/],
])("check --dump %s prints that stage", (stage, pattern) => {
  const { status, stdout } = project().run("check", "spec.yaml", "--dump", stage);
  expect(status).toBe(0);
  expect(stdout).toMatch(pattern);
});

test("--version prints the package's version", () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  expect(project().run("--version")).toMatchObject({ status: 0, stdout: `${version}\n` });
});

const examples = readdirSync(join(ROOT, "specs")).filter((file) => file.endsWith(".yaml"));

test.each(examples)("the example %s runs and converges", (example) => {
  const here = project();
  cpSync(join(ROOT, "specs"), here.path("specs"), { recursive: true, filter: (path) => basename(path) !== "out" });
  // Refits have tests of their own, and the benchmark runs these specs whole.
  const spec = here.path(join("specs", example));
  writeFileSync(spec, stringify({ ...parse(readFileSync(spec, "utf8")), validate: undefined, subsets: undefined }));
  expect(here.run("run", spec, "--out", "example").status).toBe(0);
  const isSimulated = /^(paper|simulated)-/.test(here.results("example").data.file);
  expect(/<h1>[^<]*SIMULATED/.test(here.read("example/report.html"))).toBe(isSimulated);
});
