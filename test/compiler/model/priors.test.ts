import { describe, expect, it } from "vitest";
import { csvOf, example, modelOf, parametersOf, priorsOf, refusalOf } from "./models.ts";

describe("a user's priors", () => {
  it("lets the narrower key win, whatever the order, and keeps predictors apart", () => {
    const priors = {
      sd_f__x: "exponential(3)",
      sd_f: "exponential(2)",
      sd: "exponential(1)",
      b: "normal(0, 1 / 4)",
      b_z: "flat",
      Intercept: "normal(-mean(y), 5)",
      sigma_b: "cauchy(0, 2)",
      sigma_Intercept: "std_normal()",
      cor: "lkj(3)",
      cor_g: "lkj(4)",
    };
    const model = modelOf("y ~ normal(x|f + z|g, sigma = x|f)", { priors });
    expect(priorsOf(model)).toEqual({
      b_Intercept: "normal(-6.5, 5)",
      b_x: "normal(0, 0.25)",
      b_z: "flat",
      sd_f__Intercept: "exponential(2)",
      sd_f__x: "exponential(3)",
      sd_g__Intercept: "exponential(1)",
      sd_g__z: "exponential(1)",
      b_sigma_Intercept: "std_normal()",
      b_sigma_x: "cauchy(0, 2)",
      sd_f__sigma_Intercept: "student_t(3, 0, 2.5)",
      sd_f__sigma_x: expect.stringContaining("student_t"),
    });
    expect(model.predictors.flatMap(({ blocks }) => blocks.map((block) => block.correlation?.eta))).toEqual([3, 4, 3]);
  });

  it("narrows bounds to the prior's support", () => {
    const priors = { b_x: "gamma(2, 1)", b_z: "constant(-2)", sigma: "uniform(-1, 10)" };
    const [, x, z, sigma] = parametersOf(modelOf("y ~ normal(x + z)", { priors }));
    expect([x.lower, x.upper, sigma.lower, sigma.upper]).toEqual([0, Infinity, 0, 10]);
    expect(z.prior).toEqual({ kind: "constant", value: -2, isDefault: false });
  });

  it("puts a prior on b_Intercept on the uncentred value", () => {
    const [{ slopes }] = modelOf("y ~ normal(x)", { priors: { b_Intercept: "normal(0, 1)" } }).predictors;
    expect(slopes[0].centre).toBe(0);
  });

  it.each([
    ["intercept", "normal(0, 1)", 'Did you mean "Intercept"?'],
    ["x", "normal(0, 1)", 'Did you mean "b_x"?'],
    ["shape", "gamma(1, 1)", "matches no parameter"],
    ["cor_g__Intercept__x", "lkj(2)", "Use the key cor_g"],
    ["cor", "normal(0, 1)", "only the prior lkj"],
    ["b", "lkj(2)", "under the key cor only"],
    ["b", "nromal(0, 1)", 'Did you mean "normal"?'],
    ["b", "normal(1)", "takes 2 arguments, not 1"],
    ["b", "normal(0, sigma = 1)", "have no names"],
    ["b", "normal(0, -1)", "must be above 0"],
    ["b", "normal(x, 1)", "one finite number"],
    ["b", "uniform(2, 1)", "covers no values"],
    ["b", "3", "constant(3)"],
    ["cor", "lkj(0)", "must be above 0"],
    ["sigma", "constant(0)", "must lie above 0"],
    ["sd", "uniform(-2, -1)", "must lie above 0"],
    ["sd", "flat", "only 2 levels"],
  ])("refuses %s: %s", (key, prior, text) => {
    expect(refusalOf("y ~ normal(x|g)", { priors: { [key]: prior } }).text).toContain(text);
  });

  it("points from a parameter with a predictor to its intercept", () => {
    const priors = { sigma: "exponential(1)" };
    expect(refusalOf("y ~ normal(x, sigma = z)", { priors }).text).toContain('"sigma_Intercept"');
  });
});

describe("default priors", () => {
  const csv = example("sleepstudy");

  // From R: Reaction has mean 298.5 and SD 56.33; Days has SD 2.880 and root mean square 5.339.
  it("scale with the response and the columns", () => {
    expect(priorsOf(modelOf("Reaction ~ normal(Days|Subject)", { csv }))).toEqual({
      b_Intercept: "student_t(3, 300, 140)",
      b_Days: "normal(0, 49)",
      sd_Subject__Intercept: "student_t(3, 0, 140)",
      sd_Subject__Days: "student_t(3, 0, 49)",
      sigma: "student_t(3, 0, 140)",
    });
    const uncentred = modelOf("Reaction ~ normal(Days|Subject)", { csv, priors: { cor: "lkj(2)" } });
    expect(priorsOf(uncentred).sd_Subject__Days).toBe("student_t(3, 0, 26)");
    expect(priorsOf(modelOf("Reaction / 1e6 + 2013 ~ normal(I(Days * 1000))", { csv }))).toEqual({
      b_Intercept: "student_t(3, 2013.0003, 0.00014)",
      "b_I(Days * 1000)": "normal(0, 4.9e-8)",
      sigma: "student_t(3, 0, 0.00014)",
    });
  });

  it("do not change when a column is shifted far from 0", () => {
    const [, slope, , sd] = Object.values(priorsOf(modelOf("Reaction ~ normal(I(Days + 1e9)|Subject)", { csv })));
    expect([slope, sd]).toEqual(["normal(0, 49)", "student_t(3, 0, 49)"]);
  });

  it("centre a second predictor where its parameter's prior lies", () => {
    // log(140) is 4.94.
    expect(priorsOf(modelOf("Reaction ~ normal(1, sigma = 1)", { csv })).b_sigma_Intercept).toBe(
      "student_t(3, 4.9, 2.5)",
    );
  });

  it("widen without an intercept, to reach the response's level", () => {
    // 2.5 · hypot(298.5, 56.33) / 0.5 is 1519.
    expect(priorsOf(modelOf("Reaction ~ normal(0 + factor(Days))", { csv })).b_Days0).toBe("normal(0, 1500)");
  });

  it("take an offset out of the intercept", () => {
    // log(20) − log(1e6) is −10.8.
    const counts = csvOf({ y: [10, 20, 30], pop: [1e5, 1e6, 1e7] });
    const { b_Intercept } = priorsOf(modelOf("y ~ poisson(offset(log(pop)))", { csv: counts }));
    expect(b_Intercept).toBe("student_t(3, -10.8, 2.5)");
  });

  it("do not blow up for constant, nearly constant and rare columns, or for no events", () => {
    const rows = Array.from({ length: 5000 }, (_, row) => row);
    const table = csvOf({
      y: rows.map(() => 0),
      noise: rows.map((row) => (row % 3) * 1e-17),
      tenth: rows.map((row) => 0.1 + (row % 7) * 1e-15),
      rare: rows.map((row) => Number(row === 9)),
      spiky: rows.map((row) => (row < 3 ? row / 2 : 0)),
    });
    expect(priorsOf(modelOf("y ~ poisson(noise + tenth + rare + spiky)", { csv: table }))).toEqual({
      b_Intercept: "student_t(3, -9.2, 2.5)",
      b_noise: "normal(0, 2.5)",
      b_tenth: "normal(0, 25)",
      b_rare: "normal(0, 5)",
      b_spiky: "normal(0, 50)",
    });
  });
});
