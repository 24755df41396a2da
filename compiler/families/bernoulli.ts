// The Bernoulli family: a response that is 1 with probability mu, and otherwise 0.
import type { FamilyDefinition } from "../../grammar/spec.ts";

export const bernoulli: FamilyDefinition = {
  description: "Yes or no; P(Y = 1) = μ",
  support: "binary",
  parameters: { mu: { link: "logit" } },
  log_density: "y * log(mu) + (1 - y) * log(1 - mu)",
  mean: "mu",
  cdf: "if(y < 1, 1 - mu, 1)",
  draw: "binomial_rng(1, mu)",
};
