// The shape of a family's definition.
import { Type } from "@sinclair/typebox";
import type { Support } from "../spec.ts";
import { choice, keys, named, optionalSection, text } from "./parts.ts";

const SUPPORTS: readonly Support[] = ["real", "positive", "unit", "count", "binary"];

const parameter = keys(
  {
    link: text("The default link, which also gives the parameter's range.", "log"),
    prior: Type.Optional(text("The default prior when the parameter has no predictor.", "exponential(1)")),
  },
  { examples: [{ link: "log" }] },
);

const dataArgument = keys(
  { support: choice("The values that this argument may take.", SUPPORTS) },
  { examples: [{ support: "count" }] },
);

export const familySchema = keys(
  {
    support: choice("The values that the response may take.", SUPPORTS),
    parameters: named(parameter, {
      description: "The family's parameters. The first takes the formula's first argument.",
      minProperties: 1,
      examples: [{ mu: { link: "identity" } }],
    }),
    data: optionalSection(
      named(dataArgument, { description: "Data arguments.", examples: [{ trials: { support: "count" } }] }),
    ),
    requires: Type.Optional(text("A condition on y and the data arguments that every row must meet.", "y <= trials")),
    let: optionalSection(
      named(text("An expression.", "y - mu"), { description: "Named steps.", examples: [{ z: "y - mu" }] }),
    ),
    log_density: text("The log density or log probability of y.", "-(y - mu)^2 / 2"),
    mean: Type.Optional(text("The expected value of y.", "mu")),
    cdf: Type.Optional(text("The probability of a value up to y.", "Phi(y - mu)")),
    draw: Type.Optional(text("One random value of y.", "normal_rng(mu, 1)")),
  },
  { description: "A family, or the path of a file that holds one.", examples: ["gumbel.yaml"] },
);
