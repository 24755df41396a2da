// Effective draws per second, beside NumPyro's and brms's.
import { existsSync } from "node:fs";
import { CASES, type Case, type Sampler } from "../cases.ts";
import { type OwnTiming, rateOf, type Timing, timePeer, timeTildefit } from "../measure.ts";
import { logged, middle, printHeadings, printRow, type Suite, type SuiteOptions, shown } from "../suite.ts";

/** A seed on which a peer fails to converge would flatter the ratio. */
const bestRateOf = (runs: readonly Timing[]): number => Math.max(...runs.map((run) => rateOf([run])));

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
function benchmark({ name, files, peers, withReport }: Case, options: SuiteOptions): void {
  const { spec, table } = files();
  if (!existsSync(table)) {
    console.error(`${name} is left out, because ${table} is not here.`);
    return;
  }
  const own: OwnTiming[] = [];
  const reported: OwnTiming[] = [];
  const theirs: Record<Sampler, Timing[]> = { numpyro: [], brms: [] };
  for (let seed = 1; seed <= options.seeds; seed++) {
    own.push(logged(`${name} ${seed} tildefit`, timeTildefit(spec, seed, false)));
    if (withReport) reported.push(logged(`${name} ${seed} with report`, timeTildefit(spec, seed, true)));
    for (const peer of options.peers ? peers : []) {
      if (seed > 1 && (options.once.includes(peer) || options.once.includes(name))) continue;
      theirs[peer].push(logged(`${name} ${seed} ${peer}`, timePeer(peer, options.peersIn, name, table, seed)));
    }
  }
  const peerCells = Object.values(theirs).flatMap((runs) =>
    runs.length === 0
      ? ["", ""]
      : [
          `${shown(bestRateOf(runs))} (${shown(middle(runs, ({ seconds }) => seconds))} s)`,
          `${shown(rateOf(own) / bestRateOf(runs))}×`,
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

export const samplingSuite = (name: string, cases: readonly Case[]): Suite => ({
  name,
  cases: cases.map((one) => one.name),
  run(options) {
    printHeadings(HEADINGS);
    for (const chosen of cases) {
      if (options.cases.length === 0 || options.cases.includes(chosen.name)) benchmark(chosen, options);
    }
  },
});

export const suite = samplingSuite("sampler", CASES);
