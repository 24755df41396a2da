// The density against the model's joint density in closed form, and the level map against exact conditional posteriors.
import { determinant, inverse, Matrix } from "ml-matrix";
import { describe, expect, test } from "vitest";
import type { Block, Model } from "../../../compiler/model/model.ts";
import { modelOf } from "../../models.ts";
import { expectWithin, mixed } from "../back-ends.ts";
import { expectJointDensity, fitted, type Values } from "./fitted.ts";
import { panel, randomPosition } from "./panel.ts";

const table = panel(70);
const sum = (terms: readonly number[]): number => terms.reduce((a, b) => a + b, 0);

function correlationOf({ effects, correlation }: Block, values: Values): Matrix {
  const matrix = Matrix.eye(effects.length);
  const names = [...(correlation?.names ?? [])];
  for (let row = 1; names.length > 0; row++) {
    for (const [column, name] of names.splice(0, row).entries()) {
      matrix.set(row, column, values[name]).set(column, row, values[name]);
    }
  }
  return matrix;
}

/** All group effects as one vector u: their names, their design Z, the precision of their prior, and y − Xβ. */
function mixedModel({ predictors: [predictor], response }: Model, values: Values) {
  const { blocks, intercept, slopes } = predictor;
  const entries = blocks.flatMap((block) => {
    const sds = Matrix.diag(block.effects.map(({ sd }) => values[sd.name]));
    const precision = inverse(sds.mmul(correlationOf(block, values)).mmul(sds));
    return block.effects.flatMap((effect, which) =>
      effect.levelNames.map((name, level) => ({ name, block, which, level, precision, column: effect.values })),
    );
  });
  const rows = [...response.values.keys()];
  const population = (row: number): number =>
    values[intercept.name] + sum(slopes.map((slope) => slope.values[row] * values[slope.coefficient.name]));
  return {
    names: entries.map(({ name }) => name),
    design: new Matrix(
      rows.map((row) => entries.map((e) => (e.block.grouping.index[row] === e.level ? e.column[row] : 0))),
    ),
    precision: new Matrix(
      entries.map((a) =>
        entries.map((b) => (a.block === b.block && a.level === b.level ? a.precision.get(a.which, b.which) : 0)),
      ),
    ),
    residual: Matrix.columnVector(rows.map((row) => response.values[row] - population(row))),
  };
}

/** Of the response and the group effects, under a normal likelihood. */
function logJoint(model: Model, values: Values): number {
  const likelihood = (squares: number): number =>
    -squares / (2 * values.sigma ** 2) - model.rows.count * Math.log(values.sigma);
  const { names, design, precision, residual } = mixedModel(model, values);
  const u = Matrix.columnVector(names.map((name) => values[name]));
  const prior = 0.5 * (Math.log(determinant(precision)) - u.dot(precision.mmul(u)));
  return prior + likelihood(Matrix.sub(residual, design.mmul(u)).norm() ** 2);
}

const FLAT = { b_Intercept: "flat", sd: "flat", sigma: "flat" };
const lkj = (eta: number) => (values: Values, model: Model) =>
  (eta - 1) * Math.log(determinant(correlationOf(model.predictors[0].blocks[0], values)));

