// A study as the plain data of results.json. It holds no clock time, so that a rerun gives the same bytes.

import { basename } from "node:path";
import type { ResponseCurve } from "../analysis/effect-curves.ts";
import type { BackendName, BayesFit, DataRecord, Fit, Study, Summary, Unfinished, Verdict } from "../analysis/fit.ts";
import { sampledView } from "../analysis/gp/sampled.ts";
import type { Scenarios } from "../analysis/scenarios/scenario.ts";
import { describeModel, type Equation, equationText } from "../compiler/model/describe.ts";
import type { DroppedRow, Model, Rows } from "../compiler/model/model.ts";
import type { Method } from "../grammar/spec.ts";
import { type CheckRecords, checkRecords, comparisonRecord } from "./checks-record.ts";
import { type DriversRecord, driversRecord, type GpRecord, gpRecord } from "./gp-record.ts";
import { type MlResults, mlResults } from "./ml-record.ts";
import { type ValidationRecord, validationRecord } from "./validation-record.ts";

export const RESULTS_FORMAT = 1;
export const PROGRAM = "tildefit";

interface EquationRecord {
  readonly text: string;
  readonly note?: string;
}

export interface ModelRecord {
  readonly formula: string;
  readonly family: string;
  readonly method: Method;
  readonly equations: readonly EquationRecord[];
  readonly priors: readonly EquationRecord[];
  readonly rows: { readonly used: number; readonly unit: Rows["unit"]; readonly dropped: readonly DroppedRow[] };
  readonly notes: readonly string[];
}

export type FitRecord = BayesRecord | (ModelRecord & MlResults) | (ModelRecord & GpRecord);

export interface BayesRecord extends ModelRecord {
  readonly method: "hmc";
  readonly backend: BackendName;
  readonly sampler: { readonly chains: number; readonly draws: number; readonly warmup: number };
  /** With `superchains`, each `rhat` is the nested one. */
  readonly gpu?: { readonly adapter: string; readonly superchains?: number; readonly energy_error: number };
  readonly stats: {
    readonly n: number;
    readonly divergences: number;
    readonly gradients: number;
    readonly gradients_sampling: number;
    readonly elpd_loo?: number;
    readonly se_elpd_loo?: number;
    readonly p_loo?: number;
    readonly elpd_loo_refit?: number;
  };
  readonly verdict: Verdict;
  readonly repairs: readonly string[];
  readonly parameters: Readonly<Record<string, Summary>>;
}

/** In the file, a number that is NaN or infinite is null. */
export interface Results {
  readonly format: typeof RESULTS_FORMAT;
  readonly program: typeof PROGRAM;
  readonly version: string;
  readonly spec: { readonly file: string; readonly title?: string };
  readonly seed: number;
  readonly data: Pick<DataRecord, "file" | "sha256"> & { readonly rows: number; readonly rows_after_filter: number };
  /** The size in bytes of each other file of this run, by its path in the folder. */
  readonly files: Readonly<Record<string, number>>;
  readonly models: Readonly<Record<string, FitRecord & CheckRecords>>;
  readonly comparison?: ReturnType<typeof comparisonRecord>;
  /** The models that gave no estimates. */
  readonly failed_models: Readonly<Record<string, ModelRecord & { readonly finding: string; readonly advice: string }>>;
  /** The points of the effect plots, by model. */
  readonly curves?: Readonly<Record<string, readonly ResponseCurve[]>>;
  readonly drivers?: DriversRecord;
  readonly validation?: ValidationRecord;
  readonly scenarios?: Scenarios;
  /** The analyses that stopped with an error. */
  readonly unfinished: readonly Omit<Unfinished, "cause">[];
}

export function resultsOf(study: Study, files: Results["files"]): Results {
  const { spec, version, seed, data, fits, failures } = study;
  return {
    format: RESULTS_FORMAT,
    program: PROGRAM,
    version,
    spec: { file: basename(spec.source.name), title: spec.title },
    seed,
    data: { file: data.file, sha256: data.sha256, rows: data.rowsInFile, rows_after_filter: data.rowsAfterFilter },
    files,
    models: Object.fromEntries(fits.map((fit) => [fit.model.name, { ...fitRecord(fit), ...checkRecords(fit) }])),
    comparison: study.elpd && comparisonRecord(study.elpd),
    failed_models: Object.fromEntries(
      failures.map(({ model, finding, advice }) => [model.name, { ...modelRecord(model), finding, advice }]),
    ),
    curves: study.curves?.size ? Object.fromEntries(study.curves) : undefined,
    drivers: study.drivers && driversRecord(study.drivers),
    validation: study.validation && validationRecord(study.validation),
    scenarios: study.scenarios,
    unfinished: study.unfinished.map(({ part, finding, advice }) => ({ part, finding, advice })),
  };
}

export function modelRecord(model: Model, used = model.rows.count): ModelRecord {
  const description = describeModel(model);
  const record = (equation: Equation): EquationRecord => ({ text: equationText(equation), note: equation.note });
  return {
    formula: model.formula,
    family: model.family.name.value,
    method: model.method,
    equations: description.model.map(record),
    priors: description.priors.map(record),
    rows: { used, unit: model.rows.unit, dropped: model.rows.dropped },
    notes: model.notes,
  };
}

function fitRecord(fit: Fit): FitRecord {
  if (fit.kind === "gp") {
    const sampled = sampledView(fit);
    return sampled ? bayesRecord(sampled) : { ...modelRecord(fit.model), ...gpRecord(fit) };
  }
  return fit.kind === "ml" ? { ...modelRecord(fit.model, fit.stats.n), ...mlResults(fit) } : bayesRecord(fit);
}

function bayesRecord({ model, backend, draws, sampling, loo, checks, verdict, summaries }: BayesFit): BayesRecord {
  return {
    ...modelRecord(model),
    method: "hmc",
    backend,
    sampler: { chains: draws.chains, draws: draws.perChain, warmup: sampling.warmup },
    gpu: sampling.lockStep && {
      adapter: sampling.lockStep.adapter,
      superchains: sampling.lockStep.superchains,
      energy_error: sampling.lockStep.largestEnergyError,
    },
    stats: {
      n: model.rows.count,
      divergences: sampling.chains.reduce((sum, chain) => sum + chain.divergences, 0),
      gradients: sampling.gradients,
      gradients_sampling: sampling.gradientsSampling,
      ...(loo && { elpd_loo: loo.elpd, se_elpd_loo: loo.elpdSe, p_loo: loo.effectiveParameters }),
      ...(checks?.refitted && { elpd_loo_refit: checks.refitted.elpd }),
    },
    verdict,
    repairs: sampling.repairs,
    parameters: Object.fromEntries(summaries),
  };
}
