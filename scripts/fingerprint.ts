// Writes a digest of the product's source, so that a fit by one build is never reused by another of the same version.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const FOLDERS = ["core", "grammar", "data", "compiler", "runtime", "analysis", "study"];

export function writeFingerprint(): void {
  const sources = FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".ts") && !file.includes(".generated."))
      .map((file) => `${folder}/${file}`),
  );
  const hash = createHash("sha256");
  for (const file of [...sources.sort(), "package.json"]) hash.update(readFileSync(file));
  const text = `// Written by scripts/fingerprint.ts.\nexport const BUILD = "${hash.digest("hex")}";\n`;
  writeFileSync("study/build.generated.ts", text);
}
