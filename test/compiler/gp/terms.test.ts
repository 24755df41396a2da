import { describe, expect, test } from "vitest";
import { basisSd } from "../../../compiler/gp/basis.ts";
import { createGraph } from "../../../compiler/graph/graph.ts";
import { simulate } from "../../analysis/gp/fits.ts";
import { modelOf, refusalOf } from "../model/models.ts";
import { replayable } from "../model/replayed.ts";

const table = (rows: number): string =>
  simulate(rows, (normal, at) => ({
    a: normal(),
    b: normal(),
    c: normal(),
    d: normal(),
    y: normal(),
    n: at % 4,
    g: `g${at % 3}`,
  }));
const csv = table(30);

describe("a wrong gp() is refused at its place", () => {
  test.each([
    ["y ~ normal(gp(a, kernel = matern))", "matern", /Did you mean "matern32"/],
    ["y ~ normal(gp(a, kernal = ard))", "kernal", /Did you mean "kernel"/],
    ["y ~ normal(gp(a, kernel = ard - dot))", "ard - dot", /sum or product/],
    ["y ~ normal(gp(a, b, kernel = ard(a)))", "b", /No kernel reads b/],
    ["y ~ normal(gp(a, kernel = ard(a, b)))", "b", /not an input/],
    ["y ~ normal(gp(a + b))", "a + b", /parted by commas/],
    ["y ~ normal(gp(a, a))", "a", /twice/],
    ["y ~ normal(gp(a, g))", "g", /text|numbers/],
    ["y ~ normal(gp(a, y))", "y", /cannot predict itself/],
    ["y ~ normal(gp(a, k = 1))", "1", /whole number/],
    ["n ~ poisson(gp(a, b, c, d))", "gp(a, b, c, d)", /needs the normal family.*at most 3 inputs/],
  ])("%s", (formula, marked, text) => {
    expect(refusalOf(formula, { csv })).toMatchObject({ marked, text: expect.stringMatching(text) });
  });

  test("another family under ml is sent to the basis", () => {
    expect(refusalOf("n ~ poisson(gp(a))", { csv, method: "ml" }).text).toMatch(/basis, use method: hmc/);
  });

  test("a table that is too long gets its memory need and the alternative", () => {
    const { text } = refusalOf("y ~ normal(gp(a, b))", { csv: table(20_000), method: "ml" });
    expect(text).toMatch(/20,000 rows need 6\.0 GiB of memory.*Hilbert-space basis, use method: hmc/);
  });
});

test("inputs are standardised with n − 1, and new rows with the fitted mean and SD", () => {
  const { fitted, on } = replayable("y ~ normal(gp(x))", "x,y\n2,1\n4,3\n6,2\n");
  const inputOf = ({ predictors }) => [...predictors[0].gps[0].inputs[0].values];
  expect(inputOf(fitted)).toEqual([-1, 0, 1]);
  expect(inputOf(on("x\n10\n"))).toEqual([3]);
});

describe("the Hilbert-space basis", () => {
  test.each([
    ["y ~ normal(gp(a, b))", 30, false],
    ["y ~ normal(gp(a, b))", 500, true],
    ["y ~ normal(gp(a, b, c, d))", 500, false],
    ["n ~ nb(a|g + gp(b, c))", 30, true],
  ])("is chosen for %s on %i rows: %s", (formula, rows, isBasis) => {
    const [{ gps, bases }] = modelOf(formula, { csv: table(rows) }).predictors;
    expect([gps.length, bases.length]).toEqual(isBasis ? [0, 1] : [1, 0]);
  });

  const matern52 = (r: number) => (1 + Math.sqrt(5) * r + (5 * r * r) / 3) * Math.exp(-Math.sqrt(5) * r);
  const matern32 = (r: number) => (1 + Math.sqrt(3) * r) * Math.exp(-Math.sqrt(3) * r);
  test.each([
    ["a, kernel = ard", ([a]) => Math.exp(-0.8 * a * a)],
    ["a, kernel = matern32, k = 100", ([a]) => matern32(Math.sqrt(0.8 * a * a))],
    ["a, b, kernel = ard, k = 20", ([a, b]) => Math.exp(-0.8 * a * a - 0.5 * b * b)],
    ["a, b, kernel = matern52, k = 34", ([a, b]) => matern52(Math.sqrt(0.8 * a * a + 0.5 * b * b))],
    [
      "a, b, kernel = ard(a) * matern52(b), k = 34",
      ([a, b]) => Math.exp(-0.8 * a * a) * matern52(Math.sqrt(0.5 * b * b)),
    ],
  ])("of gp(%s) has the kernel's covariance", (args, correlation) => {
    const [{ columns, hyperparameters, gp }] = modelOf(`n ~ poisson(gp(${args}, c = 3))`, { csv }).predictors[0].bases;
    const g = createGraph();
    const nodes = hyperparameters.map((_, at) => g.constant([2, 0.8, 0.5][at]));
    const variances = columns.map((_, at) => basisSd(g, gp.spectrum, nodes, at).value ** 2);
    for (let row = 0; row < 30; row++) {
      const covariance = columns.reduce((sum, { values }, at) => sum + variances[at] * values[0] * values[row], 0);
      const gaps = gp.term.inputs.map(({ values }) => values[row] - values[0]);
      expect(Math.abs(covariance / 2 - correlation(gaps))).toBeLessThan(0.005);
    }
  });

  test("refuses to predict near its edge, where it would claim certainty", () => {
    const { on } = replayable("n ~ poisson(gp(a))", csv);
    expect(() => on("a\n30\n")).toThrow(/too far outside the fitted rows/);
  });
});
