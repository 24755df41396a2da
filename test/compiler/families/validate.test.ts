import { describe, expect, it } from "vitest";
import { modelOf, namesOf, priorsOf, refusalOf } from "../model/models.ts";

const gumbel = {
  support: "real",
  parameters: { mu: { link: "identity" }, scale: { link: "log", prior: "exponential(1 / sd(y))" } },
  let: { z: "(y - mu) / scale" },
  log_density: "-log(scale) - z - exp(-z)",
  cdf: "exp(-exp(-z))",
  draw: "mu - scale * log(-log(uniform_rng(0, 1)))",
};
const withScale = (scale: object) => ({ parameters: { ...gumbel.parameters, scale } });

describe("a user's family", () => {
  it("works like a built-in one", () => {
    const families = { gumbel };
    // The SD of 1 to 12 is 3.606.
    expect(priorsOf(modelOf("y ~ gumbel(x)", { families })).scale).toBe("exponential(0.28)");
    expect(namesOf(modelOf("y ~ gumbel(1, scale = z)", { families }))).toEqual([
      "b_Intercept",
      "b_scale_Intercept",
      "b_scale_z",
    ]);
  });

  it("gives a parameter without a prior a proper one", () => {
    const scaleUnder = (link: string) =>
      priorsOf(modelOf("y ~ gumbel(x)", { families: { gumbel: { ...gumbel, ...withScale({ link }) } } })).scale;
    expect([scaleUnder("log"), scaleUnder("logit")]).toEqual(["student_t(3, 0, 9)", "beta(1, 1)"]);
  });

  it.each([
    [{ log_density: "-log(scael) - z" }, "scael", 'Did you mean "scale"?'],
    [{ log_density: "-lgama(scale) - z" }, "lgama", 'Did you mean "lgamma"?'],
    [{ log_density: "-log(scale, 2) - z" }, "log(scale, 2)", "takes 1 argument, not 2"],
    [{ log_density: "z + normal_rng(0, 1)" }, "normal_rng", "only in draw"],
    [{ log_density: "-(y - mu)^2" }, "scale", "never uses the parameter scale"],
    [{ log_density: "mu * scale" }, "mu * scale", "never uses the response"],
    [{ let: { z: "w", w: "(y - mu) / scale" } }, "w", "not defined at this point"],
    [{ let: { z: "y", mu: "1" } }, "mu", "already taken"],
    [{ mean: "mu + z" }, "z", "cannot depend on the response"],
    [{ draw: "normal_rng(mu)" }, "normal_rng(mu)", "takes 2 arguments"],
    [{ requires: "y > mu" }, "mu", "sees only the data"],
    [{ data: { link: { support: "real" } } }, "link", "reserved"],
    [withScale({ link: "lgo" }), "lgo", "link"],
    [withScale({ link: "log", prior: "exponential(mu)" }), "mu", "sees only the data"],
    [withScale({ link: "log", prior: "exponental(1)" }), "exponental", 'Did you mean "exponential"?'],
  ])("is refused for %j, even if no model uses it", (change, marked, text) => {
    const refusal = refusalOf("y ~ normal(x)", { families: { gumbel: { ...gumbel, ...change } } });
    expect(refusal.text).toContain(text);
    expect(refusal.marked?.replaceAll('"', "")).toBe(marked);
  });

  it("cannot take a built-in name", () => {
    expect(refusalOf("y ~ normal(x)", { families: { gaussian: gumbel } }).text).toContain("already a family");
  });
});
