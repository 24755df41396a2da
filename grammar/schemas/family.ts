// The shape of a family's definition.
import { Type } from "@sinclair/typebox";
import type { Support } from "../sections/family.ts";
import { choice, keys, named, optionalSection, text } from "./parts.ts";

const DATA_SUPPORTS: readonly Support[] = ["real", "positive", "unit", "count", "binary"];

const flag = (description: string) => Type.Optional(Type.Boolean({ description, examples: [true] }));

const parameter = keys(
  {
    link: text("The default link, which gives the parameter's range unless it has bounds.", "log"),
    prior: Type.Optional(text("The default prior when the parameter has no predictor.", "exponential(1)")),
    lower: Type.Optional(text("A number that the parameter stays above.", "1")),
    upper: Type.Optional(text("A number that the parameter stays below.", "2")),
    size: Type.Optional(text("Makes it a vector: a whole number, or an expression in categories.", "2")),
    ordered: flag("Whether the vector's elements rise."),
    thresholds: flag("Whether it is an ordered vector in place of the first predictor's intercept."),
  },
  { examples: [{ link: "log" }] },
);

const dataArgument = keys(
  { support: choice("The values that this argument may take.", DATA_SUPPORTS) },
  { examples: [{ support: "count" }] },
);

export const familySchema = keys(
  {
    description: Type.Optional(text("What the family is for.", "The largest of many values")),
    support: choice("The values that the response may take.", [...DATA_SUPPORTS, "ordinal"]),
    lower: Type.Optional(text("The least response, from the parameters and data arguments.", "shift")),
    upper: Type.Optional(text("The greatest response, from the parameters and data arguments.", "trials")),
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
    ccdf: Type.Optional(text("The probability of a value above y, for where 1 - cdf loses its digits.", "Phi(mu - y)")),
    draw: Type.Optional(text("One random value of y.", "normal_rng(mu, 1)")),
  },
  { description: "A family, or the path of a file that holds one.", examples: ["gumbel.yaml"] },
);
