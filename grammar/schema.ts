// The shape of a spec, from which the build writes the JSON schema and its validator. Never loaded at run time.

import { Type } from "@sinclair/typebox";
import { LIMITS } from "./limits.ts";
import { checksSchema } from "./schemas/checks.ts";
import { errorsSchema } from "./schemas/errors.ts";
import { familySchema } from "./schemas/family.ts";
import { driversSchema, searchSchema } from "./schemas/gp.ts";
import { mapSchema } from "./schemas/map.ts";
import { panelSchema } from "./schemas/panel.ts";
import { choice, keys, named, optionalSection, text } from "./schemas/parts.ts";
import { scenariosSchema } from "./schemas/scenarios.ts";
import { validationSchemas } from "./schemas/validation.ts";

const whole = (key: "seed" | "chains" | "draws" | "warmup", description: string, example: number) =>
  Type.Optional(Type.Integer({ ...LIMITS[key], description, examples: [example] }));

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
    method: Type.Optional(choice("How the model is fitted.", ["hmc", "ml"])),
    weights: Type.Optional(text("The weight of each row in the log likelihood.", "population")),
    errors: Type.Optional(errorsSchema),
    search: searchSchema,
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
    panel: optionalSection(panelSchema),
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
    ...validationSchemas,
    scenarios: optionalSection(scenariosSchema),
    checks: checksSchema,
    map: mapSchema,
    models: named(model, {
      description: "The models to fit, by name.",
      minProperties: 1,
      examples: [{ main: { formula: "y ~ normal(x)" } }],
    }),
    drivers: driversSchema,
  },
  { $schema: "http://json-schema.org/draft-07/schema#", title: "tildefit spec" },
);
