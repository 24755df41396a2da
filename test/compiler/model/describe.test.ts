import { describe, expect, it } from "vitest";
import { describeModel, type Equation, equationText } from "../../../compiler/model/describe.ts";
import { example, modelOf } from "./models.ts";

const lines = (equations: Equation[]): string[] =>
  equations.map((equation) => equationText(equation) + (equation.note ? ` # ${equation.note}` : ""));

describe("describeModel", () => {
  it("writes a model in the names of its parameters", () => {
    const priors = { Intercept: "normal(0, 5)", b: "normal(0, 1)", sd: "normal(0, 2)", shape: "constant(3)" };
    const description = describeModel(modelOf("y ~ nb(x|f + I(z - 1):x + offset(log(k)) + (1|g))", { priors }));
    expect(lines(description.model)).toEqual([
      "y ~ nb(mu, shape) # for each of 12 rows",
      "log(mu) = b_Intercept + b_x·x + b_x:I(z - 1)·x·(z - 1) + log(k) + r_f[j,Intercept] + r_f[j,x]·x + r_g[k,Intercept]" +
        " # j is the row's f; k is the row's g",
      "(r_f[j,Intercept], r_f[j,x]) ~ multi_normal(0, sd = (sd_f__Intercept, sd_f__x), cor = cor_f__Intercept__x)" +
        " # for each of the 3 levels of f",
      "r_g[k,Intercept] ~ normal(0, sd_g__Intercept) # for each of the 2 levels of g",
    ]);
    expect(lines(description.priors)).toEqual([
      "b_Intercept ~ normal(0, 5) # with the columns at their means",
      "b_x, b_x:I(z - 1) ~ normal(0, 1)",
      "sd_f__Intercept, sd_f__x, sd_g__Intercept ~ normal(0, 2) # above 0 only",
      "cor_f__Intercept__x ~ lkj(2) # default prior",
      "shape = 3",
    ]);
  });

  it("says where a block's default priors apply", () => {
    const { priors } = describeModel(modelOf("y ~ poisson((1|k) + (x + g|f))"));
    expect(lines(priors).filter((line) => line.includes("with x at its mean"))).toEqual([
      "sd_f__Intercept ~ student_t(3, 0, 2.5) # default prior, above 0 only, with x at its mean",
      expect.stringMatching(/^\(cor_f__Intercept__x, .* ~ lkj\(2\) # default prior, with x at its mean$/),
    ]);
  });

  it("shortens a factor with many levels, and shows data arguments", () => {
    const formula = "incidence ~ binomial(factor(herd), trials = size)";
    const { model, priors } = describeModel(modelOf(formula, { csv: example("cbpp") }));
    expect([...model, priors[1]].map(equationText)).toEqual([
      "incidence ~ binomial(mu, trials = size)",
      "logit(mu) = b_Intercept + b_herd2·[herd = 2] + b_herd3·[herd = 3] + … + b_herd15·[herd = 15]",
      "b_herd2, b_herd3, …, b_herd15 ~ normal(0, 5)",
    ]);
  });

  it("gives a second predictor its own equation", () => {
    const { model } = describeModel(modelOf("y ~ normal(0, sigma = (1|f))"));
    expect(model.slice(1, 3).map(equationText)).toEqual([
      "mu = 0",
      "log(sigma) = b_sigma_Intercept + r_f__sigma[j,Intercept]",
    ]);
  });
});
