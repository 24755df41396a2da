// The cumulative family: ordered categories, cut from a latent variable at mu by rising thresholds.
import type { FamilyDefinition } from "../../grammar/spec.ts";

export const cumulative: FamilyDefinition = {
  description: "Ordered categories; P(Y ≤ k) = F(τₖ − μ)",
  support: "ordinal",
  parameters: {
    mu: { link: "identity" },
    tau: { link: "logit", size: "categories - 1", thresholds: true, prior: "student_t(3, 0, 2.5)" },
  },
  let: {
    top: "inv_link(tau(y) - mu)",
    bottom: "inv_link(tau(y - 1) - mu)",
    // Of two equal differences, the one between smaller numbers keeps its digits.
    from_below: "if(y == categories, 1, top) - if(y == 1, 0, bottom)",
    from_above: "if(y == 1, 1, 1 - bottom) - if(y == categories, 0, 1 - top)",
  },
  log_density: "log(if(y > 1 and tau(y - 1) > mu, from_above, from_below))",
  cdf: "top",
};
