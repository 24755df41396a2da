// The gamma family: a positive response with mean mu and variance mu² / shape.
import type { FamilyDefinition } from "../../grammar/spec.ts";

export const gamma: FamilyDefinition = {
  description: "Skewed amounts; mean μ, variance μ²/shape",
  support: "positive",
  parameters: { mu: { link: "log" }, shape: { link: "log", prior: "lognormal(1, 2)" } },
  let: { log_ratio: "log(y) - log(mu)" },
  log_density: "shape * (log_ratio - exp(log_ratio)) + shape * log(shape) - lgamma(shape) - log(y)",
  mean: "mu",
  cdf: "gamma_p(shape, shape * y / mu)",
  ccdf: "gamma_q(shape, shape * y / mu)",
  draw: "gamma_rng(shape, shape / mu)",
};
