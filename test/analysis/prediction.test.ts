// Forecasts from fits whose parameters are given, against closed forms.
import { expect, test } from "vitest";
import { forecast } from "../../analysis/prediction/forecast.ts";
import { isUnstable } from "../../analysis/prediction/row-forecast.ts";
import { buildModel } from "../../compiler/model/build.ts";
import { prepareTable, replayTable } from "../../data/prepare.ts";
import { readTable } from "../../data/read-table.ts";
import { readSpec } from "../../grammar/read-spec.ts";
import { csvOf, specText } from "../models.ts";
import { MOST_ERRORS, sum } from "../monte-carlo.ts";

const DRAWS = 10_000;
const PANEL = { panel: { unit: "g", time: "t" } };
const ROWS = ["a", "b", "c"].flatMap((g, unit) =>
  [1, 2, 3, 4, 6, 7].map((t) => ({ g, t, x: (t * (unit + 2)) % 5, pop: 10 + t, y: (3 * t + unit) % 7 })),
);
const tableOf = (rows) => readTable("table.csv", new TextEncoder().encode(csvOf(rows)));

/** Every draw holds `values`, and 0 for the levels that it does not name. It gives the forecasts in the rows' order. */
function forecaster(formula: string, values: Record<string, number>, rest = {}) {
  const spec = readSpec({ name: "spec.yaml", text: specText({ formula }, rest) }, () => undefined);
  const [entry] = spec.models;
  const model = buildModel(entry, prepareTable(spec, tableOf(ROWS)).table, spec.families);
  const levels = model.predictors[0].blocks.flatMap(({ effects }) => effects.flatMap(({ levelNames }) => levelNames));
  const names = [...new Set([...levels, ...Object.keys(values)])];
  const all = new Float64Array(names.length * DRAWS).map((_, at) => values[names[Math.floor(at / DRAWS)]] ?? 0);
  const fit = { kind: "bayes", draws: { names, chains: 1, perChain: DRAWS, values: all } };
  return (rows, options = {}) => {
    const replayed = replayTable(spec, tableOf(rows), model.encodings);
    const outcomes = [];
    for (const one of forecast({ spec, entry, fit }, replayed, { draws: DRAWS, seed: 1, ...options })) {
      outcomes[one.record] = one.reason ? one : { ...one, means: [...one.means], simulated: [...one.simulated] };
    }
    return outcomes;
  };
}

const meanOf = (values: number[]) => sum(values) / values.length;
function covarianceOf(a: number[], b: number[]) {
  const [first, second] = [meanOf(a), meanOf(b)];
  return meanOf(a.map((value, at) => (value - first) * (b[at] - second)));
}

function expectCovariance(a: number[], b: number[], exact: number) {
  const error = Math.sqrt((covarianceOf(a, a) * covarianceOf(b, b) + exact ** 2) / DRAWS);
  expect(Math.abs(covarianceOf(a, b) - exact)).toBeLessThan(MOST_ERRORS * error);
}

function expectNormal(values: number[], mean: number, variance: number) {
  expect(Math.abs(meanOf(values) - mean)).toBeLessThan(MOST_ERRORS * Math.sqrt(variance / DRAWS));
  expectCovariance(values, values, variance);
}

test("a typical group expects 1, and the average over groups exp(1/2)", () => {
  const on = forecaster("y ~ poisson((1|g))", { b_Intercept: 0, sd_g__Intercept: 1, "r_g[b,Intercept]": 2 });
  const rows = [{ g: "b" }, { g: "new" }];
  const expected = (groups) => on(rows, { groups }).map((one) => one.expected);
  const average = expect.closeTo(Math.exp(0.5), 2);
  expect(expected("typical")).toEqual([1, 1]);
  expect(expected("average")).toEqual([average, average]);
  expect(expected("own")).toEqual([expect.closeTo(Math.exp(2), 10), average]);
});

test("each new label gets one joint draw of its own", () => {
  const block = { sd_g__Intercept: 2, sd_g__x: 0.5, cor_g__Intercept__x: -0.6 };
  const on = forecaster("y ~ normal((1 + x|g))", { b_Intercept: 0, sigma: 1, ...block });
  const [first, again, raised, other] = on([
    { g: "p", x: 0 },
    { g: "p", x: 0 },
    { g: "p", x: 1 },
    { g: "q", x: 0 },
  ]).map(({ means }) => means);
  const slopes = raised.map((value, at) => value - first[at]);
  expect(again).toEqual(first);
  expectNormal(first, 0, 4);
  expectNormal(slopes, 0, 0.25);
  expectCovariance(first, slopes, -0.6);
  expectCovariance(first, other, 0);
});

test("ten times the exposure gives ten times the mean", () => {
  const on = forecaster("y ~ poisson(x + offset(log(pop)))", { b_Intercept: -2, b_x: 0.3 });
  const expected = on([50, 500].map((pop) => ({ x: 1, pop }))).map((one) => one.expected);
  expect(expected).toEqual([50, 500].map((pop) => expect.closeTo(pop * Math.exp(-1.7), 9)));
});

