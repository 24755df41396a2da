// Validation by refitting, from a spec to its scores. All tables are simulated.
import { expect, test } from "vitest";
import { Refitter } from "../../analysis/validation/refitter.ts";
import { scoresByForecaster } from "../../analysis/validation/summary.ts";
import { largestCount } from "../../analysis/validation/unit-bins.ts";
import { Random } from "../../core/random.ts";
import { VARIATES } from "../../core/variates.ts";
import { checkSpec, fitSpec } from "../../index.ts";
import { fitModel } from "../../study/fit-model.ts";
import { loadSpec } from "../../study/load.ts";
import { TASKS } from "../../study/tasks.ts";
import { Workers } from "../../study/workers.ts";
import { project } from "../cli/command.ts";
import { csvOf, modelOf } from "../models.ts";
import { grid, MOST_ERRORS, sum } from "../monte-carlo.ts";

const PANEL = { unit: "g", time: "t" };
const ml = (formula: string) => ({ formula, method: "ml" });
const specFor = (rows, models, rest) => ({
  data: project({ "table.csv": csvOf(rows) }).path("table.csv"),
  models,
  ...rest,
});
const validated = async (rows, models, rest) =>
  (await fitSpec(specFor(rows, models, rest), { report: false })).validation;

/** One fold of the first model's first scheme, refitted alone on this thread. */
async function foldOf(input, fold: number, largest?: number) {
  const { spec, whole } = (await loadSpec(input, {})).inputs;
  const here = new Workers(1, () => ({ run: async (task, job) => TASKS[task](job) }));
  const [entry] = spec.models;
  const fitWith = (model, seed) => fitModel(entry, model, { seed, backend: "cpu" }, here);
  const refitter = new Refitter(
    { spec, validation: spec.validation, entry, seed: 1, largestCount: largest },
    whole,
    fitWith,
  );
  return refitter.run({ subset: 0, held: { scheme: 0, fold } });
}

const scoresOf = (run) => Object.fromEntries(scoresByForecaster(run));

/** y = 1 + x + `persistence` × the last y + noise. */
function panelOf(units: number, periods: number, persistence = 0) {
  const random = new Random(11);
  return Array.from({ length: units }, (_, unit) => {
    let y = 0;
    return Array.from({ length: periods }, (_, t) => {
      const x = random.normal();
      y = 1 + x + persistence * y + random.normal();
      return { g: `u${unit}`, t, x, y };
    });
  }).flat();
}

const without = (rows, left) => rows.filter((row) => row !== left);

function ridgeOf(rows, penalty: number) {
  const [x, y] = ["x", "y"].map((name) => sum(rows.map((row) => row[name])) / rows.length);
  const squares = sum(rows.map((row) => (row.x - x) ** 2));
  const slope = sum(rows.map((row) => (row.x - x) * row.y)) / (squares + penalty);
  return { squares, at: (value: number) => y + slope * (value - x) };
}

/** Tries every penalty by really refitting without each row. */
function tunedRidge(rows) {
  const penalties = Array.from({ length: 49 }, (_, at) => ridgeOf(rows, 0).squares * 10 ** (at / 4 - 8));
  const losses = penalties.map((penalty) =>
    sum(rows.map((row) => (row.y - ridgeOf(without(rows, row), penalty).at(row.x)) ** 2)),
  );
  return ridgeOf(rows, penalties[losses.indexOf(Math.min(...losses))]).at;
}

test("leaving out each row of a regression gives PRESS, for the model and both baselines", async () => {
  const rows = panelOf(1, 20);
  const { runs } = await validated(rows, { main: ml("y ~ normal(scale(x))") }, { validate: { kfold: 20 } });
  const [x, y] = ["x", "y"].map((name) => sum(rows.map((row) => row[name])) / 20);
  const squares = sum(rows.map((row) => (row.x - x) ** 2));
  const slope = sum(rows.map((row) => (row.x - x) * row.y)) / squares;
  const rmse = (error) => Math.sqrt(sum(rows.map((row) => error(row) ** 2)) / 20);
  const press = rmse((row) => (row.y - y - slope * (row.x - x)) / (1 - 1 / 20 - (row.x - x) ** 2 / squares));
  const { model, linear, naive } = scoresOf(runs[0]);
  expect(model.rmse.value).toBeCloseTo(press, 8);
  const ridgeError = (row) => row.y - tunedRidge(without(rows, row))(row.x);
  expect(linear.rmse.value).toBeCloseTo(rmse(ridgeError), 8);
  expect(naive.rmse.value).toBeCloseTo(
    rmse((row) => ((row.y - y) * 20) / 19),
    8,
  );
});

