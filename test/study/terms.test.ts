// Sampled splines and period effects against mgcv's, which test/compiler/model/terms.R records.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { drawsByName } from "../../analysis/named-draws.ts";
import { periodDraws } from "../../compiler/model/period-draws.ts";
import { spreadOf } from "../../compiler/model/spread.ts";
import { addScaled } from "../../core/linear-algebra.ts";
import { Random } from "../../core/random.ts";
import { replayable, rowsOf } from "../compiler/model/replayed.ts";
import { exactNormal, expectExact } from "../monte-carlo.ts";
import { fitter } from "./fits.ts";

const fromR = JSON.parse(readFileSync(new URL("../compiler/model/terms.json", import.meta.url), "utf8"));
const fit = fitter();

// mgcv plugs in its best smoothness where the posterior averages over it, so the two agree only to part of an SE.
test.each(Object.keys(fromR.smooths))("%s samples well, and has mgcv's curve and uncertainty", async (formula) => {
  const { fitted, on } = replayable(formula, fromR.csv);
  const { draws, verdict, sampling } = await fit(fitted);
  expect([verdict.severity, sampling.repairs]).toEqual(["pass", []]);
  const drawsOf = drawsByName(draws);
  const { fit: means, "se.fit": errors } = fromR.smooths[formula];
  for (const [at, row] of rowsOf(on(fromR.inside)).entries()) {
    const predictor = drawsOf("b_Intercept").slice();
    for (const [name, value] of Object.entries(row)) addScaled(predictor, value, drawsOf(name));
    const { mean, sd } = spreadOf(predictor);
    expect(Math.abs(mean - means[at]) / errors[at]).toBeLessThan(0.5);
    expect(Math.abs(Math.log(sd / errors[at]))).toBeLessThan(0.25);
  }
});

const normalsByKey = (count: number) => (key: string) => {
  const normals = new Float64Array(count);
  new Random(3, 1000 + Number(key.split(" ").at(-1))).fillNormal(normals);
  return normals;
};
const periodsCsv = (times: readonly number[]): string => ["t,x", ...times.map((t) => `${t},0`)].join("\n");

test.each([
  ["ar1", { sd: "constant(0.8)", ar: "constant(-0.6)" }],
  ["rw", { sd: "constant(0.3)" }],
])("%s has mgcv's posterior in fitted, skipped and future periods", async (kind, known) => {
  const priors = { ...known, sigma: "constant(0.7)", Intercept: "flat", b: "flat" };
  const { fitted, on } = replayable({ formula: `z ~ normal(x + ${kind}(t))`, priors }, fromR.csv);
  const { draws } = await fit(fitted);
  const drawsOf = drawsByName(draws);
  const periodsAt = (times: readonly number[]) =>
    periodDraws(
      on(periodsCsv(times)).predictors[0].blocks[0],
      (name) => (draws.names.includes(name) ? drawsOf(name) : undefined),
      normalsByKey(draws.chains * draws.perChain),
    );
  const times = [1, 12, 13, 20, 21, 22, 34, 35, 37, 40];
  const drawsAt = periodsAt(times);
  const { mean, sd } = fromR.processes[kind];
  expectExact("b_x", drawsOf("b_x"), exactNormal(mean[1], sd[1]));
  for (const [level, t] of times.entries())
    expectExact(`period ${t}`, drawsAt(level), exactNormal(mean[t + 1], sd[t + 1]));
  expect(periodsAt([37])(0)).toEqual(drawsAt(times.indexOf(37)));
});

test.each([
  ["ar1", (gap: number) => 2 * 4 * (1 - 0.8 ** gap)],
  ["rw", (gap: number) => 4 * gap],
])("new periods of %s lie on one path, on either side of the fit", (kind, varianceOfChange) => {
  const { on } = replayable(`z ~ normal(${kind}(t))`, fromR.csv);
  const times = [-9, -6, -5, 39, 40, 45, 5000];
  const values = { [`sd_t__${kind}`]: 2, ar_t: 0.8 };
  const drawsAt = periodDraws(
    on(periodsCsv(times)).predictors[0].blocks[0],
    (name) => (name in values ? new Float64Array(4000).fill(values[name]) : undefined),
    normalsByKey(4000),
  );
  for (let level = 1; level < times.length; level++) {
    const [before, after] = [drawsAt(level - 1), drawsAt(level)];
    const sd = Math.sqrt(varianceOfChange(times[level] - times[level - 1]));
    expectExact(
      `change to ${times[level]}`,
      after.map((value, draw) => value - before[draw]),
      exactNormal(0, sd),
    );
  }
});

test.each(["ar1", "rw"])("%s samples well with nothing held constant", async (kind) => {
  const { verdict, sampling } = await fit(replayable(`z ~ normal(x + ${kind}(t))`, fromR.csv).fitted);
  expect([verdict.severity, sampling.repairs]).toEqual(["pass", []]);
});
