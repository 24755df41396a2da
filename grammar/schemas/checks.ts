// The schema of `checks:`. Never loaded at run time.
import { Type } from "@sinclair/typebox";
import { CHECK_LIMITS } from "../sections/check-limits.ts";
import { keys, named, optionalSection, text } from "./parts.ts";

const onRequest = (description: string) => Type.Optional(Type.Boolean({ description, examples: [true] }));

export const checksSchema = optionalSection(
  keys(
    {
      statistics: optionalSection(
        named(text("An expression that gives one number for the table.", "quantile(y, 0.99)"), {
          description: "Statistics of the response, to compare between the data and each model's simulations.",
          examples: [{ highest: "max(y)" }],
        }),
      ),
      rows: Type.Optional(
        Type.Integer({
          ...CHECK_LIMITS.rows,
          description: "The most rows to simulate and to take residuals of.",
          examples: [30000],
        }),
      ),
      prior_predictive: onRequest("Whether to simulate the response from the priors alone."),
      loo_refit: onRequest("Whether to refit without each row whose Pareto k is high."),
      max_refits: Type.Optional(
        Type.Integer({ ...CHECK_LIMITS.refits, description: "The most such refits per model.", examples: [20] }),
      ),
    },
    { description: "Checks beyond those that every report has.", examples: [{ loo_refit: true }] },
  ),
);
