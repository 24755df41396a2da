import { expect, it } from "vitest";
import { example, modelOf, priorsOf, refusalOf } from "./models.ts";

it("refuses a flat prior on a shape whose limit is the Poisson", () => {
  for (const [formula, csv] of [
    ["y ~ nb(x + offset(log(k)))", undefined],
    ["incidence ~ nb((1|herd))", example("cbpp")],
  ]) {
    const { text, marked } = refusalOf(formula, { csv, priors: { shape: "flat" } });
    expect(text).toContain("does not fall off as shape grows");
    expect(marked).toBe("flat");
  }
});

it.each(["y", "y * 1e15", "y / 1e9"])("accepts a flat prior on the sigma of %s", (response) => {
  expect(priorsOf(modelOf(`${response} ~ normal(x)`, { priors: { sigma: "flat" } })).sigma).toBe("flat");
});

it("judges each parameter of a user's family by its density", () => {
  const families = {
    robust: {
      support: "real",
      parameters: { mu: { link: "identity" }, sigma: { link: "log" }, nu: { link: "log" } },
      log_density:
        "lgamma((nu + 1) / 2) - lgamma(nu / 2) - 0.5 * log(nu * pi) - log(sigma) - (nu + 1) / 2 * log1p(((y - mu) / sigma)^2 / nu)",
    },
  };
  expect(refusalOf("y ~ robust(x)", { families, priors: { nu: "flat" } }).text).toContain("as nu grows");
  expect(priorsOf(modelOf("y ~ robust(x)", { families, priors: { sigma: "flat" } })).sigma).toBe("flat");
});
