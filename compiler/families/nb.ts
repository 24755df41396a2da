// The negative binomial family: counts with mean mu and variance mu + mu² / shape.
import type { FamilyDefinition } from "../../grammar/spec.ts";

export const nb: FamilyDefinition = {
  description: "Overdispersed counts; mean μ, variance μ + μ²/shape",
  support: "count",
  parameters: {
    mu: { link: "log" },
    // brms's default. Its heavy tail leaves room for the Poisson limit, where shape is infinite.
    shape: { link: "log", prior: "inv_gamma(0.4, 0.3)" },
  },
  // The textbook form subtracts terms that grow with shape; in this one they cancel before they are rounded.
  log_density:
    "log_rising_factorial(shape, y) - y * log(shape) - lgamma(y + 1) + y * log(mu) - (y + shape) * log1p_exp(log(mu) - log(shape))",
  mean: "mu",
  cdf: "beta_p(shape, y + 1, shape / mu)",
  ccdf: "beta_q(shape, y + 1, shape / mu)",
  draw: "poisson_rng(gamma_rng(shape, shape / mu))",
};
