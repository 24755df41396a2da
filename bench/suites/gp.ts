// Gaussian processes beside scikit-learn's: one fit, the two searches, the whole study of splits, and a long table.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { mean, range } from "d3-array";
import { ROLE } from "../../analysis/validation/folds.ts";
import { planSubsets } from "../../analysis/validation/plan.ts";
import { Random } from "../../core/random.ts";
import type { SearchDefinition } from "../../grammar/sections/gp.ts";
import { SEARCH_METHODS } from "../../grammar/sections/search-methods.ts";
import { fitSpec } from "../../index.ts";
import { loadSpec } from "../../study/load.ts";
import { WORK } from "../cases.ts";
import { timeRun } from "../measure.ts";
import { runPeer } from "../peer.ts";
import { logged, middle, printHeadings, printRow, type Suite, type SuiteOptions, shown } from "../suite.ts";

interface Table {
  readonly name: string;
  readonly table: string;
  readonly inputs: readonly string[];
}

const numbered = (stem: string, count: number): string[] => range(1, count + 1).map((at) => `${stem}${at}`);

const EVENTS: Table = {
  name: "paper-events",
  table: "specs/data/paper-events.csv",
  inputs: [...numbered("e", 20), ...numbered("c", 25)],
};
const FLOODS: Table = {
  name: "gp-floods",
  table: "../shared/data/flood-displacement.csv",
  inputs: "Economics Governance Health Exposure Magnitude Duration Severity Population Density".split(" "),
};
const STUDY = "specs/paper-events.yaml";
const TRUE_DRIVERS = ["e1", "e2", "e3", "e4", "c1"];
/** scikit-learn takes seconds for each. */
const SPLITS_COMPARED = 10;
const LONG_ROWS = 5000;

function written(file: string, text: string): string {
  mkdirSync(WORK, { recursive: true });
  writeFileSync(join(WORK, file), text);
  return resolve(WORK, file);
}

/** The paper's kernel, as bench/peers/sklearn_gp.py has it. */
function paperSpec({ table, inputs }: Table, search: SearchDefinition): string {
  const formula = `y ~ normal(0 + gp(${inputs.join(", ")}, kernel = dot + ard))`;
  const derive = { y: "log10(IDP) - mean(log10(IDP))" };
  return written(
    "gp.yaml",
    JSON.stringify({ data: resolve(table), derive, models: { main: { formula, method: "ml", search } } }),
  );
}

/** The fit's seconds include compiling it, on threads that have just started. */
async function timeFit(spec: string, seed: number): Promise<{ seconds: number; height: number }> {
  const [fit] = (await fitSpec(spec, { seed, report: false })).fits;
  if (fit?.kind !== "gp") throw new Error(`${spec} gave no process.`);
  return { seconds: fit.seconds, height: fit.logMarginalLikelihood as number };
}

const askPeer = <T>({ peersIn }: SuiteOptions, job: Table & { splits?: number[][] }): T =>
  runPeer(peersIn, "sklearn_gp.py", [written("gp-job.json", JSON.stringify(job))]);

const singleStart = (table: Table, options: SuiteOptions) =>
  logged(
    `${table.name} scikit-learn`,
    askPeer<{ seconds: number; processSeconds: number; height: number }>(options, table),
  );

const present = (): Table[] =>
  [EVENTS, FLOODS].filter(({ name, table }) => {
    if (!existsSync(table)) console.error(`${name} is left out, because ${table} is not here.`);
    return existsSync(table);
  });

async function oneFit(options: SuiteOptions): Promise<void> {
  const figures = ["Fit, s", "Process, s", "Log marginal likelihood"];
  printHeadings([
    "One start",
    ...figures,
    ...figures.map((figure) => `scikit-learn: ${figure}`),
    "Ratio, fit",
    "Ratio, process",
  ]);
  for (const table of present()) {
    const spec = paperSpec(table, { starts: 1 });
    const own = [];
    const theirs = [];
    for (let seed = 1; seed <= options.seeds; seed++) {
      own.push({ ...(await timeFit(spec, seed)), processSeconds: timeRun(spec, ["--no-report"]).seconds });
      if (options.peers) theirs.push(singleStart(table, options));
    }
    const [ours, peer] = [own, theirs].map((runs) =>
      (["seconds", "processSeconds", "height"] as const).map((key) => middle(runs, (run) => run[key])),
    );
    const cells = ([fit, whole, height]: number[]): string[] => [shown(fit), shown(whole), height.toFixed(2)];
    const beside = options.peers
      ? [...cells(peer), ...[0, 1].map((at) => `${shown(peer[at] / ours[at])}×`)]
      : Array(5).fill("");
    printRow([table.name, ...cells(ours), ...beside]);
  }
}

