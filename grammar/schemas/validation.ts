// The shape of `subsets` and `validate`. Never loaded at run time.
import { type TProperties, Type } from "@sinclair/typebox";
import { keys, named, optionalSection, text } from "./parts.ts";

const number = (description: string, example: number) =>
  Type.Optional(Type.Unsafe({ type: ["number", "string"], description, examples: [example] }));

/** A scheme may be one value, or left empty for its defaults. The reader checks the ranges. */
const scheme = (description: string, properties: TProperties, example: unknown) =>
  Type.Optional(
    Type.Unsafe({
      ...keys(properties, { description, examples: [example] }),
      type: ["object", "number", "string", "null"],
    }),
  );

const folds = number("The number of refits.", 5);
const time = Type.Optional(text("The column that orders the periods. The default is the panel's time.", "year"));

export const validationSchemas = {
  subsets: optionalSection(
    named(text("The condition that a row must meet.", 'hazard == "flood"'), {
      description: "Named sets of rows, to each of which every model is also fitted.",
      examples: [{ floods: 'hazard == "flood"' }],
    }),
  ),
  validate: optionalSection(
    keys(
      {
        kfold: scheme("Hold out each of k random parts of the rows.", { folds }, 10),
        splits: scheme(
          "Hold out a random share of the rows, many times.",
          { repeats: number("The number of splits.", 100), test: number("The share of rows held out.", 0.25) },
          100,
        ),
        units: scheme(
          "Hold out whole groups.",
          { by: Type.Optional(text("The grouping column. The default is the panel's unit.", "country")), folds },
          "country",
        ),
        periods: scheme("Hold out blocks of consecutive periods.", { time, folds }, 5),
        forward: scheme(
          "Fit to the past, and forecast the periods that follow.",
          { time, folds, horizon: number("The number of periods that each refit forecasts.", 12) },
          5,
        ),
        models: Type.Optional(
          Type.Unsafe({
            type: ["array", "string"],
            description: "The models to refit. The default is all of them.",
            examples: [["main"]],
          }),
        ),
      },
      { description: "Validation by refitting.", examples: [{ kfold: 10 }] },
    ),
  ),
};
