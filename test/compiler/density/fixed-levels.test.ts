// Unpooled effects and weights in the density, against their joint density in closed form.
import { inverse, Matrix } from "ml-matrix";
import { expect, test } from "vitest";
import { modelOf } from "../../models.ts";
import { sum } from "../../monte-carlo.ts";
import { expectWithin, mixed } from "../back-ends.ts";
import { expectJointDensity, fitted, normalLogLikelihood, type Values } from "./fitted.ts";
import { panel, randomPosition } from "./panel.ts";

const table = panel(70);
const named = (values: Values, start: string): number[] =>
  Object.keys(values).flatMap((name) => (name.startsWith(start) ? values[name] : []));

test.each([
  ["normal(0.4, 2)", (u: number) => -((u - 0.4) ** 2) / 8],
  ["student_t(3, -1, 0.5)", (u: number) => -2 * Math.log(1 + (u + 1) ** 2 / 0.75)],
  ["gamma(2, 3)", (u: number) => Math.log(u) - 3 * u],
  ["beta(2, 3)", (u: number) => Math.log(u * (1 - u) ** 2)],
  ["uniform(-0.2, 0.5)", (u: number) => (u > -0.2 && u < 0.5 ? 0 : -Infinity)],
])("every level has the prior %s", (fe, logPrior) => {
  const formula = "real ~ normal(x + fe(region, trend = w) + fe(year) + fe(region:kind))";
  const priors = { fe, b: "flat", b_Intercept: "normal(0, 1)", sigma: "flat" };
  // Light rows keep the effects far enough from their bounds for finite differences.
  const model = modelOf({ formula, priors, weights: "w / 20" }, table);
  expectJointDensity(
    model,
    (values) =>
      normalLogLikelihood(model, values) + sum(named(values, "fe_").map(logPrior)) - values.b_Intercept ** 2 / 2,
  );
});

test("weights multiply the log likelihood, also beside a pooled block and in merged rows", () => {
  const priors = { fe: "flat", b_Intercept: "normal(0, 1)", sd: "flat", sigma: "flat" };
  for (const response of ["real", "event"]) {
    const model = modelOf({ formula: `${response} ~ normal(fe(year) + (1|region))`, weights: "w", priors }, table);
    expectJointDensity(model, (values) => {
      const sd = values.sd_region__Intercept;
      const pooled = named(values, "r_").map((u) => -0.5 * (u / sd) ** 2 - Math.log(sd));
      return normalLogLikelihood(model, values) + sum(pooled) - values.b_Intercept ** 2 / 2;
    });
  }
});

test("in a balanced panel, the map gives three crossed terms almost their exact conditional spread", () => {
  const cells = Array.from({ length: 4 * 3 * 20 }, (_, at) => [at % 4, (at >> 2) % 3, Math.floor(at / 12)]);
  const csv = ["y,g,m,t", ...cells.map(([g, m, year], at) => [Math.sin(at * at), g, m, 3 * year + m].join())].join(
    "\n",
  );
  const priors = { fe: "normal(0, 3)", sigma: "constant(0.1)", Intercept: "constant(0)" };
  const model = modelOf({ formula: "y ~ normal(fe(g) + fe(t) + fe(g:m))", priors }, csv);
  const { names, dimension, jacobian, valuesAt } = fitted(model);
  const levels = model.predictors[0].blocks.flatMap(({ grouping, effects }) =>
    effects[0].levelNames.map((name, level) => ({ name, column: Array.from(grouping.index, (at) => +(at === level)) })),
  );
  const design = new Matrix(levels.map(({ column }) => column));
  const precision = design.mmul(design.transpose()).mul(100).add(Matrix.eye(dimension).div(9));
  const rows = levels.map(({ name }) => names.indexOf(name));
  const root = jacobian(randomPosition(dimension, 1)).subMatrixRow(rows);
  const exact = inverse(precision).diag();
  // Without the shared shifts, the first block's variance would be a small fraction of this.
  expectWithin(
    root
      .mmul(root.transpose())
      .diag()
      .map((variance, at) => variance / exact[at]),
    exact.map(() => 1),
    mixed(0.1),
  );
  expect(Object.keys(valuesAt(new Float64Array(dimension)))).toContain("fe_g:m[3_2,Intercept]");
});