async function searches({ seeds }: SuiteOptions): Promise<void> {
  printHeadings(["Search", "Seconds", "Median optimum", "Lowest optimum"]);
  for (const table of present()) {
    for (const method of SEARCH_METHODS) {
      const runs = [];
      for (let seed = 1; seed <= seeds; seed++) runs.push(await timeFit(paperSpec(table, { method }), seed));
      const heights = [middle(runs, ({ height }) => height), Math.min(...runs.map(({ height }) => height))];
      printRow([
        `${table.name}, ${method}`,
        shown(middle(runs, ({ seconds }) => seconds)),
        ...heights.map((height) => height.toFixed(2)),
      ]);
    }
  }
}

/** The held-out rows of the first splits of the whole table. */
async function firstSplits(seed: number): Promise<number[][]> {
  const { spec, table } = (await loadSpec(STUDY, {})).inputs;
  const whole = spec.validation && planSubsets(spec.validation, table, seed).at(-1);
  if (!whole) throw new Error(`${STUDY} has no splits.`);
  return range(SPLITS_COMPARED).map((fold) => {
    const roles = whole.folds[0].roles(fold);
    return [...whole.records.filter((_, row) => roles[row] === ROLE.heldOut)];
  });
}

async function study(options: SuiteOptions): Promise<void> {
  const { seconds, results } = timeRun(STUDY, ["--seed", "1"]);
  const run = results.validation?.runs.find(({ subset, scheme }) => subset === "all" && scheme === "splits");
  const leaders = results.drivers?.rankings[0].inputs.slice(0, TRUE_DRIVERS.length).map(({ input }) => input) ?? [];
  if (!run) throw new Error(`${STUDY} gave no splits.`);
  const first = run.folds.slice(0, SPLITS_COMPARED);
  const peer = options.peers && {
    seconds: singleStart(EVENTS, options).seconds,
    ...askPeer<{ rmse: number[] }>(options, { ...EVENTS, splits: await firstSplits(1) }),
  };
  const figure = (value?: number): string => (value === undefined ? "" : shown(value));
  printHeadings(["The whole study, with its report", "tildefit", "Linear baseline", "scikit-learn"]);
  printRow(["Seconds, beside 30 single starts", shown(seconds), "", peer ? shown(30 * peer.seconds) : ""]);
  printRow([
    `RMSE over ${run.folds.length} splits`,
    figure(run.scores.model?.rmse.value),
    figure(run.scores.linear?.rmse.value),
    "",
  ]);
  printRow([
    `RMSE over the first ${SPLITS_COMPARED}`,
    figure(mean(first, ({ scores }) => scores?.rmse)),
    "",
    peer ? figure(mean(peer.rmse)) : "",
  ]);
  printRow([
    `True drivers among the leaders (${leaders.join(", ")})`,
    `${leaders.filter((input) => TRUE_DRIVERS.includes(input)).length} of ${TRUE_DRIVERS.length}`,
    "",
    "",
  ]);
}

function longTable(): void {
  const random = new Random(1);
  const inputs = numbered("x", 8);
  const rows = range(LONG_ROWS).map(() => {
    const x = inputs.map(() => random.normal());
    return [...x, x[0] + Math.sin(2 * x[1]) + x[2] * x[3] + 0.5 * random.normal()].join();
  });
  const data = written("gp-long.csv", [[...inputs, "y"].join(), ...rows].join("\n"));
  const main = { formula: "y ~ normal(gp(all_but(y)))", method: "ml" };
  const { seconds, megabytes, hasFailed } = timeRun(written("gp.yaml", JSON.stringify({ data, models: { main } })), []);
  printHeadings(["Simulated table, with its report", "Seconds", "Peak MB"]);
  printRow([
    `${shown(LONG_ROWS)} rows, ${inputs.length} inputs${hasFailed ? " (failed)" : ""}`,
    shown(seconds),
    shown(megabytes),
  ]);
}

const PARTS = { "gp-fit": oneFit, "gp-search": searches, "gp-study": study, "gp-long": longTable };

export const suite: Suite = {
  name: "gp",
  cases: Object.keys(PARTS),
  async run(options) {
    for (const [name, part] of Object.entries(PARTS)) {
      if (options.cases.length > 0 && !options.cases.includes(name)) continue;
      await part(options);
      console.log();
    }
  },
};
