// The schema that we ship is current, and the tools that make it stay out of the product.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { specSchema } from "../../grammar/schema.ts";
import shipped from "../../specs/schema.json" with { type: "json" };

test("specs/schema.json is the schema in grammar/schema.ts", () => {
  expect(shipped).toEqual(JSON.parse(JSON.stringify(specSchema)));
});

test("reading a spec loads neither ajv nor typebox", async () => {
  const { metafile } = await build({
    entryPoints: [fileURLToPath(new URL("../../grammar/read-spec.ts", import.meta.url))],
    bundle: true,
    platform: "node",
    metafile: true,
    write: false,
  });
  const inputs = Object.keys(metafile.inputs).join("\n");
  expect(inputs).toContain("node_modules/yaml/");
  expect(inputs).not.toMatch(/node_modules\/(ajv|@sinclair)/);
});