test.each([
  ["kfold", "y ~ normal(x + mean(y, by = g))"],
  ["units", "y ~ normal(x + lag(y))"],
  ["periods", "y ~ normal(x + lag(y))"],
  ["forward", "y ~ normal(x + lag(y) + mean(y, by = g))"],
])("under %s, held-out outcomes touch neither the fit nor its forecasts", async (scheme, formula) => {
  const rows = panelOf(4, 18, 0.5);
  const forecastsOf = async (table) =>
    (await foldOf(specFor(table, { main: ml(formula) }, { panel: PANEL, validate: { [scheme]: 3 } }), 1)).rows;
  const before = await forecastsOf(rows);
  const isHeldOut = (row: number) => before.numbers.includes(row + 2);
  const after = await forecastsOf(rows.map((row, at) => (isHeldOut(at) ? { ...row, y: row.y + 100 } : row)));
  expect(before.numbers.length).toBeGreaterThan(10);
  expect([after.expected, after.upper]).toEqual([before.expected, before.upper]);
  expect(after.observed).toEqual(before.observed.map((y) => y + 100));
});

test("a statistic is learned again from each fold's training rows", async () => {
  const rows = panelOf(3, 10);
  const spec = { derive: { centred: "x - mean(x)" }, validate: { units: "g" } };
  const fold = await foldOf(specFor(rows, { main: ml("y ~ normal(0 + centred)") }, spec), 0);
  const training = rows.slice(10);
  const centre = sum(training.map(({ x }) => x)) / 20;
  const slope = sum(training.map(({ x, y }) => (x - centre) * y)) / sum(training.map(({ x }) => (x - centre) ** 2));
  expect([...fold.rows.expected]).toEqual(rows.slice(0, 10).map(({ x }) => expect.closeTo(slope * (x - centre), 8)));
});

/** The error is that of `independent` trials, which the correlated rows within each can only lower. */
function expectCoverage(run, independent: number) {
  const { model } = scoresOf(run);
  for (const level of [0.5, 0.8, 0.95]) {
    const { value } = model[`adjusted_coverage_${100 * level}`];
    expect(Math.abs(value - level), `at ${level}`).toBeLessThan(
      MOST_ERRORS * Math.sqrt((level * (1 - level)) / independent),
    );
  }
}

test("forward intervals hold their coverage with a lagged response", async () => {
  const validate = { forward: { folds: 2, horizon: 3 } };
  const { runs } = await validated(
    panelOf(150, 16, 0.9),
    { main: ml("y ~ normal(x + lag(y))") },
    { panel: PANEL, validate },
  );
  expect(sum(runs[0].folds.map(({ tallies }) => tallies.model.count))).toBe(900);
  expectCoverage(runs[0], 300);
});

test("forward intervals of counts hold their coverage in new periods, and those of a wrong model do not", async () => {
  const random = new Random(12);
  const rows = Array.from({ length: 500 }, (_, t) => {
    const shock = 0.7 * random.normal();
    return [0, 1, 2].map((unit) => {
      const x = random.normal();
      return { g: `u${unit}`, t, x, y: VARIATES.get("poisson_rng").draw(random, Math.exp(2 + 0.4 * x + shock)) };
    });
  }).flat();
  const models = {
    right: { formula: "y ~ poisson(x + (1|t))" },
    wrong: ml("y ~ poisson(x)"),
    fixed: ml("y ~ poisson(x + fe(t))"),
  };
  const { runs } = await validated(rows, models, { panel: PANEL, validate: { forward: { folds: 1, horizon: 300 } } });
  const [right, wrong, fixed] = runs;
  expectCoverage(right, 300);
  expect(scoresOf(wrong).model.adjusted_coverage_95.value).toBeLessThan(0.8);
  expect(fixed.folds.map(({ status, reasons }) => [status, reasons[0]])).toEqual([
    ["unpredictable", expect.stringContaining("fe(t) has no estimate")],
  ]);
  expect(scoresOf(right).model.log_score.value).toBeGreaterThan(scoresOf(wrong).model.log_score.value);
});

