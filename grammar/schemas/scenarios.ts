// The shape of a spec's `scenarios:`. Never loaded at run time.
import { Type } from "@sinclair/typebox";
import { LIMITS } from "../limits.ts";
import { keys, named, optionalSection, text } from "./parts.ts";

const example = { set: { TA: "TA + sd(TA)" } };

const scenario = keys(
  {
    set: optionalSection(
      named(text("The column's new value.", "TA + sd(TA)"), {
        description: "A shock: new values for columns of the file or of derive.",
        examples: [example.set],
      }),
    ),
    data: Type.Optional(
      Type.Unsafe({
        type: ["string", "object"],
        additionalProperties: text("The path of this climate model's table.", "future.csv"),
        minProperties: 1,
        description: "A table of new rows, or one for each climate model by its name.",
        examples: ["future.csv"],
      }),
    ),
    climate_model: Type.Optional(text("The column that names each row's climate model.", "gcm")),
    filter: Type.Optional(text("The rows whose outcomes are added up.", "year >= 2041")),
    baseline: Type.Optional(text("The rows of the same table to compare with.", "year <= 2009")),
    by: Type.Optional(text("The groups to give totals for. The default is the panel's unit.", "region")),
    models: Type.Optional(
      Type.Unsafe({
        type: ["array", "string"],
        description: "The models to project. The default is all of them.",
        examples: [["main"]],
      }),
    ),
    draws: Type.Optional(
      Type.Integer({ ...LIMITS.scenarioDraws, description: "The number of draws.", examples: [1000] }),
    ),
  },
  { examples: [example] },
);

export const scenariosSchema = named(scenario, {
  description: "Shocks and tables to project the models under, by name.",
  examples: [{ warmer: example }],
});
