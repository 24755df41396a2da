// The pieces that the spec's schema is made of. Never loaded at run time.
import { type SchemaOptions, type TProperties, type TSchema, Type } from "@sinclair/typebox";

// A list of types stands in for a union throughout, so that a mistake gives one error and not one for each branch.
// Messages quote the first of a value's `examples`.

/** YAML gives `2013` and `TRUE` types of their own, but as a title or an expression they are text. */
export const text = (description: string, example: string) =>
  Type.Unsafe({ type: ["string", "number", "boolean"], description, examples: [example] });

export const choice = (description: string, choices: readonly string[]) => Type.Unsafe({ enum: choices, description });

export const keys = (properties: TProperties, options: SchemaOptions) =>
  Type.Object(properties, { additionalProperties: false, ...options });

export const named = (value: TSchema, options: SchemaOptions) =>
  Type.Unsafe({ type: "object", additionalProperties: value, ...options });

/** A section whose lines are all commented out is null. */
export const optionalSection = (section: TSchema) =>
  Type.Optional(Type.Unsafe({ ...section, type: ["object", "null"] }));
