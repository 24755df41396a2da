// Leave-one-out cross-validation beside R's loo on the same draws, and what a full report adds to a run.
import { appendFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { BayesFit } from "../../analysis/fit.ts";
import { drawsByName } from "../../analysis/named-draws.ts";
import { RowEvaluator } from "../../analysis/row-evaluator.ts";
import { compilePointwise } from "../../compiler/density/pointwise.ts";
import { fitSpec } from "../../index.ts";
import { compileForCpu } from "../../runtime/backends/cpu.ts";
import { crossValidate } from "../../study/assess.ts";
import { Workers } from "../../study/workers.ts";
import { CASES, type Case, WORK } from "../cases.ts";
import { timeRun } from "../measure.ts";
import { runPeer } from "../peer.ts";
import { logged, middle, printHeadings, printRow, type Suite, type SuiteOptions, shown } from "../suite.ts";

interface Timing {
  readonly seconds: number;
  readonly elpd: number;
}

/** From the draws: this time includes compiling and working out the log likelihood, and starting the threads. */
async function timeOwn(fit: BayesFit): Promise<Timing> {
  const started = performance.now();
  const workers = new Workers();
  const { loo } = await crossValidate(fit, { workers });
  const seconds = (performance.now() - started) / 1000;
  await workers.close();
  return { seconds, elpd: loo.elpd };
}

/** From the finished log likelihood, which R is given for nothing. */
function timeLoo({ model, draws }: BayesFit, home: string): Timing {
  const count = draws.chains * draws.perChain;
  const { kernels, inputs } = compilePointwise(model, count, "logLikelihood");
  const evaluator = new RowEvaluator({ compiled: compileForCpu(kernels, 1), inputs }, drawsByName(draws));
  const file = join(WORK, "log-likelihood.bin");
  mkdirSync(WORK, { recursive: true });
  rmSync(file, { force: true });
  for (let row = 0; row < model.rows.count; row++)
    appendFileSync(file, new Uint8Array(evaluator.at(row).slice().buffer));
  const timing = runPeer<Timing>(home, "loo.R", [file, String(count), String(model.rows.count)]);
  rmSync(file);
  return timing;
}

async function benchmark({ name, files }: Case, options: SuiteOptions): Promise<void> {
  const { spec, table } = files();
  if (!existsSync(table)) {
    console.error(`${name} is left out, because ${table} is not here.`);
    return;
  }
  const runs = [];
  for (let seed = 1; seed <= options.seeds; seed++) {
    const [fit] = (await fitSpec(spec, { seed, report: false })).fits;
    if (fit?.kind !== "bayes") throw new Error(`${spec} gave no draws.`);
    const own = await timeOwn(fit);
    const peer = options.peers ? timeLoo(fit, options.peersIn) : undefined;
    const [bare, full] = [["--no-report"], []].map(
      (flags) => timeRun(spec, ["--seed", String(seed), ...flags]).seconds,
    );
    runs.push(logged(`${name} ${seed}`, { own, peer, bare, full }));
  }
  const own = middle(runs, (run) => run.own.seconds);
  const theirs = middle(runs, ({ peer }) => peer?.seconds ?? 0);
  const gap = Math.max(...runs.map((run) => Math.abs(run.own.elpd - (run.peer?.elpd ?? 0))));
  const [bare, full] = [middle(runs, (run) => run.bare), middle(runs, (run) => run.full)];
  const peerCells = options.peers ? [shown(theirs), `${shown(theirs / own)}×`, gap.toExponential(0)] : ["", "", ""];
  printRow([name, shown(own), ...peerCells, shown(bare), shown(full), `${shown(full / bare)}×`]);
}

const OWN_CASES = CASES.filter(({ name }) => name === "model7" || name === "card");

export const suite: Suite = {
  name: "loo",
  cases: OWN_CASES.map(({ name }) => `loo-${name}`),
  async run(options) {
    printHeadings(["Case", "LOO seconds", "R's loo", "Ratio", "ELPD gap", "Run, no report", "With report", "Ratio"]);
    for (const chosen of OWN_CASES) {
      if (options.cases.length === 0 || options.cases.includes(`loo-${chosen.name}`)) await benchmark(chosen, options);
    }
  },
};
