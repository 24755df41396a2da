// The licence notices of the packages in the bundles.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const INTRODUCTION = "The bundles in this folder include the following packages.";

/** `inputs` are the paths of the bundled files. */
export function thirdPartyNotices(inputs: readonly string[]): string {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  return `${[INTRODUCTION, ...[...folders].sort().map(noticeOf)].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8").trim();
  const { name, version, license } = JSON.parse(read("package.json"));
  const files = readdirSync(folder);
  const texts = files.filter((file) => /^(licen[cs]e|notice|copying)/i.test(file)).map(read);
  // A package without a licence file has the text at the end of its README.
  if (texts.length === 0) texts.push(/^#+ licen[cs]e\b([\s\S]+)/im.exec(read("README.md"))?.[1].trim() ?? "");
  if (texts[0] === "") throw new Error(`${name} is bundled, but its licence text was not found.`);
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}
