// Student's t family: a real response with centre mu, scale sigma and tails that grow heavier as nu falls.
import type { FamilyDefinition } from "../../grammar/spec.ts";

export const student: FamilyDefinition = {
  description: "Numbers with outliers; variance σ²ν/(ν − 2)",
  support: "real",
  parameters: {
    mu: { link: "identity" },
    sigma: { link: "log", prior: "student_t(3, 0, 2.5 * sd(y))" },
    nu: { link: "log", lower: 1, prior: "gamma(2, 0.1)" },
  },
  let: {
    z: "(y - mu) / sigma",
    // The offset keeps the odds finite at z = 0, and the slope there right.
    tail: "0.5 * beta_p(nu / 2, 0.5, nu / (abs(z) + 1e-12)^2)",
  },
  log_density: "log_rising_factorial(nu / 2, 0.5) - 0.5 * log(nu * pi) - log(sigma) - (nu + 1) / 2 * log1p(z^2 / nu)",
  mean: "mu",
  cdf: "if(z < 0, tail, 1 - tail)",
  ccdf: "if(z < 0, 1 - tail, tail)",
  draw: "mu + sigma * normal_rng(0, 1) / sqrt(gamma_rng(nu / 2, nu / 2))",
};
