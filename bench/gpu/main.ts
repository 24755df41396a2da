// Checks a GPU and times it beside the CPU, on simulated tables. Usage: npm run bench:gpu -- [--rows N] [--no-fits]
import { mkdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import type { Model } from "../../compiler/model/model.ts";
import { InputError } from "../../core/problem.ts";
import { openGpu } from "../../runtime/backends/gpu.ts";
import type { Gpu } from "../../runtime/backends/gpu-device.ts";
import { checkSpec } from "../../study/load.ts";
import { Workers } from "../../study/workers.ts";
import { WORK } from "../cases.ts";
import { timeRun } from "../measure.ts";
import { filesOf, HARD, panel, type Simulated } from "../simulated.ts";
import { printHeadings, printRow, shown } from "../suite.ts";
import { checkEnergy, checkPosterior, checkSplitting, type Finding } from "./checks.ts";
import { cpuGradientsPerSecond, gpuGradientsPerSecond, kernelTimes } from "./rates.ts";
import { placedChains, type Subject, subjectOf } from "./subject.ts";

const MONTHS = 156;
const CHAINS = 64;
const CHECKED = ["dollars-and-years", "nested-three-deep", "crossed-three-ways", "two-predictors", "poisson-limit"];

function rowCount(text: string): number {
  if (Number(text) > MONTHS && Number.isInteger(Number(text))) return Number(text);
  throw new InvalidArgumentError(`Give a whole number above ${MONTHS}, so that there are two regions or more.`);
}

const options = new Command("npm run bench:gpu --")
  .option("--rows <count>", "of the timed panel (default: a million, or 2,808 on a software adapter)", rowCount)
  .option("--no-fits", "skip the whole fits, which take minutes on the CPU")
  .parse()
  .opts<{ rows?: number; fits: boolean }>();

async function written(name: string, simulated: Simulated): Promise<{ spec: string; model: Model }> {
  const folder = join(WORK, "gpu", name);
  const files = filesOf(simulated, 1);
  const spec = join(folder, "spec.yaml");
  mkdirSync(folder, { recursive: true });
  writeFileSync(spec, files.spec);
  writeFileSync(join(folder, "table.csv"), files.csv);
  return { spec, model: (await checkSpec(spec)).models[0].model };
}

/** The paper's C divides by each region's median rainfall, which among thousands of simulated regions can be 0. */
function timedPanel(regions: number): Simulated {
  const simulated = panel(regions);
  return { ...simulated, derive: { ...simulated.derive, C: "mean(PA, by = month_year)" } };
}

function heading(title: string, columns: readonly string[]): void {
  console.log(`\n## ${title}\n`);
  printHeadings(columns);
}

function printFinding({ check, found, limit }: Finding): void {
  printRow([check, shown(found), shown(limit), found <= limit ? "ok" : "FAILED"]);
  if (!(found <= limit)) process.exitCode = 1;
}

async function printChecks(gpu: Gpu, large: Subject, workers: Workers): Promise<void> {
  heading("Correctness", ["Check", "Found", "Limit", "Result"]);
  printFinding(await checkEnergy(gpu, "the timed panel", large));
  for (const name of CHECKED)
    printFinding(await checkEnergy(gpu, name, subjectOf((await written(name, HARD[name])).model)));
  const name = "crossed-three-ways";
  printFinding(await checkSplitting(name, subjectOf((await written(name, HARD[name])).model)));
  const { model } = await written("sd-near-zero", HARD["sd-near-zero"]);
  for (const finding of await checkPosterior("sd-near-zero", model, workers)) printFinding(finding);
}

async function printRates(gpu: Gpu, subject: Subject, rows: number, workers: Workers): Promise<void> {
  const device = await placedChains(gpu, subject, CHAINS);
  const onGpu = rows * (await gpuGradientsPerSecond(device));
  heading(`Time per kernel, for ${CHAINS} chains`, ["Routine and loops", "Microseconds"]);
  for (const { routine, label, milliseconds } of await kernelTimes(gpu, device)) {
    printRow([`${routine}: ${label}`, shown(1000 * milliseconds)]);
  }
  device.machine.release();
  const onCpu = rows * (await cpuGradientsPerSecond(subject, workers));
  heading("Gradients", ["Back end", "Row-gradients per second", "Times the CPU's"]);
  printRow(["gpu", onGpu.toExponential(2), shown(onGpu / onCpu)]);
  printRow(["cpu", onCpu.toExponential(2), "1"]);
}

function printFits(spec: string): void {
  heading("Whole process", ["Back end", "Seconds", "Smallest bulk ESS", "Effective draws per second", "Checks"]);
  for (const backend of ["gpu", "cpu"]) {
    const { seconds, hasFailed, results } = timeRun(spec, ["--backend", backend, "--no-report"]);
    const ess = Object.values(results.models.main?.parameters ?? {}).reduce(
      (least: number, summary) => Math.min(least, ("ess_bulk" in summary && Number(summary.ess_bulk)) || 0),
      Infinity,
    );
    printRow([
      backend,
      shown(seconds),
      shown(ess),
      hasFailed ? "none" : shown(ess / seconds),
      hasFailed ? "FAILED" : "ok",
    ]);
    if (hasFailed) process.exitCode = 1;
  }
}

async function main(): Promise<void> {
  const gpu = await openGpu();
  const workers = new Workers();
  const { name, isSoftware } = gpu.description;
  const regions = Math.ceil((options.rows ?? (isSoftware ? 2808 : 1e6)) / MONTHS);
  console.log(`${name}, beside ${workers.cores} cores of ${cpus()[0].model}. Node ${process.version}.`);
  console.log(`The timed panel is simulated, with ${regions * MONTHS} rows and the formula of the paper's model 7.`);
  if (isSoftware) console.log("This is a software adapter: its times say nothing of a GPU's speed.");
  try {
    const { spec, model } = await written("panel", timedPanel(regions));
    const subject = subjectOf(model);
    await printChecks(gpu, subject, workers);
    await printRates(gpu, subject, model.rows.count, workers);
    if (options.fits) printFits(spec);
  } finally {
    gpu.close();
    await workers.close();
  }
}

main().catch((error) => {
  console.error(error instanceof InputError ? `${error.problem.message} ${error.problem.fix}` : error);
  process.exitCode = 1;
});
