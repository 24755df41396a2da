// The Weibull family: a positive response with mean mu, whose hazard rises with y when shape exceeds 1.
import type { FamilyDefinition } from "../../grammar/spec.ts";

export const weibull: FamilyDefinition = {
  description: "Durations; mean μ, and a hazard that rises if shape > 1",
  support: "positive",
  parameters: { mu: { link: "log" }, shape: { link: "log", prior: "lognormal(0.5, 1.5)" } },
  let: { log_scale: "log(mu) - lgamma(1 + 1 / shape)", log_hazard: "shape * (log(y) - log_scale)" },
  log_density: "log(shape) - log(y) + log_hazard - exp(log_hazard)",
  mean: "mu",
  cdf: "-expm1(-exp(log_hazard))",
  ccdf: "exp(-exp(log_hazard))",
  draw: "exp(log_scale + log(-log(uniform_rng(0, 1))) / shape)",
};
