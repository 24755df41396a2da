// The generalised Pareto family: excesses over a threshold, with scale sigma and tail index xi.
import type { FamilyDefinition } from "../../grammar/spec.ts";

export const gpd: FamilyDefinition = {
  description: "Excesses over a threshold; P(Y > y) = (1 + ξy/σ)^(−1/ξ)",
  support: "positive",
  upper: "if(xi < 0, -sigma / xi, Inf)",
  parameters: { sigma: { link: "log" }, xi: { link: "log", lower: -1, prior: "normal(0, 0.5)" } },
  // log(1 + xi z) / xi, in a form that passes smoothly through xi = 0.
  let: { z: "y / sigma", hazard: "z * log1p_ratio(xi * z)" },
  log_density: "-log(sigma) - (1 + xi) * hazard",
  mean: "if(xi < 1, sigma / (1 - xi), Inf)",
  cdf: "-expm1(-hazard)",
  ccdf: "exp(-hazard)",
  draw: "sigma * if(xi == 0, -log(uniform_rng(0, 1)), expm1(-xi * log(uniform_rng(0, 1))) / xi)",
};
