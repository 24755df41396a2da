// What the benchmark fits, and beside which peers.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CROSSED_BINARY, filesOf, HARD, panel, type Simulated } from "./simulated.ts";

export type Sampler = "numpyro" | "brms";

export interface Case {
  readonly name: string;
  /** Gives the paths of the spec and its table. A simulated case writes them first. */
  readonly files: () => { spec: string; table: string };
  readonly peers: readonly Sampler[];
  /** Whether to time it with its report too. */
  readonly withReport?: boolean;
}

/** The real tables and the reference specs, which may not be copied into the project. */
const SHARED = "../shared";
export const WORK = "out/bench";
/** Not one of those that the tests use. */
const DATA_SEED = 20;

const real = (name: string, spec: string, table: string, ...peers: Sampler[]): Case => ({
  name,
  files: () => ({ spec: join(SHARED, spec), table: join(SHARED, "data", table) }),
  peers,
});

const reference = (name: string, table: string): Case => real(name, `reference/${name}/spec.yaml`, table, "brms");

function simulated(name: string, definition: Simulated, ...peers: Sampler[]): Case {
  const files = (): { spec: string; table: string } => {
    const folder = join(WORK, "simulated", name);
    const paths = { spec: join(folder, "spec.yaml"), table: join(folder, "table.csv") };
    const { spec, csv } = filesOf(definition, DATA_SEED);
    mkdirSync(folder, { recursive: true });
    writeFileSync(paths.spec, spec);
    writeFileSync(paths.table, csv);
    return paths;
  };
  return { name, files, peers };
}

export const CASES: readonly Case[] = [
  real("card", "reference/somalia-card/spec.yaml", "somalia-monthly.csv", "numpyro", "brms"),
  { ...real("model7", "reference/paper-model7/spec.yaml", "paper-panel.csv", "numpyro", "brms"), withReport: true },
  simulated("model7-10x", panel(180)),
  simulated("model7-100x", panel(1800)),
  ...Object.entries(HARD).map(([name, definition]) => simulated(name, definition)),
  reference("sleepstudy", "sleepstudy.csv"),
  reference("cbpp-binomial", "cbpp.csv"),
  reference("epilepsy-poisson", "epilepsy.csv"),
  reference("burke-bernoulli", "burke2009.dta"),
  reference("hendrix-nb", "hendrix2012.dta"),
  real("weekly", "peers/weekly.yaml", "somalia-weekly.csv", "numpyro"),
  simulated("crossed-binary", CROSSED_BINARY, "numpyro"),
];
