// The shape of `search` and `drivers`. Never loaded at run time.
import { Type } from "@sinclair/typebox";
import { SEARCH_METHODS } from "../sections/search-methods.ts";
import { choice, keys, optionalSection, text } from "./parts.ts";

const whole = (description: string, minimum: number, maximum: number, example: number) =>
  Type.Optional(Type.Integer({ minimum, maximum, description, examples: [example] }));

export const searchSchema = optionalSection(
  keys(
    {
      method: Type.Optional(choice("How the starting points are chosen.", SEARCH_METHODS)),
      starts: whole("How many points are refined by their gradients.", 1, 1000, 16),
    },
    { description: "The search for the hyperparameters of gp() under method: ml.", examples: [{ starts: 16 }] },
  ),
);

export const driversSchema = optionalSection(
  keys(
    {
      curves: whole("How many leading inputs get an effect curve.", 0, 50, 6),
      totals: Type.Optional(
        keys(
          {
            of: Type.Optional(text("What is added up. The default is the response.", "IDP")),
            by: text("The grouping column.", "country"),
          },
          { description: "A chart of totals by group.", examples: [{ of: "IDP", by: "country" }] },
        ),
      ),
    },
    { description: "What is shown of the inputs of gp().", examples: [{ curves: 6 }] },
  ),
);
