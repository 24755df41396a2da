// Effects that follow each other in time, and the weights of splines, against their joint density in closed form.
import { determinant, inverse, Matrix } from "ml-matrix";
import { expect, test } from "vitest";
import { basisSd } from "../../../compiler/gp/basis.ts";
import { createGraph } from "../../../compiler/graph/graph.ts";
import { csvOf, modelOf } from "../../models.ts";
import { sum } from "../../monte-carlo.ts";
import { expectJointDensity, fitted, normalLogLikelihood, type Values } from "./fitted.ts";
import { randomPosition } from "./panel.ts";

const tableOver = (times: readonly number[]): string =>
  csvOf(
    times.flatMap((t) =>
      [0, 1, 2].map((g) => ({ t, g: "abc"[g], x: Math.cos(t * t + g), y: Math.sin(t + 5 * g * t) + t / 9 })),
    ),
  );
const named = (values: Values, start: string): number[] =>
  Object.keys(values).flatMap((name) => (name.startsWith(start) ? values[name] : []));
const independent = (effects: readonly number[], sd: number): number =>
  sum(effects.map((effect) => -0.5 * (effect / sd) ** 2 - Math.log(sd)));

const COVARIANCES = {
  ar1: (s: number, t: number, values: Values) => values.sd_t__ar1 ** 2 * values.ar_t ** Math.abs(s - t),
  rw: (s: number, t: number, values: Values) => values.sd_t__rw ** 2 * Math.min(s, t),
};
const GAPPED = [1, 2, 3, 5, 6, 9, 10, 11, 18, 19, 20];
const CASES = Object.keys(COVARIANCES).flatMap((kind) =>
  [[1, 2, 3], [1, 2, 3, 4, 5, 6], GAPPED].map((times) => ({ kind, times })),
);

test.each(CASES)("$kind over $times has its covariance matrix", ({ kind, times }) => {
  const priors = { Intercept: "flat", b: "flat", sd: "flat", sigma: "flat" };
  const model = modelOf({ formula: `y ~ normal(x + ${kind}(t) + (1|g))`, priors }, tableOver(times));
  expectJointDensity(model, (values) => {
    const covariance = new Matrix(times.map((s) => times.map((t) => COVARIANCES[kind](s, t, values))));
    const effects = Matrix.columnVector(named(values, "r_t"));
    const distance = effects.transpose().mmul(inverse(covariance)).mmul(effects).get(0, 0);
    const groups = independent(named(values, "r_g"), values.sd_g__Intercept);
    return normalLogLikelihood(model, values) + groups - 0.5 * (distance + Math.log(determinant(covariance)));
  });
});

test.each(Object.keys(COVARIANCES))(
  "under a normal likelihood, the map makes the effects of %s standard normal",
  (kind) => {
    const { dimension, scalars, density } = fitted(modelOf(`y ~ normal(x + ${kind}(t))`, tableOver(GAPPED)));
    const position = randomPosition(dimension, 4).map((x) => 3 * x);
    const squares = sum([...position.subarray(scalars)].map((z) => z * z));
    expect(density(position) - density(position.slice().fill(0, scalars))).toBeCloseTo(-squares / 2, 8);
  },
);

test("a spline's weights, and those of its pooled deviations, are independent normals", () => {
  const priors = { Intercept: "flat", b: "flat", sds: "exponential(2)", sd: "flat", sigma: "flat" };
  const model = modelOf({ formula: "y ~ normal(s(x, k = 5) + (0 + s(t, k = 4) || g))", priors }, tableOver(GAPPED));
  expectJointDensity(model, (values) => {
    const ofGroups = (effect: string) => [..."abc"].map((g) => values[`r_g[${g},${effect}]`]);
    return (
      normalLogLikelihood(model, values) +
      independent(named(values, "w_"), values.sds_x) +
      independent(ofGroups("t"), values.sd_g__t) +
      independent(["s(t)[1]", "s(t)[2]"].flatMap(ofGroups), values.sds_g__t) -
      2 * (values.sds_x + values.sds_g__t)
    );
  });
});

test("a Gaussian process's weights are independent normals too, although their coordinates overlap", () => {
  const priors = { Intercept: "normal(0, 1)", gp_nu: "exponential(1)", gp_gamma: "exponential(2)", sigma: "flat" };
  const model = modelOf({ formula: "y ~ normal(gp(x, kernel = ard, k = 7))", priors }, tableOver(GAPPED));
  const [{ gp, columns, hyperparameters }] = model.predictors[0].bases;
  const g = createGraph();
  expectJointDensity(model, (values) => {
    const nodes = hyperparameters.map(({ parameter }) => g.constant(values[parameter.name]));
    const weights = columns.map(({ name }, at) =>
      independent([values[name]], basisSd(g, gp.spectrum, nodes, at).value),
    );
    const others = values.gp_nu + 2 * values.gp_gamma_x + values.b_Intercept ** 2 / 2;
    return normalLogLikelihood(model, values) + sum(weights) - others;
  });
});
