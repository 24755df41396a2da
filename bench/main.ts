// Prints tildefit's speed beside its peers'. Usage: npm run bench -- [SUITE or CASE...] [--seeds N] [--no-peers]
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { WORK } from "./cases.ts";
import type { Suite, SuiteOptions } from "./suite.ts";

const suites: Suite[] = await Promise.all(
  readdirSync(new URL("suites", import.meta.url)).map(async (file) => (await import(`./suites/${file}`)).suite),
);
const names = suites.flatMap(({ name, cases }) => [name, ...cases]);

const command = new Command("npm run bench --")
  .argument("[names...]", suites.map(({ name, cases }) => `${name} (or its cases ${cases.join(", ")})`).join("; "))
  .option("--seeds <count>", "how many seeds to take the median over", Number, 3)
  .option("--no-peers", "time tildefit alone")
  .option("--once <names...>", "peers, or cases whose peers, run on the first seed only", [])
  .option("--peers-in <folder>", "where the peers are, or will be installed", join(WORK, "peers"))
  .parse();
const options = command.opts<Omit<SuiteOptions, "cases">>();
const unknown = command.args.find((name) => !names.includes(name));
if (unknown) command.error(`There is no suite or case "${unknown}". See --help for the list.`);

console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}, median of ${options.seeds} seeds`,
);
for (const suite of suites) {
  const isWhole = command.args.length === 0 || command.args.includes(suite.name);
  const cases = isWhole ? [] : suite.cases.filter((name) => command.args.includes(name));
  if (!isWhole && cases.length === 0) continue;
  console.log(`\n## ${suite.name}\n`);
  await suite.run({ ...options, cases });
}
