// Writes the JSON schema that editors read, and the validator compiled from it, so that ajv stays out of the product.
import { writeFile } from "node:fs/promises";
import { Ajv } from "ajv";
import standaloneCode from "ajv/dist/standalone/index.js";
import { specSchema } from "../grammar/schema.ts";
import { familySchema } from "../grammar/schemas/family.ts";

const HEADER = "// @ts-nocheck\n// Written by scripts/schema.ts from grammar/schema.ts.\n";

export async function generateSchema(): Promise<void> {
  // `verbose` puts the failing part of the schema into each error, and our messages are made from that.
  const ajv = new Ajv({
    schemas: { spec: specSchema, family: familySchema },
    code: { source: true, esm: true, lines: true },
    allErrors: true,
    allowUnionTypes: true,
    messages: false,
    verbose: true,
  });
  const validators = standaloneCode(ajv, { validateSpec: "spec", validateFamily: "family" });
  await writeFile(new URL("../grammar/validator.generated.ts", import.meta.url), HEADER + validators);
  await writeFile(new URL("../specs/schema.json", import.meta.url), `${JSON.stringify(specSchema, null, 2)}\n`);
}
