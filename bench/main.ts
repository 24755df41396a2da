// Prints effective draws per second, beside the peers'. Usage: npm run bench -- [CASE...] [--seeds N] [--no-peers]
import { existsSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { median } from "d3-array";
import { CASES, type Case, type Peer, WORK } from "./cases.ts";
import { type OwnTiming, type Timing, timePeer, timeTildefit } from "./measure.ts";

const command = new Command("npm run bench --")
  .argument("[cases...]", `any of ${CASES.map(({ name }) => name).join(", ")}`)
  .option("--seeds <count>", "how many seeds to take the median over", Number, 3)
  .option("--no-peers", "time tildefit alone")
  .option("--peers-in <folder>", "where the peers are, or will be installed", join(WORK, "peers"))
  .parse();
const options = command.opts<{ seeds: number; peers: boolean; peersIn: string }>();
const unknown = command.args.find((name) => !CASES.some((known) => known.name === name));
if (unknown) command.error(`There is no case "${unknown}". See --help for the list.`);

const middle = <T>(runs: readonly T[], figure: (run: T) => number): number => median(runs, figure) as number;
const rateOf = (runs: readonly Timing[]): number => middle(runs, ({ seconds, ess }) => ess / seconds);
const shown = (value: number): string => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });
const printRow = (cells: readonly string[]): void => console.log(`| ${cells.join(" | ")} |`);

function logged<T extends Timing>(label: string, run: T): T {
  console.error(`${label}: ${JSON.stringify(run)}`);
  return run;
}

function ownCells(name: string, runs: readonly OwnTiming[]): string[] {
  const failed = runs.filter(({ ess }) => ess === 0).length;
  return [
    failed > 0 ? `${name} (${failed} failed)` : name,
    shown(middle(runs, ({ seconds }) => seconds)),
    shown(middle(runs, ({ ess }) => ess)),
    shown(middle(runs, ({ ess, gradientsSampling }) => (1000 * ess) / gradientsSampling)),
    shown(Math.max(...runs.map(({ megabytes }) => megabytes))),
    shown(rateOf(runs)),
  ];
}

/** The tools take turns at each seed, so that a slow spell of the machine falls on all of them. */
function benchmark({ name, files, peers, withReport }: Case): void {
  const { spec, table } = files();
  if (!existsSync(table)) {
    console.error(`${name} is left out, because ${table} is not here.`);
    return;
  }
  const own: OwnTiming[] = [];
  const reported: OwnTiming[] = [];
  const theirs: Record<Peer, Timing[]> = { numpyro: [], brms: [] };
  for (let seed = 1; seed <= options.seeds; seed++) {
    own.push(logged(`${name} ${seed} tildefit`, timeTildefit(spec, seed, false)));
    if (withReport) reported.push(logged(`${name} ${seed} with report`, timeTildefit(spec, seed, true)));
    for (const peer of options.peers ? peers : []) {
      theirs[peer].push(logged(`${name} ${seed} ${peer}`, timePeer(peer, options.peersIn, name, table, seed)));
    }
  }
  const peerCells = Object.values(theirs).flatMap((runs) =>
    runs.length === 0
      ? ["", ""]
      : [
          `${shown(rateOf(runs))} (${shown(middle(runs, ({ seconds }) => seconds))} s)`,
          `${shown(rateOf(own) / rateOf(runs))}×`,
        ],
  );
  printRow([...ownCells(name, own), ...peerCells]);
  if (withReport) printRow([...ownCells(`${name} with its report`, reported), "", "", "", ""]);
}

const HEADINGS = [
  "Case",
  "Seconds",
  "ESS",
  "ESS per 1,000 gradients",
  "Peak MB",
  "ESS/s",
  "NumPyro ESS/s",
  "Ratio",
  "brms ESS/s",
  "Ratio",
];
console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}, median of ${options.seeds} seeds\n`,
);
printRow(HEADINGS);
printRow(HEADINGS.map((_, column) => (column === 0 ? "---" : "--:")));
for (const chosen of CASES) if (command.args.length === 0 || command.args.includes(chosen.name)) benchmark(chosen);
