// Builds dist/: the library, the worker and the command. Each file is replaced atomically, so a run in progress is safe.
import { mkdir } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build } from "esbuild";
import writeFileAtomic from "write-file-atomic";
import { generateSchema } from "./schema.ts";

const ESM: BuildOptions = {
  format: "esm",
  // Bundled CommonJS packages call `require` for Node's own modules.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
};

const COMMONJS: BuildOptions = {
  format: "cjs",
  define: { "import.meta.url": "importMetaUrl" },
  banner: { js: '"use strict"; const importMetaUrl = require("node:url").pathToFileURL(__filename).href;' },
  // Node's ES module loader takes time to start, and a script from a code cache cannot reach it.
  supported: { "dynamic-import": false },
};

async function bundle(entry: string, outfile: string, options: BuildOptions): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: "node",
    target: "node20.19",
    mainFields: ["module", "main"],
    external: ["webgpu"],
    ...options,
    write: false,
  });
  await writeFileAtomic(outfile, outputFiles[0].text);
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
await Promise.all([mkdir("dist", { recursive: true }), generateSchema()]);
await Promise.all([bundle("index.ts", "dist/index.js", ESM), bundle("study/worker.ts", "dist/worker.cjs", COMMONJS)]);
