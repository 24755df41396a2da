// Simulation-based calibration: draws parameters from the prior, simulates a table, fits it, and ranks the truth.
import { join } from "node:path";
import { type Calibration, FEWEST_RUNS, judgeRanks } from "../analysis/calibration/calibration.ts";
import { RANKED_DRAWS, rankedQuantities, Simulator } from "../analysis/calibration/simulate.ts";
import type { BayesFit } from "../analysis/fit.ts";
import { drawsByName } from "../analysis/named-draws.ts";
import { priorDraws, priorObstacle } from "../analysis/prior-draws.ts";
import { DIVERGENT_SHARE_FAILURE } from "../analysis/verdict.ts";
import type { Model } from "../compiler/model/model.ts";
import { withCommas } from "../core/digits.ts";
import { refuse } from "../core/problem.ts";
import { Random } from "../core/random.ts";
import type { SamplerSettings } from "../grammar/spec.ts";
import { fitBayes } from "./fit-bayes.ts";
import { checkOptions, DEFAULT_SEED, type FitOptions } from "./fit-spec.ts";
import { type CheckedModel, checkSpec, type SpecInput } from "./load.ts";
import { refuseToWrite } from "./output-folder.ts";
import { defaultFolder } from "./run-spec.ts";
import type { ModelOptions } from "./session.ts";
import { Staging, withoutInterruption } from "./staging.ts";
import { STREAMS } from "./streams.ts";
import { VERSION } from "./version.ts";
import { USUAL_CHAINS, Workers } from "./workers.ts";

export const USUAL_RUNS = 200;
const MOST_RUNS = 5000;
/** Simulations that cannot be used are replaced, up to this many times the runs in all. */
const MOST_DRAWS_PER_RUN = 5;
/** The prior is drawn from in batches, so that a model with many levels never holds all its draws. */
const BATCH = 50;
const DRAWS_PER_CHAIN = 250;
/** With fewer effective draws than this, the ranked ones are not independent. */
const LEAST_ESS = 1.5 * RANKED_DRAWS;

export interface CalibrateOptions extends Omit<FitOptions, "report" | "reuse"> {
  /** How many tables to simulate and fit for each model. */
  readonly runs?: number;
  /** The output folder. For `FOLDER/NAME.yaml` the default is `FOLDER/out/NAME-calibration`. */
  readonly out?: string;
}

export interface CalibrationOptions extends ModelOptions {
  readonly runs: number;
}

const mixesPoorly = ({ summaries }: BayesFit, quantities: readonly string[]): boolean =>
  quantities.some((name) => (summaries.get(name)?.ess_bulk ?? Infinity) < LEAST_ESS);

const hasDiverged = ({ sampling, draws }: BayesFit): boolean =>
  sampling.chains.reduce((sum, { divergences }) => sum + divergences, 0) >
  DIVERGENT_SHARE_FAILURE * draws.chains * draws.perChain;

export async function calibrateModel(
  model: Model,
  settings: SamplerSettings,
  options: CalibrationOptions,
  workers: Workers,
): Promise<Calibration> {
  const { runs, seed, backend, onProgress } = options;
  const random = new Random(seed, STREAMS.calibration);
  const nextSeed = (): number => Math.floor(2 ** 31 * random.uniform());
  const simulator = new Simulator(model);
  let prior = priorDraws(model, BATCH, nextSeed());
  const quantities = rankedQuantities(model, prior);
  const byRun: number[][] = [];
  const tally = { unusable: 0, unstarted: 0, doubtful: 0 };
  for (let draw = 0; byRun.length + tally.unstarted < runs && draw < MOST_DRAWS_PER_RUN * runs; draw++) {
    onProgress?.({ model: model.name, phase: "calibration", done: byRun.length + tally.unstarted, total: runs });
    if (draw > 0 && draw % BATCH === 0) prior = priorDraws(model, BATCH, nextSeed());
    const drawsOf = drawsByName(prior);
    const truth = (name: string): number => drawsOf(name)[draw % BATCH];
    const simulated = simulator.simulate(truth, random);
    if (!simulated) {
      tally.unusable++;
      continue;
    }
    const fitOptions = { seed: nextSeed(), backend };
    // A short fit mostly serves. The spec's own settings are for when it does not.
    let fit = await fitBayes(
      simulated,
      { chains: USUAL_CHAINS, ...settings, draws: DRAWS_PER_CHAIN },
      fitOptions,
      workers,
    );
    if (fit.kind === "bayes" && mixesPoorly(fit, quantities))
      fit = await fitBayes(simulated, settings, fitOptions, workers);
    if (fit.kind === "failed") tally.unstarted++;
    else {
      if (mixesPoorly(fit, quantities) || hasDiverged(fit)) tally.doubtful++;
      byRun.push(simulator.ranks(quantities, simulated, truth, fit.draws));
    }
  }
  return { model: model.name, formula: model.formula, ...judgeRanks(quantities, byRun, tally) };
}

function checkCalibratable({ entry, model }: CheckedModel): void {
  const obstacle = model.weights
    ? { message: `The weights of ${model.name} say nothing of how to simulate a row.`, fix: "Remove them." }
    : priorObstacle(model);
  if (obstacle) refuse(entry.name.span, obstacle.message, `${obstacle.fix} Or choose another model with --model.`);
}

/** Calibrates a spec's models, and writes calibration.html and calibration.json. */
export async function calibrateSpec(
  input: SpecInput,
  options: CalibrateOptions = {},
): Promise<{ calibrations: Calibration[]; files: string[] }> {
  const {
    runs = USUAL_RUNS,
    backend = "auto",
    onProgress,
    out = `${defaultFolder(input, options.model)}-calibration`,
  } = options;
  checkOptions(options);
  if (!(Number.isInteger(runs) && runs >= FEWEST_RUNS && runs <= MOST_RUNS)) {
    refuse(
      undefined,
      "The number of runs is not valid.",
      `Give a whole number from ${FEWEST_RUNS} to ${withCommas(MOST_RUNS)}.`,
    );
  }
  const checked = await checkSpec(input, options);
  checked.models.forEach(checkCalibratable);
  options.onChecked?.(checked);
  const { seed = checked.spec.seed ?? DEFAULT_SEED } = options;
  const writing = async <T>(work: () => T): Promise<T> =>
    withoutInterruption(work).catch((error) => refuseToWrite(out, error));
  // Opened first, so that a folder that cannot be written costs no fits.
  const staging = await writing(() => new Staging(out));
  const workers = new Workers();
  try {
    const calibrations: Calibration[] = [];
    for (const { entry, model } of checked.models) {
      calibrations.push(await calibrateModel(model, entry.sampler, { runs, seed, backend, onProgress }, workers));
    }
    const { renderCalibration } = await import("../report/calibration.tsx");
    const page = renderCalibration(calibrations, {
      title: checked.spec.title ?? checked.data.file,
      version: VERSION,
      seed,
    });
    const models = Object.fromEntries(calibrations.map(({ model, ...found }) => [model, found]));
    await writing(() => {
      staging.write("calibration.html", [page]);
      staging.write("calibration.json", [`${JSON.stringify({ format: 1, version: VERSION, seed, models })}\n`]);
      staging.swap([]);
    });
    return { calibrations, files: Object.keys(staging.sizes).map((file) => join(out, file)) };
  } finally {
    staging.discard();
    await workers.close();
  }
}
