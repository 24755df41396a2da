// The beta-binomial family: successes among trials whose probability has mean mu and precision phi.
import type { FamilyDefinition } from "../../grammar/spec.ts";

export const betaBinomial: FamilyDefinition = {
  description: "Overdispersed successes; the probability is beta with mean μ and precision φ",
  support: "count",
  upper: "trials",
  parameters: { mu: { link: "logit" }, phi: { link: "log", prior: "lognormal(2, 2)" } },
  data: { trials: { support: "count" } },
  let: { a: "mu * phi", b: "(1 - mu) * phi" },
  log_density:
    "lchoose(trials, y) + log_rising_factorial(a, y) + log_rising_factorial(b, trials - y) - log_rising_factorial(phi, trials)",
  mean: "trials * mu",
  draw: "binomial_rng(trials, beta_rng(a, b))",
};
