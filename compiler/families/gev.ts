// The generalised extreme value family: block maxima with location mu, scale sigma and tail index xi.
import type { FamilyDefinition } from "../../grammar/spec.ts";

export const gev: FamilyDefinition = {
  description: "Block maxima; P(Y ≤ y) = exp(−(1 + ξ(y − μ)/σ)^(−1/ξ))",
  support: "real",
  lower: "if(xi > 0, mu - sigma / xi, -Inf)",
  upper: "if(xi < 0, mu - sigma / xi, Inf)",
  parameters: {
    mu: { link: "identity" },
    sigma: { link: "log", prior: "student_t(3, 0, 2.5 * sd(y))" },
    xi: { link: "log", lower: -1, prior: "normal(0, 0.5)" },
  },
  // The standard Gumbel variable log(1 + xi z) / xi, in a form that passes smoothly through xi = 0.
  let: { z: "(y - mu) / sigma", gumbel: "z * log1p_ratio(xi * z)", euler: "0.5772156649015329" },
  log_density: "-log(sigma) - (1 + xi) * gumbel - exp(-gumbel)",
  mean: "if(xi < 1, mu + sigma * if(abs(xi) < 1e-7, euler, expm1(lgamma(1 - xi)) / xi), Inf)",
  cdf: "exp(-exp(-gumbel))",
  ccdf: "-expm1(-exp(-gumbel))",
  draw: "mu + sigma * if(xi == 0, -log(-log(uniform_rng(0, 1))), expm1(-xi * log(-log(uniform_rng(0, 1)))) / xi)",
};
