import { describe, expect, it } from "vitest";
import { example, modelOf, namesOf, refusalOf } from "./models.ts";

const csv = example("cbpp");

describe("family calls", () => {
  it.each([
    ["incidence ~ binomial(factor(period) + (1|herd), trials = size, link = probit)", undefined],
    ["incidence ~ factor(period) + (1|herd)", "binomial(trials = size, link = probit)"],
    ["incidence ~ factor(period) + (1|herd)", 'binomial("probit", trials = size)'],
    ["cbind(incidence, size - incidence) ~ factor(period) + (1|herd)", 'binomial(link = "probit")'],
  ])("reads %s", (formula, family) => {
    const model = modelOf(formula, { csv, family });
    expect(namesOf(model)).toEqual(["b_Intercept", "b_period2", "b_period3", "b_period4", "sd_herd__Intercept"]);
    expect([...model.response.values.slice(0, 2)]).toEqual([2, 3]);
    expect([...(model.data.get("trials")?.values.slice(0, 2) ?? [])]).toEqual([14, 12]);
    expect([model.predictors[0].link, model.formula]).toEqual(["probit", formula]);
  });

  it("accepts brms's name for nb, and a link for a second predictor", () => {
    const model = modelOf("y ~ x", { family: "negbinomial(shape = 1, link_shape = softplus)" });
    expect(model.family.name.value).toBe("nb");
    expect(model.predictors.map(({ link }) => link)).toEqual(["log", "softplus"]);
  });

  it("shows both spellings for a bare bar beside family:", () => {
    const { text, marked } = refusalOf("y ~ x | f", { family: "gaussian" });
    expect(marked).toBe("x | f");
    expect(text).toMatch(/x \+ \(1 \+ x \| f\).*x \+ fe\(f\)/);
  });

  it.each([
    ["y ~ x + z", "x + z", "names no family"],
    ["y ~ poison(x)", "poison", 'Did you mean "poisson"?'],
    ["y ~ constructor(x)", "constructor", "There is no family"],
    ["y ~ poisson(x) + (1|f)", "poisson(x) + (1|f)", "outside the family"],
    ["y ~ normal()", "normal()", "needs its terms first"],
    ["y ~ normal(x, z)", "z", "instead of a comma"],
    ["y ~ normal(x, sgima = z)", "sgima", 'Did you mean "sigma"?'],
    ["y ~ normal(x, sigma = 2)", "2", "sigma: constant(2)"],
    ["y ~ normal(x, link_sigma = log)", "log", "no predictor"],
    ["y ~ binomial(x)", "binomial(x)", "needs the argument trials"],
    ["cbind(y, z) ~ binomial(x, trials = k)", "trials", "given twice"],
    ["cbind(y, z) ~ normal(x)", "cbind(y, z)", "Several responses"],
    ["y ~ poisson(x, link = identity)", "identity", "leave its range"],
    ["y ~ poisson(x, link = toString)", "toString", "There is no link"],
    ["y ~ poisson(0 + offset(x))", "y ~ poisson(0 + offset(x))", "nothing to estimate"],
  ])("refuses %s", (formula, marked, text) => {
    expect(refusalOf(formula)).toMatchObject({ marked, text: expect.stringContaining(text) });
  });

  it("refuses two families", () => {
    expect(refusalOf("y ~ normal(x)", { family: "poisson" }).text).toContain("already names a family");
  });
});
