// The binomial family: the successes among a known number of trials, each with probability mu.
import type { FamilyDefinition } from "../../grammar/spec.ts";

export const binomial: FamilyDefinition = {
  support: "count",
  parameters: { mu: { link: "logit" } },
  data: { trials: { support: "count" } },
  requires: "y <= trials",
  log_density: "lchoose(trials, y) + y * log(mu) + (trials - y) * log(1 - mu)",
  mean: "trials * mu",
  draw: "binomial_rng(trials, mu)",
};