test("levels are matched by label, and a row's forecast does not depend on the other rows", () => {
  const values = { b_Intercept: 1, b_x: 2, sigma: 1, sd_g__Intercept: 1, "r_g[c,Intercept]": 5 };
  const on = forecaster("y ~ normal(x + (1|g))", values, PANEL);
  const rows = ["new", "c", "another", "a"].map((g, at) => ({ g, t: 9, x: at }));
  const together = on(rows);
  expect(together[1].expected).toBe(8);
  for (const [at, row] of rows.entries()) expect(on([row])[0].simulated).toEqual(together[at].simulated);
});

test("a new period has one draw for all its rows, and none under fe()", () => {
  const rows = [
    { g: "a", t: 8 },
    { g: "b", t: 8 },
    { g: "a", t: 9 },
    { g: "a", t: 2 },
  ];
  const pooled = forecaster("y ~ normal((1|t))", { b_Intercept: 0, sigma: 1, sd_t__Intercept: 3 })(rows);
  expectCovariance(pooled[0].simulated, pooled[1].simulated, 9);
  expectCovariance(pooled[0].simulated, pooled[2].simulated, 0);
  const fixed = forecaster("y ~ normal(fe(t))", { b_Intercept: 4, sigma: 1 })(rows);
  expect(fixed[0].reason).toContain("fe(t) has no estimate");
  expect(fixed[3].expected).toBe(4);
});

const LAGGED = { b_Intercept: 1, b_before: 0.8, sigma: 2 };
const WITH_LAG = { ...PANEL, derive: { before: "lag(y)" } };
const LAST_OF_B = 1;

test("a lagged response is simulated step by step, from the fitted rows on", () => {
  const steps = forecaster(
    "y ~ normal(before)",
    LAGGED,
    WITH_LAG,
  )([11, 10, 9, 8].map((t) => ({ g: "b", t }))).reverse();
  for (const [at, { simulated }] of steps.entries()) {
    const kept = 0.8 ** (at + 1);
    expectNormal(simulated, 5 + kept * (LAST_OF_B - 5), (4 * (1 - kept ** 2)) / (1 - 0.64));
  }
  expectCovariance(steps[0].simulated, steps[2].simulated, 4 * 0.64);
});

test("a response that the new rows hold is used in the lags, unless all are to be simulated", () => {
  const on = forecaster("y ~ normal(before)", LAGGED, WITH_LAG);
  const rows = [20, "", 30, "", ""].map((y, at) => ({ g: "b", t: 8 + at, y }));
  const expected = on(rows).map((one) => one.expected);
  expect([expected[0], expected[1], expected[3]]).toEqual([1.8, 17, 25].map((value) => expect.closeTo(value, 9)));
  expectNormal(on(rows)[2].simulated, 1 + 0.8 * 17, 4 * 1.64);
  expectNormal(on(rows, { simulatesAll: true })[1].simulated, 1 + 0.8 * 1.8, 4 * 1.64);
});

test("a row without a history gets a reason, and a forecast that runs away is marked", () => {
  const future = (g) => Array.from({ length: 9 }, (_, at) => ({ g, t: 8 + at }));
  const outcomes = forecaster(
    "y ~ normal(before)",
    LAGGED,
    WITH_LAG,
  )([...future("a"), ...future("new")], { draws: 100 });
  expect(outcomes.map(({ reason }) => /before/.test(reason))).toEqual(outcomes.map((_, row) => row >= 9));
  const explosive = forecaster(
    "y ~ poisson(before)",
    { b_Intercept: 1, b_before: 1 },
    WITH_LAG,
  )(future("b"), { draws: 100 });
  expect(explosive[0].expected).toBeCloseTo(Math.exp(2), 9);
  expect([explosive[0], explosive[8]].map(isUnstable)).toEqual([false, true]);
  expect(explosive[8].simulated.every(Number.isFinite)).toBe(true);
});

test("ar1() decays toward 0 and rw() spreads, from the last fitted period", () => {
  const rows = [8, 12].map((t) => ({ g: "a", t }));
  const common = { b_Intercept: 0, sigma: 1 };
  const ar1 = forecaster("y ~ normal(ar1(t))", { ...common, sd_t__ar1: 2, ar_t: 0.7, "r_t[7,ar1]": 3 }, PANEL)(rows);
  expectNormal(ar1[1].means, 3 * 0.7 ** 5, 4 * (1 - 0.7 ** 10));
  expectCovariance(ar1[0].means, ar1[1].means, 4 * (1 - 0.49) * 0.7 ** 4);
  const walk = forecaster("y ~ normal(rw(t))", { ...common, sd_t__rw: 2, "r_t[7,rw]": 3 }, PANEL)(rows);
  expectNormal(walk[1].means, 3, 20);
  expectCovariance(walk[0].means, walk[1].means, 4);
});
