// Nonlinear terms and shorthands against lm and mgcv, on fitted and on new rows. terms.R writes what those give.
import { readFileSync } from "node:fs";
import { inverse, Matrix } from "ml-matrix";
import { describe, expect, test } from "vitest";
import { describeModel, equationText } from "../../../compiler/model/describe.ts";
import type { Model } from "../../../compiler/model/model.ts";
import { termSentences } from "../../../report/methods/terms.ts";
import { sum } from "../../monte-carlo.ts";
import { expectWithin, mixed } from "../back-ends.ts";
import { namesOf, refusalOf } from "./models.ts";
import { replayable, rowsOf } from "./replayed.ts";

const fromR = JSON.parse(readFileSync(new URL("terms.json", import.meta.url), "utf8"));
const onPanel = (terms: string) => replayable(`y ~ normal(${terms})`, fromR.csv, { panel: { unit: "g", time: "t" } });
const designOf = (model: Model): Matrix =>
  new Matrix(rowsOf(model).map((row) => [...(model.predictors[0].intercept ? [1] : []), ...Object.values(row)]));

/** Least squares with a ridge on the weights of a spline. */
function solved(model: Model, ridge = 0) {
  const design = designOf(model);
  const squares = design.transpose().mmul(design);
  const penalised = model.predictors[0].bases[0]?.columns.length ?? 0;
  const penalty = Matrix.diag(squares.diag().map((_, at) => (at < squares.rows - penalised ? 0 : ridge)));
  const covariance = inverse(penalty.add(squares));
  const coefficients = covariance.mmul(design.transpose()).mmul(Matrix.columnVector([...model.response.values]));
  return { coefficients, edf: covariance.mmul(squares).trace() };
}

test.each(Object.keys(fromR.leastSquares))("%s has lm's coefficients and predictions", (terms) => {
  const { fitted, on } = onPanel(terms);
  const { coefficients } = solved(fitted);
  expectWithin(coefficients.to1DArray(), fromR.leastSquares[terms].coefficients, mixed(1e-7));
  expectWithin(
    designOf(on(fromR.new)).mmul(coefficients).to1DArray(),
    fromR.leastSquares[terms].predicted,
    mixed(1e-7),
  );
});

test("s() at mgcv's degrees of freedom is mgcv's curve, also beyond the data", () => {
  const { fitted, on } = onPanel("s(x, k = 8)");
  let [low, high] = [-15, 15];
  while (high - low > 1e-9) {
    const middle = (low + high) / 2;
    if (solved(fitted, Math.exp(middle)).edf > fromR.spline.edf) low = middle;
    else high = middle;
  }
  const { coefficients } = solved(fitted, Math.exp(low));
  expectWithin(designOf(on(fromR.new)).mmul(coefficients).to1DArray(), fromR.spline.predicted, mixed(1e-6));
});

test.each([
  ["lags(x, 2)", "b_cumulative(x)", fromR.totals.cumulative],
  ["within_between(x, by = g)", "b_between(x, by = g)", fromR.totals.between],
])("%s reports %s", (terms, name, expected) => {
  const { fitted } = onPanel(terms);
  const estimates = solved(fitted).coefficients.to1DArray();
  const [total] = fitted.predictors[0].totals;
  expect(total.name).toBe(name);
  expect(sum(total.of.map((one) => estimates[namesOf(fitted).indexOf(one)]))).toBeCloseTo(expected, 7);
});

test("lags have a total for each column of a shape or a partner, and share one polynomial", () => {
  const totalsOf = (terms: string) => onPanel(terms).fitted.predictors[0].totals.map(({ name }) => name);
  expect(totalsOf("lags(x, 1) * f")).toEqual(["b_cumulative(x)", "b_cumulative(x):fwet"]);
  expect(totalsOf("lags(bins(x, 0, 1), 1)")).toEqual(["b_cumulative(x[0, 1))", "b_cumulative(x[1, Inf))"]);
  const [first, second] = rowsOf(onPanel("lags(poly(x, 2), 1)").fitted);
  expect(second["b_poly(lag(x, 1), 2)2"]).toBe(first["b_poly(x, 2)2"]);
});

test("a bar varies a column but not its mean, and by = gives levels an intercept unless they have one", () => {
  const names = (terms: string) => namesOf(onPanel(terms).fitted);
  expect(names("within_between(x, by = g)|g")).toEqual([
    "b_Intercept",
    "b_x",
    "b_mean(x, by = g)",
    "sd_g__Intercept",
    "sd_g__x",
    "sigma",
  ]);
  expect(names("s(x, by = f)")).toEqual(["b_Intercept", "b_fwet", "b_x:fdry", "b_x:fwet", "sigma"]);
  expect(names("s(x, by = f) + (1|f)")).not.toContain("b_fwet");
});

