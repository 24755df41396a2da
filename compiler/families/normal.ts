// The normal family: a real response with mean mu and standard deviation sigma.
import type { FamilyDefinition } from "../../grammar/spec.ts";

export const normal: FamilyDefinition = {
  description: "Numbers; mean μ, SD σ",
  support: "real",
  parameters: {
    mu: { link: "identity" },
    sigma: { link: "log", prior: "student_t(3, 0, 2.5 * sd(y))" },
  },
  log_density: "-0.5 * ((y - mu) / sigma)^2 - log(sigma) - 0.5 * log(2 * pi)",
  mean: "mu",
  cdf: "Phi((y - mu) / sigma)",
  ccdf: "Phi((mu - y) / sigma)",
  draw: "normal_rng(mu, sigma)",
};
