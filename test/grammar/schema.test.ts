// The schema that we ship is current, and the tools that make it stay out of the product.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { specSchema } from "../../grammar/schema.ts";
import shipped from "../../specs/schema.json" with { type: "json" };

test("specs/schema.json is the schema in grammar/schema.ts", () => {
  expect(shipped).toEqual(JSON.parse(JSON.stringify(specSchema)));
});

async function inputsOf(file: string): Promise<string> {
  const { metafile } = await build({
    entryPoints: [fileURLToPath(new URL(`../../grammar/${file}`, import.meta.url))],
    bundle: true,
    platform: "node",
    metafile: true,
    write: false,
  });
  return Object.keys(metafile.inputs).join("\n");
}

test("reading a spec loads neither ajv nor typebox", async () => {
  const inputs = await inputsOf("read-spec.ts");
  expect(inputs).toContain("node_modules/yaml/");
  expect(inputs).not.toMatch(/node_modules\/(ajv|@sinclair)/);
});

test("the schema needs no generated file, so a fresh clone builds", async () => {
  expect(await inputsOf("schema.ts")).not.toContain(".generated.");
});
