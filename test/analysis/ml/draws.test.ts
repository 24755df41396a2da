import { deviation, mean } from "d3-array";
import { expect, test } from "vitest";
import { mlDraws, mlEstimates } from "../../../analysis/ml/draws.ts";
import { unidentifiedRows } from "../../../analysis/ml/identified.ts";
import { drawsByName } from "../../../analysis/named-draws.ts";
import { Random } from "../../../core/random.ts";
import { pack, unpack } from "../../../study/pack.ts";
import { csvOf, modelOf } from "../../models.ts";
import { EXPECTED, fitOf, ROWS } from "./fits.ts";

const DRAWS = 3000;
const TERMS = "x + z + fe(unit) + fe(time)";

function predictorAt(draws, { x, z, unit, time }): Float64Array {
  const of = drawsByName(draws);
  const [slopeZ, ofUnit, ofTime] = [of("b_z"), of(`fe_unit[${unit},Intercept]`), of(`fe_time[${time},Intercept]`)];
  return of("b_x").map((slope, at) => slope * x + slopeZ[at] * z + ofUnit[at] + ofTime[at]);
}

test.each([
  ["iid", { formula: `y ~ normal(${TERMS})` }],
  ["robust", { formula: `y ~ normal(${TERMS})`, errors: "robust" }],
  ["poisson", { formula: `over ~ poisson(${TERMS})` }],
])("%s predictions are as uncertain as those of a fit with dummy variables", (name, model) => {
  const fit = fitOf(model);
  const draws = mlDraws(fit, DRAWS, new Random(1));
  const wanted = EXPECTED.predictors[name];
  for (const [at, row] of EXPECTED.predictors.rows.entries()) {
    expect(predictorAt(mlEstimates(fit), ROWS[row])[0]).toBeCloseTo(wanted.mean[at], 6);
    const values = predictorAt(draws, ROWS[row]);
    expect(Math.abs(mean(values) - wanted.mean[at]) / wanted.se[at]).toBeLessThan(4 / Math.sqrt(DRAWS));
    expect(Math.abs(deviation(values) / wanted.se[at] - 1)).toBeLessThan(4 / Math.sqrt(2 * DRAWS));
  }
});

test.each([
  { formula: `y ~ normal(${TERMS})`, errors: { type: "cluster", by: "zone" } },
  { formula: "over ~ nb(x + z)", errors: "robust" },
])("the draws of $formula fall in its intervals 95% of the time", (model) => {
  const fit = fitOf(model);
  const of = drawsByName(mlDraws(fit, DRAWS, new Random(1)));
  for (const [name, { lower, upper }] of fit.summaries) {
    const share = mean(of(name), (value) => Number(value > lower && value < upper));
    expect(Math.abs(share - 0.95), name).toBeLessThan(4 * Math.sqrt((0.95 * 0.05) / DRAWS));
  }
});

test("under clustered errors, the noise of large counts does not spread to the effects of small ones", () => {
  const rows = ROWS.map((row) => ({ ...row, over: row.unit === 1 ? row.over : 1e5 * row.over }));
  const fit = fitOf({ formula: `over ~ poisson(${TERMS})`, errors: { type: "cluster", by: "unit" } }, rows);
  const spread = deviation(predictorAt(mlDraws(fit, 200, new Random(1)), rows[0]));
  expect(spread).toBeGreaterThan(0.1);
  expect(spread).toBeLessThan(1);
});

test("a group with no events predicts none in every draw, wherever the columns lie", () => {
  const rows = ROWS.map((row) => ({ ...row, x: row.x + 5000 }));
  const fit = fitOf(`count ~ poisson(${TERMS})`, rows);
  const draws = mlDraws(fit, 50, new Random(1));
  for (const row of fit.separated.rows) expect(Math.max(...predictorAt(draws, rows[row]))).toBeLessThan(-20);
  expect(unidentifiedRows(fit, fit.model)).toHaveLength(0);
});

test("thresholds stay in order in every draw, also round a category with one row", () => {
  const rows = ROWS.map((row, at) => ({ ...row, grade: at === 0 ? 2.5 : row.grade }));
  const of = drawsByName(mlDraws(fitOf("grade ~ cumulative(x)", rows), 200, new Random(1)));
  expect(of("b_Intercept[2]").every((value, at) => value <= of("b_Intercept[3]")[at])).toBe(true);
});

test("saving and loading changes no draw", () => {
  const { model: _, ...fit } = fitOf({ formula: `count ~ poisson(${TERMS})`, errors: "robust" });
  const loaded = unpack(Buffer.concat(pack(fit)));
  expect(mlDraws(loaded, 5, new Random(1))).toEqual(mlDraws(fit, 5, new Random(1)));
});

test("new rows are undetermined if they part collinear terms, or join levels that never met", () => {
  const formula = "y ~ normal(x + national + fe(unit) + fe(time))";
  const all = ROWS.map((row) => ({ ...row, national: Math.sin(row.time) }));
  const isFitted = ({ unit, time }) => unit <= 15 === time <= 7;
  const fit = fitOf(formula, all.filter(isFitted));
  const rows = all.map((row, at) => ({ ...row, national: row.national + (at % 9 === 0 ? 0.1 : 0) }));
  const found = unidentifiedRows(fit, modelOf({ formula, method: "ml" }, csvOf(rows)));
  expect([...found]).toEqual([...rows.keys()].filter((at) => at % 9 === 0 || !isFitted(rows[at])));
});
