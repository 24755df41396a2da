// The lognormal family: a positive response whose logarithm has mean mu and standard deviation sigma.
import type { FamilyDefinition } from "../../grammar/spec.ts";

export const lognormal: FamilyDefinition = {
  description: "Skewed amounts; log y has mean μ and SD σ",
  support: "positive",
  parameters: {
    mu: { link: "identity", prior: "student_t(3, mean(log(y)), 2.5 * sd(log(y)))" },
    sigma: { link: "log", prior: "student_t(3, 0, 2.5 * sd(log(y)))" },
  },
  let: { z: "(log(y) - mu) / sigma" },
  log_density: "-0.5 * z^2 - log(sigma) - log(y) - 0.5 * log(2 * pi)",
  mean: "exp(mu + sigma^2 / 2)",
  cdf: "Phi(z)",
  ccdf: "Phi(-z)",
  draw: "exp(normal_rng(mu, sigma))",
};
