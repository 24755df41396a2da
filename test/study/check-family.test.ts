// Each test of `family check` passes a sound definition, and fails one with the fault that it looks for.
import { expect, test } from "vitest";
import { checkOptionalParts, checkTotal } from "../../analysis/family-check/agreement.ts";
import { checkExtremes } from "../../analysis/family-check/extremes.ts";
import { trialValues } from "../../compiler/families/trials.ts";
import { readFamily } from "../../grammar/read-family.ts";
import { checkFamilies } from "../../study/check-family.ts";
import { OWN_FAMILIES } from "../compiler/families/examples.ts";

const gumbel = {
  ...OWN_FAMILIES.gumbel,
  mean: "mu + 0.5772157 * scale",
  cdf: "exp(-exp(-z))",
  ccdf: "-expm1(-exp(-z))",
  draw: "mu - scale * log(-log(uniform_rng(0, 1)))",
};
const counts = {
  support: "count",
  parameters: { mu: { link: "log" } },
  log_density: "y * log(mu) - mu - lgamma(y + 1)",
};

test.each([
  [gumbel, [], ""],
  [counts, [], ""],
  [{ ...gumbel, log_density: "-z - exp(-z)" }, ["total"], "a missing term"],
  [{ ...gumbel, log_density: "1 - log(scale) - z - exp(-z)" }, ["total"], "add -1 to log_density"],
  [{ ...counts, log_density: "y * log(mu) - mu" }, ["total"], "not to 1"],
  [{ ...gumbel, mean: "mu" }, ["mean"], "the density gives"],
  [{ ...gumbel, cdf: "exp(-exp(z))" }, ["cdf"], "the density gives"],
  [{ ...gumbel, ccdf: "exp(-exp(-z))" }, ["ccdf"], "the density gives"],
  [{ ...counts, cdf: "gamma_q(y + 2, mu)" }, ["cdf"], "At y = 0"],
  [{ ...gumbel, draw: "mu + scale * log(-log(uniform_rng(0, 1)))" }, ["draw"], "of its values are at most"],
  [{ ...counts, draw: "gamma_rng(mu, 1)" }, ["draw"], "It gives"],
  [{ ...counts, log_density: "y * log(mu) - mu - lgamma(y + 1) + 1e-99 * log(mu - 0.01)" }, ["extremes"], "is NaN"],
  [{ ...counts, log_density: "log(exp(-mu) * mu^y) - lgamma(y + 1)" }, ["extremes"], "keep to logarithms"],
])("case %#", (definition, names, text) => {
  const family = readFamily("own", definition);
  const trials = trialValues(family, 2);
  const findings = [checkTotal(family, trials), ...checkOptionalParts(family, trials), checkExtremes(family, trials)];
  const faults = findings.filter(({ severity }) => severity !== "pass");
  expect(faults.map(({ name }) => name)).toEqual(names);
  expect(faults.map(({ finding, advice }) => finding + advice).join()).toContain(text);
});

test("a fit recovers a sound family's parameters, and not those that a prior rules out", async () => {
  const recovery = async (definition) => (await checkFamilies(definition))[0].findings.at(-1);
  expect(await recovery(OWN_FAMILIES.gumbel)).toMatchObject({ name: "recovery", severity: "pass" });
  const parameters = { ...gumbel.parameters, scale: { link: "log", prior: "normal(50 * sd(y), 0.01)" } };
  expect(await recovery({ ...gumbel, parameters })).toMatchObject({ name: "recovery", severity: "failure" });
});
