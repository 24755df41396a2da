// A small simulated table with a response for every family, and a model of it for each family and combinator.
import { Random } from "../../../core/random.ts";
import { csvOf } from "../../models.ts";

export function exampleRows(count: number): string {
  const random = new Random(3);
  const below = (limit: number): number => Math.floor(limit * random.uniform());
  return csvOf(
    Array.from({ length: count }, (_, row) => {
      const [real, size] = [0.5 + 0.6 * random.normal(), 3 + below(9)];
      return {
        g: `g${row % 6}`,
        t: Math.floor(row / 6),
        f: "ab"[below(2)],
        x: 0.5 + random.normal(),
        size,
        real,
        positive: Math.exp(real),
        share: 1 / (1 + Math.exp(real)),
        count: below(3) * below(4),
        successes: below(size + 1),
        event: below(2),
        grade: [1, 2, 5, 9][row % 4],
        flag: below(4) - 1,
      };
    }),
  );
}

/** Users' families that use all that a definition can declare. */
export const OWN_FAMILIES = {
  gumbel: {
    support: "real",
    parameters: { mu: { link: "identity" }, scale: { link: "log" } },
    let: { z: "(y - mu) / scale" },
    log_density: "-log(scale) - z - exp(-z)",
  },
  shifted: {
    support: "positive",
    lower: "shift",
    parameters: { mu: { link: "identity", prior: "normal(0, 2)" }, shift: { link: "log" } },
    log_density: "-log(y - shift) - 2 * (log(y - shift) - mu)^2 - log(pi / 2) / 2",
  },
  two_scales: {
    support: "real",
    parameters: {
      mu: { link: "identity" },
      scale: { link: "log", size: 2, ordered: true },
      share: { link: "logit", lower: 0.5, upper: 0.9 },
    },
    let: {
      narrow: "log(share / scale(1)) - ((y - mu) / scale(1))^2 / 2",
      wide: "log((1 - share) / scale(2)) - ((y - mu) / scale(2))^2 / 2",
    },
    log_density: "log_sum_exp(narrow, wide) - log(2 * pi) / 2",
  },
  quarters: {
    support: "count",
    upper: 3,
    parameters: { mu: { link: "logit" }, cut: { link: "logit", size: 2, ordered: true } },
    log_density: "if(y == 0, log(mu), log(1 - mu) + log(if(y == 3, 1, cut(y)) - if(y == 1, 0, cut(y - 1))))",
  },
};

const TERMS = "x + (1|g)";
const SIGMA = { sigma: "lognormal(-0.5, 0.4)" };
const SHAPE = { shape: "lognormal(0.7, 0.4)" };
const PHI = { phi: "lognormal(2.5, 0.4)" };
const XI = { xi: "normal(0.1, 0.1)" };
const SCALE = { scale: "lognormal(-0.5, 0.4)" };

/** Priors for the first predictor that keep simulated responses ordinary. */
export const USUAL_PRIORS = { Intercept: "normal(0.5, 0.5)", b: "normal(0, 0.3)", sd: "normal(0, 0.5)" };

/** The response, the family, its further arguments, and the priors of its further parameters. */
const CALLS: [string, string, string, Record<string, string>][] = [
  ["real", "normal", "", SIGMA],
  ["real", "student", "", { ...SIGMA, nu: "gamma(4, 0.5)" }],
  ["real", "student", "nu = (1|g)", { ...SIGMA, nu_Intercept: "normal(1.5, 0.5)", nu_sd: "normal(0, 0.3)" }],
  ["positive", "lognormal", "", SIGMA],
  ["positive", "gamma", "shape = x", { shape_Intercept: "normal(1, 0.3)", shape_b: "normal(0, 0.2)" }],
  ["positive", "weibull", "", SHAPE],
  ["share", "beta", "", PHI],
  ["positive", "gpd", "", XI],
  ["real", "gev", "", { ...SIGMA, ...XI }],
  ["count", "poisson", "", {}],
  ["count", "nb", "", SHAPE],
  ["event", "bernoulli", "", {}],
  ["successes", "binomial", "trials = size", {}],
  ["successes", "beta_binomial", "trials = size", PHI],
  ["grade", "cumulative", "", { Intercept: "normal(0, 1.5)" }],
  ["grade", "cumulative", "link = probit", { Intercept: "normal(0, 1)" }],
  ["count", "zip", "", {}],
  [
    "count",
    "zinb",
    "zi = x + (1|g)",
    { ...SHAPE, zi_Intercept: "normal(-1, 0.5)", zi_b: "normal(0, 0.5)", zi_sd: "normal(0, 0.5)" },
  ],
  ["count", "hurdle_gamma", "", SHAPE],
  ["count", "hurdle_nb", "", SHAPE],
  ["real", "truncated_normal", "lb = -1.5, ub = 2.5", SIGMA],
  ["count", "truncated_nb", "ub = 6", SHAPE],
  ["positive", "censored_gamma", "cens = flag, y2 = 2 * positive", SHAPE],
  ["pmax(real, 0)", "censored_student", "left = 0", SIGMA],
  ["real", "gumbel", "", SCALE],
  ["pmin(real, 1)", "censored_gumbel", "right = 1", SCALE],
  ["I(positive + 1)", "shifted", "", { shift: "gamma(4, 8)" }],
  ["real", "two_scales", "", SCALE],
  ["pmin(count, 3)", "quarters", "", {}],
];

export const FAMILY_EXAMPLES = CALLS.map(([response, family, more, priors]) => ({
  family,
  formula: `${response} ~ ${family}(${more ? `${TERMS}, ${more}` : TERMS})`,
  priors: { ...USUAL_PRIORS, ...priors },
}));