test("the log score is the mean log probability, for ordered categories and for a rounded normal", async () => {
  const rows = panelOf(1, 420).map((row) => ({ ...row, y: Math.max(0, Math.min(2, Math.round(row.y))) }));
  const on = async (formula: string, largest?: number) =>
    (
      await foldOf(
        specFor(rows, { main: ml(formula) }, { validate: { forward: { time: "t", folds: 1, horizon: 20 } } }),
        0,
        largest,
      )
    ).rows;
  const [ordered, normal] = [await on("y ~ cumulative(1)"), await on("y ~ normal(1)", Infinity)];
  const training = rows.slice(0, 400).map(({ y }) => y);
  const mean = sum(training) / 400;
  const sd = Math.sqrt(sum(training.map((y) => (y - mean) ** 2)) / 399);
  const density = (y: number) => Math.exp(-0.5 * ((y - mean) / sd) ** 2) / (sd * Math.sqrt(2 * Math.PI));
  for (const [y, from] of [
    [0, -9.5],
    [1, 0.5],
    [2, 1.5],
  ]) {
    const probability = ({ logScore, observed }) => Math.exp(logScore[observed.indexOf(y)]);
    expect(probability(ordered)).toBeCloseTo(training.filter((value) => value === y).length / 400, 2);
    expect(probability(normal)).toBeCloseTo((sum(grid(from, y + 0.5, 1000).map(density)) * (y + 0.5 - from)) / 1000, 2);
  }
});

test("a refit gives the same result alone as among the others", async () => {
  const input = specFor(panelOf(4, 10), { main: { formula: "y ~ normal(x)" } }, { validate: { splits: 2 } });
  const { runs } = (await fitSpec(input, { report: false })).validation;
  expect(await foldOf(input, 1)).toEqual(runs[0].folds[1]);
});

test("a continuous family is rounded only beside a model for the same counts", () => {
  const table = csvOf([0, 3, 1, 0, 7].map((y) => ({ y, z: y + 1 })));
  const [normal, counts, other] = ["y ~ normal(1)", "y ~ poisson(1)", "z ~ poisson(1)"].map((formula) =>
    modelOf(formula, table),
  );
  const largest = [largestCount(normal, [counts]), largestCount(normal, [other]), largestCount(counts, [normal])];
  expect(largest).toEqual([Infinity, undefined, undefined]);
});

test("subsets and splits reach the files, and a rerun is never stale", () => {
  const rows = panelOf(4, 12);
  const spec = (subset: string) =>
    JSON.stringify({
      data: "table.csv",
      models: { main: ml("y ~ normal(x)") },
      subsets: { some: subset },
      validate: { splits: 6 },
    });
  const here = project({ "spec.yaml": spec("t < 6"), "table.csv": csvOf(rows) });
  expect(here.run("run", "spec.yaml").stdout).toContain("6 random 75/25 splits");
  const { runs, subsets } = here.results().validation;
  expect(runs.map(({ subset, rows, scored }) => [subset, rows, scored])).toEqual([
    ["some", 24, 36],
    ["all", 48, 72],
  ]);
  const errors = runs[0].folds.map(({ scores }) => scores.rmse);
  const mean = sum(errors) / 6;
  const sd = Math.sqrt(sum(errors.map((error) => (error - mean) ** 2)) / 5);
  expect(runs[0].scores.model.rmse).toMatchObject({ value: expect.closeTo(mean, 12), sd: expect.closeTo(sd, 12) });
  expect(here.read("out/spec/manuscript/table-validation-splits.csv")).toContain("rmse_sd");

  here.write("spec.yaml", spec("t < 8"));
  here.write(
    "filtered.yaml",
    JSON.stringify({ data: "table.csv", filter: "t < 6", models: { main: ml("y ~ normal(x)") } }),
  );
  for (const file of ["spec.yaml", "filtered.yaml"]) here.run("run", file, "--no-report");
  expect(here.results().validation.runs[0].scored).toBe(48);
  expect(subsets[0].parameters.b_x.estimate).toBeCloseTo(
    here.results("out/filtered").models.main.parameters.b_x.estimate,
    12,
  );
});

test.each([
  [{ panel: PANEL, validate: { kfold: 5 } }, "x + lag(y)", "would leak"],
  [{ panel: PANEL, validate: { splits: 5 } }, "lags(y, 1:2)", "would leak"],
  [{ validate: { forward: 2 } }, "x", "has no panel"],
  [{ validate: { forward: { time: "g" } } }, "x", "no order in time"],
  [{ panel: PANEL, validate: { forward: { folds: 3, horizon: 4 } } }, "x", "at least 13 periods"],
  [{ validate: { kfold: 1 } }, "x", "whole number from 2"],
  [{ validate: { splits: { test: 25 } } }, "x", "between 0 and 1"],
  [{ validate: { kfold: 2, models: ["mian"] } }, "x", 'no model "mian"'],
  [{ subsets: { none: "t > 99" } }, "x", "has no rows"],
  [{ subsets: { odd: "x" } }, "x", "not true or false"],
])("%j with %s is refused before any fit", async (rest, terms, words) => {
  await expect(checkSpec(specFor(panelOf(3, 10), { main: ml(`y ~ normal(${terms})`) }, rest))).rejects.toThrow(words);
});
