// The Poisson family: counts whose variance equals their mean mu.
import type { FamilyDefinition } from "../../grammar/spec.ts";

export const poisson: FamilyDefinition = {
  description: "Counts; mean and variance μ",
  support: "count",
  parameters: { mu: { link: "log" } },
  log_density: "y * log(mu) - mu - lgamma(y + 1)",
  mean: "mu",
  cdf: "gamma_q(y + 1, mu)",
  ccdf: "gamma_p(y + 1, mu)",
  draw: "poisson_rng(mu)",
};