test.each([
  "s(exp(scale(x)), by = f) + bins(x - mean(x, by = g), n = 3)",
  "s(x, k = 5)|g + poly(scale(z), 2)|g + ar1(t)",
  "hinge(scale(x), 0):f + rw(t)",
])("one row of %s gives the fitted columns", (terms) => {
  const { fitted, on } = onPanel(terms);
  const [header, ...lines] = fromR.csv.split("\n");
  expect(rowsOf(on(`${header}\n${lines[77]}`))).toEqual([rowsOf(fitted)[77]]);
});

describe("an effect curve is the mean change in the columns when every row's input is set", () => {
  test.each([
    ["x + hinge(x, 0) + I(x^3) + z", 1],
    ["poly(x, 2) * z + bins(x, n = 3)", 1],
    ["s(x, by = f) + z", 2],
    ["s(x, k = 4)|g", 9],
  ])("%s", (terms, count) => {
    const { fitted, on } = replayable(`y ~ normal(${terms})`, fromR.csv);
    const { curves } = fitted.predictors[0];
    expect(curves).toHaveLength(count);
    const { points, contrasts, level } = curves[count - 1];
    const [header, ...lines] = fromR.csv.split("\n").map((line) => line.split(","));
    const set = lines.map((cells) => cells.with(header.indexOf("x"), points[100]));
    const [before, after] = [fitted, on([header, ...set].join("\n"))].map(rowsOf);
    const rows = [...(level?.rows ?? before.keys())];
    for (const name of Object.keys(before[rows[0]])) {
      const change = sum(rows.map((row) => after[row][name] - before[row][name])) / rows.length;
      expect(contrasts.find((one) => one.name === name)?.values[100] ?? 0, name).toBeCloseTo(change, 9);
    }
  });
});

test.each([
  ["poly(x, 2) + bins(z, 0, 1)", "b_poly(x, 2)2·poly2(x) + b_z[0, 1)·[0 ≤ z < 1]", "orthogonal polynomial of degree 2"],
  ["hinge(x, -1)", "b_hinge(x, -1)·max(x + 1, 0)", "by which it exceeded −1"],
  ["lags(x, 1)", "b_cumulative(x) = b_x + b_lag(x, 1)", "lags of 0 to 1 periods"],
  ["within_between(x, by = g)", "b_between(x, by = g) = b_x + b_mean(x, by = g)", "its mean by g"],
  ["s(x, k = 4)", "w_s(x)[1], w_s(x)[2] ~ normal(0, sds_x)", "spline with 4 knots"],
  ["s(x, k = 3)|g", "r_g[j,s(x)[1]] ~ normal(0, sds_g__x)", "Each level of g had its own curve"],
  ["ar1(t)", "r_t[j,ar1] ~ normal(ar_t·r_t[j-1,ar1], sd_t__ar1·√(1 - ar_t²))", "first-order autoregression"],
  ["rw(t)", "r_t[j,rw] ~ normal(r_t[j-1,rw], sd_t__rw)", "a random walk"],
])("%s is in the equations and the methods", (terms, equation, words) => {
  const { fitted } = onPanel(terms);
  expect(describeModel(fitted).model.map(equationText).join("\n")).toContain(equation);
  expect(termSentences(fitted).join(" ")).toContain(words);
});

test.each([
  ["poly(x)", "needs 2 arguments"],
  ["poly(x, 2.5)", "whole number from 1 to 12"],
  ["poly(sign(x), 2)", "needs 3 distinct values"],
  ["poly(f, 2)", "must be numbers"],
  ["bins(x, 5)", "ambiguous"],
  ["bins(x, 1, 0)", "larger than the one before"],
  ["bins(x, 0, 50)", "in the bin [50, Inf)"],
  ["bins(x, 0, n = 2)", "either cut points or"],
  ["hinge(x, mean(x))", "A knot must be a number"],
  ["(1 | bins(x, n = 3))", "A group must stand here"],
  ["s(poly(x, 2))", "cannot stand inside"],
  ["s(x, z)", "gp(a, b)"],
  ["s(x):f", "s(x, by = f)"],
  ["s(x, by = z)", "factor(z)"],
  ['s(x, bs = "cc")', "one basis"],
  ["s(t, k = 50)", "needs 50 distinct values"],
  ["lags(x, 2)", "panel:"],
  ["lags(y, 2)", "cannot predict itself"],
  ["lags(x, 3:1)", "larger than the first"],
  ["lags(x, 1) + lags(x, 2:3)", "two sets of lags"],
  ["within_between(x)", "by = g"],
  ["ar1(g)", "not a whole number, a month or a date"],
  ["ar1(t|g)", "one column of times"],
  ["rw(t) + fe(t)", "leaves nothing"],
  ["x:rw(t)", "cannot be multiplied"],
])("refuses %s", (terms, words) => expect(refusalOf(`y ~ normal(${terms})`, { csv: fromR.csv }).text).toContain(words));

test.each(["s(x)", "ar1(t)"])("under ml, %s points to HMC", (terms) => {
  expect(refusalOf(`y ~ normal(${terms})`, { csv: fromR.csv, method: "ml" }).text).toContain("Use method: hmc");
});
