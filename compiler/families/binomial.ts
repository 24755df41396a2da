// The binomial family: the successes among a known number of trials, each with probability mu.
import type { FamilyDefinition } from "../../grammar/spec.ts";

export const binomial: FamilyDefinition = {
  description: "Successes among trials, each with probability μ",
  support: "count",
  upper: "trials",
  parameters: { mu: { link: "logit" } },
  data: { trials: { support: "count" } },
  log_density: "lchoose(trials, y) + y * log(mu) + (trials - y) * log(1 - mu)",
  mean: "trials * mu",
  cdf: "beta_p(trials - y, y + 1, (1 - mu) / mu)",
  ccdf: "beta_q(trials - y, y + 1, (1 - mu) / mu)",
  draw: "binomial_rng(trials, mu)",
};
