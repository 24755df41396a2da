// Fits by maximum likelihood beside fixest's, whole process, and the cost of Conley errors against the pairs of rows.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../../core/random.ts";
import { WORK } from "../cases.ts";
import { timeRun } from "../measure.ts";
import { runPeer } from "../peer.ts";
import { logged, middle, printHeadings, printRow, type Suite, type SuiteOptions, shown } from "../suite.ts";

const FOLDER = join(WORK, "simulated", "ml");
const ROWS = 1_000_000;
/** A run takes about a second, so each seed stands for this many. */
const RUNS_PER_SEED = 3;

function written(file: string, text: string): string {
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, file), text);
  return join(FOLDER, file);
}

const specOf = (name: string, table: string, model: object, rest = {}): string =>
  written(`${name}.yaml`, JSON.stringify({ data: table, ...rest, models: { main: { ...model, method: "ml" } } }));

const tableOf = (file: string, header: string, line: (row: number) => (string | number)[]): string =>
  written(file, `${header}\n${Array.from({ length: ROWS }, (_, row) => line(row).join(",")).join("\n")}\n`);

/** Simulated: 50,000 workers with 20 rows each, at random among 1,000 firms. */
function millionRows(): { spec: string; table: string } {
  const random = new Random(20);
  const table = tableOf("million-rows.csv", "worker,firm,x1,x2,y", (row) => {
    const [worker, firm] = [Math.floor(row / 20), Math.floor(1000 * random.uniform())];
    const effect = Math.sin(worker) + Math.cos(firm);
    const [x1, x2] = [random.normal() + effect / 2, random.normal()];
    return [worker, firm, ...[x1, x2, x1 - x2 / 2 + effect + random.normal()].map((value) => value.toFixed(4))];
  });
  const model = { formula: "y ~ normal(x1 + x2 + fe(worker) + fe(firm))", errors: { type: "cluster", by: "worker" } };
  return { table, spec: specOf("million-rows", "million-rows.csv", model) };
}

const BESIDE_FIXEST: Record<string, () => { spec: string; table: string }> = {
  "migration-ppml": () => ({
    spec: "../shared/reference/migration-ppml/spec.yaml",
    table: "../shared/data/migration.parquet",
  }),
  "million-rows": millionRows,
};

function timeFit(spec: string) {
  const { seconds, megabytes, hasFailed, results } = timeRun(spec, ["--no-report"]);
  const record = results.models.main;
  if (hasFailed || !("errors" in record)) throw new Error(`${spec} gave no fit by maximum likelihood.`);
  const [{ estimate, se }] = Object.values(record.parameters);
  return { seconds, megabytes, estimate, se, pairs: record.errors.type === "conley" ? record.errors.pairs : 0 };
}

function besideFixest(name: string, { seeds, peers, peersIn }: SuiteOptions): void {
  const { spec, table } = BESIDE_FIXEST[name]();
  if (!existsSync(table)) {
    console.error(`${name} is left out, because ${table} is not here.`);
    return;
  }
  const turns = Array.from({ length: seeds * RUNS_PER_SEED }, () => ({
    own: logged(`${name} tildefit`, timeFit(spec)),
    peer:
      peers &&
      logged(
        `${name} fixest`,
        runPeer<Record<"seconds" | "estimate" | "se", number>>(peersIn, "fixest_fit.R", [name, table]),
      ),
  }));
  const [{ own, peer }] = turns;
  if (peer && Math.abs(own.estimate - peer.estimate) + Math.abs(own.se - peer.se) > 0.001 * peer.se) {
    throw new Error(`tildefit and fixest disagree on ${name}.`);
  }
  const ours = middle(turns, (turn) => turn.own.seconds);
  const theirs = middle(turns, (turn) => (turn.peer ? turn.peer.seconds : 0));
  printRow([name, shown(ours), shown(own.megabytes), ...(peer ? [shown(theirs), shown(ours / theirs)] : ["", ""])]);
}

/** Simulated: a grid of 200 × 250 cells of a quarter of a degree, over 20 periods. */
function conleyCost({ seeds }: SuiteOptions): void {
  const random = new Random(21);
  tableOf("grid.csv", "cell,time,lat,lon,x,y", (row) => {
    const cell = Math.floor(row / 20);
    return [
      cell,
      row % 20,
      (cell % 200) / 4 - 25,
      Math.floor(cell / 200) / 4,
      random.normal().toFixed(3),
      random.normal().toFixed(3),
    ];
  });
  const panel = { unit: "cell", time: "time", lat: "lat", lon: "lon" };
  const timed = (errors: object) => {
    const spec = specOf("grid", "grid.csv", { formula: "y ~ normal(x + fe(cell) + fe(time))", errors }, { panel });
    const runs = Array.from({ length: seeds }, () => logged(JSON.stringify(errors), timeFit(spec)));
    return { seconds: middle(runs, ({ seconds }) => seconds), pairs: runs[0].pairs };
  };
  const plain = timed({ type: "iid" }).seconds;
  console.log();
  printHeadings(["Conley cutoff, a million rows", "Pairs", "Seconds beyond iid errors", "Nanoseconds a pair"]);
  for (const km of [40, 80, 160]) {
    const { seconds, pairs } = timed({ type: "conley", km, lags: 4 });
    printRow([`${km} km`, shown(pairs), shown(seconds - plain), shown((1e9 * (seconds - plain)) / pairs)]);
  }
}

export const suite: Suite = {
  name: "ml",
  cases: [...Object.keys(BESIDE_FIXEST), "conley"],
  run(options) {
    const isChosen = (name: string): boolean => options.cases.length === 0 || options.cases.includes(name);
    const names = Object.keys(BESIDE_FIXEST).filter(isChosen);
    if (names.length > 0) printHeadings(["Case", "Seconds", "Peak MB", "fixest seconds", "Share of fixest's time"]);
    for (const name of names) besideFixest(name, options);
    if (isChosen("conley")) conleyCost(options);
  },
};
