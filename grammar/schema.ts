// The shape of a spec, from which the build writes the JSON schema and its validator. Never loaded at run time.
import { type SchemaOptions, type TProperties, type TSchema, Type } from "@sinclair/typebox";
import { LIMITS } from "./limits.ts";
import type { Support } from "./spec.ts";

// A list of types stands in for a union throughout, so that a mistake gives one error and not one for each branch.
// Messages quote the first of a value's `examples`.

/** YAML gives `2013` and `TRUE` types of their own, but as a title or an expression they are text. */
const text = (description: string, example: string) =>
  Type.Unsafe({ type: ["string", "number", "boolean"], description, examples: [example] });

const choice = (description: string, choices: readonly string[]) => Type.Unsafe({ enum: choices, description });

const keys = (properties: TProperties, options: SchemaOptions) =>
  Type.Object(properties, { additionalProperties: false, ...options });

const named = (value: TSchema, options: SchemaOptions) =>
  Type.Unsafe({ type: "object", additionalProperties: value, ...options });

/** A section whose lines are all commented out is null. */
const optionalSection = (section: TSchema) => Type.Optional(Type.Unsafe({ ...section, type: ["object", "null"] }));

const whole = (key: "seed" | "chains" | "draws" | "warmup", description: string, example: number) =>
  Type.Optional(Type.Integer({ ...LIMITS[key], description, examples: [example] }));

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

const sampler = keys(
  {
    chains: whole("chains", "The number of chains.", 4),
    draws: whole("draws", "Kept draws per chain.", 1000),
    warmup: whole("warmup", "Warm-up iterations per chain.", 1000),
  },
  { description: "Settings of the sampler.", examples: [{ chains: 4 }] },
);

const model = keys(
  {
    formula: text("response ~ family(terms)", "y ~ normal(x)"),
    family: Type.Optional(text("The family of a formula that has no family call, as in brms or lme4.", "poisson")),
    method: Type.Optional(choice("How the model is fitted.", ["hmc"])),
    priors: optionalSection(
      named(text("A distribution, constant(v) or flat.", "normal(0, 1)"), {
        description: "Priors by class or by parameter name.",
        examples: [{ b: "normal(0, 1)" }],
      }),
    ),
    sampler: optionalSection(sampler),
  },
  { examples: [{ formula: "y ~ normal(x)" }] },
);

export const specSchema = keys(
  {
    title: Type.Optional(text("The report's title.", "Heat and conflict")),
    data: text("The table's path, relative to the spec.", "table.csv"),
    filter: Type.Optional(text("The condition that a row must meet to be used.", "year <= 2009")),
    derive: optionalSection(
      named(text("An expression over the columns.", "log(x)"), {
        description: "New columns.",
        examples: [{ log_x: "log(x)" }],
      }),
    ),
    seed: whole("seed", "The seed of all random numbers.", 1),
    families: optionalSection(
      named(Type.Unsafe({ ...familySchema, type: ["object", "string"] }), {
        description: "Your own families.",
        examples: [{ gumbel: "gumbel.yaml" }],
      }),
    ),
    models: named(model, {
      description: "The models to fit, by name.",
      minProperties: 1,
      examples: [{ main: { formula: "y ~ normal(x)" } }],
    }),
  },
  { $schema: "http://json-schema.org/draft-07/schema#", title: "tildefit spec" },
);