describe("the density is the joint density of the reported parameters times their Jacobian", () => {
  test.each([
    { name: "LKJ on two effects", terms: "(1 + x|district)", priors: { cor: "lkj(0.7)" }, logPrior: lkj(0.7) },
    { name: "LKJ on five effects", terms: "(1 + x + w + kind|year)", priors: { cor: "lkj(2.5)" }, logPrior: lkj(2.5) },
    {
      name: "crossed and nested blocks",
      terms: "(1|region/district) + (1 + x || year)",
      priors: {},
      logPrior: () => 0,
    },
    { name: "merged rows", terms: "(1|region)", priors: {}, logPrior: () => 0, response: "event" },
    {
      name: "bounds below and on both sides",
      terms: "x + w + altitude + (1|district) + (1|year)",
      priors: {
        b_x: "gamma(3, 2)",
        b_w: "uniform(-3, -1)",
        b_altitude: "beta(2, 5)",
        sd_district: "lognormal(-1, 0.5)",
        sd_year: "uniform(0.1, 2)",
        sigma: "inv_gamma(2, 3)",
      },
      logPrior: ({ b_x, b_altitude, sd_district__Intercept: sd, sigma }: Values) =>
        Math.log(b_x ** 2 * Math.exp(-2 * b_x)) +
        Math.log(b_altitude * (1 - b_altitude) ** 4) +
        Math.log(Math.exp(-2 * (Math.log(sd) + 1) ** 2) / sd) +
        Math.log(sigma ** -3 * Math.exp(-3 / sigma)),
    },
  ])("with $name", ({ terms, priors, logPrior, response = "real" }) => {
    const wider = "sd_year" in priors ? { b_Intercept: "flat" } : FLAT;
    const model = modelOf({ formula: `${response} ~ normal(${terms})`, priors: { ...wider, ...priors } }, table);
    expectJointDensity(model, (values) => logJoint(model, values) + logPrior(values, model));
  });
});

test("under default priors, shifting a column changes only the reported intercept terms", () => {
  const [near, far] = ["x", "I(x + 50)"].map((x) => fitted(modelOf(`real ~ normal(${x}|district)`, table)));
  for (const stream of [1, 2, 3]) {
    const position = randomPosition(near.dimension, stream);
    expect(far.density(position)).toBeCloseTo(near.density(position), 6);
    const [a, b] = [near.valuesAt(position), far.valuesAt(position)];
    expect(b["b_I(x + 50)"]).toBeCloseTo(a.b_x, 8);
    expect(b["sd_district__I(x + 50)"]).toBeCloseTo(a.sd_district__x, 8);
    const { sd_district__Intercept: level, sd_district__x: slope, cor_district__Intercept__x: cor } = a;
    const sd = Math.sqrt(level ** 2 - 100 * cor * level * slope + (50 * slope) ** 2);
    expect(b.sd_district__Intercept).toBeCloseTo(sd, 8);
    expect(b["cor_district__Intercept__I(x + 50)"]).toBeCloseTo((cor * level - 50 * slope) / sd, 8);
    for (const name of near.names.filter((name) => name.endsWith(",Intercept]"))) {
      expect(b[name]).toBeCloseTo(a[name] - 50 * a[name.replace("Intercept", "x")], 6);
    }
  }
});

describe("under a normal likelihood the level map gives the exact conditional mean and covariance", () => {
  test.each([
    "x + (1|district)",
    "w + x|district",
    "altitude + (1 + x + w || region)",
    "x + (1|region/district)",
    "(1 + x|region) + (1 + w|village)",
    "kind + (1|region/district/village)",
    "(1 + x|region) + (0 + w|district) + (1 + x|village)",
  ])("of %s", (terms) => {
    const model = modelOf(`real ~ normal(${terms})`, table);
    const { names: reported, dimension, scalars, valuesAt, jacobian } = fitted(model);
    // The scalars have moved from the reference point, sigma included.
    const position = randomPosition(dimension, 1).fill(0, scalars);
    const values = valuesAt(position);
    const { names, design, precision, residual } = mixedModel(model, values);
    const weighted = design.transpose().div(values.sigma ** 2);
    const covariance = inverse(weighted.mmul(design).add(precision));

    const means = names.map((name) => values[name]);
    expectWithin(means, covariance.mmul(weighted).mmul(residual).to1DArray(), mixed(1e-10));
    const root = jacobian(position).selection(
      names.map((name) => reported.indexOf(name)),
      names.map((_, at) => scalars + at),
    );
    expectWithin(root.mmul(root.transpose()).to1DArray(), covariance.to1DArray(), mixed(1e-10));
  });
});
