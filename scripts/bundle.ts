// Bundles one entry point with all that it imports, apart from Dawn.
import { type BuildOptions, build } from "esbuild";

export const ESM: BuildOptions = {
  format: "esm",
  // Bundled CommonJS packages call `require` for Node's own modules.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
};

export const COMMONJS: BuildOptions = {
  format: "cjs",
  define: { "import.meta.url": "importMetaUrl" },
  banner: { js: '"use strict"; const importMetaUrl = require("node:url").pathToFileURL(__filename).href;' },
  // Node's ES module loader takes time to start, and a script from a code cache cannot reach it.
  supported: { "dynamic-import": false },
};

export async function bundle(entry: string, options: BuildOptions): Promise<{ code: string; inputs: string[] }> {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    platform: "node",
    target: "node20.19",
    mainFields: ["module", "main"],
    external: ["webgpu"],
    ...options,
    write: false,
    metafile: true,
  });
  return { code: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}
