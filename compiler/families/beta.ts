// The beta family: a share with mean mu and precision phi.
import type { FamilyDefinition } from "../../grammar/spec.ts";

export const beta: FamilyDefinition = {
  description: "Shares; mean μ, variance μ(1 − μ)/(1 + φ)",
  support: "unit",
  parameters: { mu: { link: "logit" }, phi: { link: "log", prior: "lognormal(2, 2)" } },
  let: { a: "mu * phi", b: "(1 - mu) * phi" },
  log_density: "(a - 1) * log(y) + (b - 1) * log1p(-y) + lgamma(phi) - lgamma(a) - lgamma(b)",
  mean: "mu",
  cdf: "beta_p(a, b, y / (1 - y))",
  ccdf: "beta_q(a, b, y / (1 - y))",
  draw: "beta_rng(a, b)",
};
