// The shape of a model's `errors`.
import { Type } from "@sinclair/typebox";
import { ERROR_KEYS } from "../sections/errors.ts";
import { choice, keys } from "./parts.ts";

const KERNELS = ["uniform", "bartlett"];
/** Half of the Earth's circumference, rounded up. */
const FARTHEST_KM = 20_100;
const MOST_LAGS = 1_000_000;

const errors = keys(
  {
    type: choice("How the errors of rows may depend on each other.", Object.keys(ERROR_KEYS)),
    by: Type.Optional(
      Type.Unsafe({
        type: ["string", "array"],
        items: { type: "string", examples: ["region"] },
        description: "The column that gives the clusters, or a list of two.",
        examples: ["region"],
      }),
    ),
    absorbed: Type.Optional(choice("Which absorbed effects count in the small-sample factor.", ["unnested", "all"])),
    km: Type.Optional(
      Type.Number({ minimum: 0, maximum: FARTHEST_KM, description: "The cutoff in kilometres.", examples: [250] }),
    ),
    lags: Type.Optional(
      Type.Integer({ minimum: 0, maximum: MOST_LAGS, description: "The longest lag within a unit.", examples: [4] }),
    ),
    space_kernel: Type.Optional(choice("How a pair's weight falls with distance.", KERNELS)),
    time_kernel: Type.Optional(choice("How a pair's weight falls with the lag.", KERNELS)),
  },
  { description: "The standard errors of a fit by method: ml.", examples: [{ type: "robust" }] },
);

/** A type that needs no other key may stand alone. */
export const errorsSchema = Type.Unsafe({ ...errors, type: ["object", "string"] });
