// Builds dist/: the library with its types, the worker, and the command with its code cache.
// Bundles are replaced atomically, so that a build never breaks a run in progress.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import writeFileAtomic from "write-file-atomic";
import { bundle, COMMONJS, ESM } from "./bundle.ts";
import { writeFingerprint } from "./fingerprint.ts";
import { thirdPartyNotices } from "./notices.ts";
import { generateSchema } from "./schema.ts";

/** What is read at every start loses its comments and indentation. Names stay, for the sake of stack traces. */
const COMPACT = { ...COMMONJS, minifyWhitespace: true, lineLimit: 200 };

/** V8 holds a source in one byte a character only if all of it fits. esbuild leaves comments and patterns unescaped. */
const ascii = (code: string): string =>
  code.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Ends a bundle with the hash that ties its code cache to it. */
const stamped = (code: string): string => `${code}// ${createHash("sha256").update(code).digest("hex")}`;

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
writeFingerprint();
await Promise.all([mkdir("dist", { recursive: true }), generateSchema()]);
const [library, worker, largeTasks, command, launcher, warmUp] = await Promise.all([
  bundle("index.ts", ESM),
  bundle("study/worker.ts", COMPACT),
  bundle("study/large-tasks.ts", COMPACT),
  bundle("cli/main.ts", COMPACT),
  bundle("cli/launch.ts", { format: "cjs" }),
  bundle("scripts/warm-up.ts", { format: "cjs", packages: "external" }),
]);
await Promise.all([
  writeFileAtomic("dist/index.js", library.code),
  writeFileAtomic("dist/worker.cjs", worker.code),
  writeFileAtomic("dist/large-tasks.cjs", largeTasks.code),
  writeFileAtomic("dist/cli.cjs", stamped(ascii(command.code))),
  writeFileAtomic("dist/tildefit.cjs", launcher.code, { mode: 0o755 }),
  writeFileAtomic("dist/THIRD-PARTY-NOTICES.txt", thirdPartyNotices([...worker.inputs, ...command.inputs])),
]);
// The command works without its cache, so a warm-up that fails is shown but does not stop the build.
spawnSync(process.execPath, ["-"], { input: warmUp.code, stdio: ["pipe", "ignore", "inherit"], timeout: 60_000 });
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "scripts/tsconfig.types.json"], {
  stdio: "inherit",
});
