// Writes a study's fits, draws, report and results.json as one set, and keeps earlier results that it does not supersede.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { drawsHeader, formatDraws } from "../analysis/draws-csv.ts";
import type { Draws, Study } from "../analysis/fit.ts";
import { listed } from "../report/format.ts";
import {
  CACHE_FILE,
  claimFiles,
  drawsFile,
  fitFile,
  REPORT_FILE,
  RESULTS_FILE,
  refuseToWrite,
} from "./output-folder.ts";
import { type Results, resultsOf } from "./results.ts";
import { fitSlices } from "./saved-fit.ts";
import { Staging, withoutInterruption } from "./staging.ts";
import { storedSlices } from "./stored-file.ts";

const VALUES_PER_SLICE = 100_000;

export interface WriteOptions {
  /** `false` leaves out report.html and the files for a manuscript. */
  readonly report?: boolean;
}

export interface Outputs {
  /** The path of each file written. */
  readonly files: readonly string[];
  /** What became of an earlier run's files, in full sentences, where they were not simply replaced. */
  readonly notes: readonly string[];
}

/** Loaded on demand, because its plotting code takes time to start. */
export const loadRenderer = async (): Promise<(study: Study) => Map<string, string>> =>
  (await import("./manuscript.ts")).reportFiles;

export const plannedFiles = (models: readonly string[], withReport: boolean): string[] => [
  ...models.flatMap((model) => [drawsFile(model), fitFile(model)]),
  ...(withReport ? [REPORT_FILE] : []),
];

/** Writes all of a study's files to `folder`, or none. */
export async function writeStudy(study: Study, folder: string, { report = true }: WriteOptions = {}): Promise<Outputs> {
  const texts = report ? (await loadRenderer())(study) : new Map<string, string>();
  return writeFiles(study, texts, folder).catch((error) => refuseToWrite(folder, error));
}

async function writeFiles(study: Study, texts: Map<string, string>, folder: string): Promise<Outputs> {
  const staging = new Staging(folder);
  try {
    const { fits, analyses } = study.recollection;
    for (const kept of fits) {
      const { fit } = kept;
      if ("draws" in fit && fit.draws) staging.write(drawsFile(fit.model.name), drawsSlices(fit.draws));
      staging.write(fitFile(fit.model.name), fitSlices(kept, study.spec, study.seed));
    }
    if (analyses.size > 0) staging.write(CACHE_FILE, storedSlices("cache", analyses));
    for (const [file, text] of texts) staging.write(file, [text]);
    const results = resultsOf(study, { ...staging.sizes });
    staging.write(RESULTS_FILE, [`${JSON.stringify(results, null, 2)}\n`]);
    const notes = await withoutInterruption(() => replaceEarlier(staging, folder, results));
    return { files: Object.keys(staging.sizes).map((file) => join(folder, file)), notes };
  } finally {
    staging.discard();
  }
}

function* drawsSlices(draws: Draws): Generator<string | Uint8Array> {
  yield drawsHeader(draws.names);
  const total = draws.chains * draws.perChain;
  const step = Math.ceil(VALUES_PER_SLICE / draws.names.length);
  for (let from = 0; from < total; from += step) yield formatDraws(draws, from, Math.min(total, from + step));
}

function replaceEarlier(staging: Staging, folder: string, results: Results): string[] {
  // Claimed only now, because another run may have written here while this one was fitting.
  const earlier = claimFiles(folder, Object.keys(results.files));
  const reason = earlier && reasonToKeep(earlier.results, results);
  const shelf = staging.swap(earlier?.files ?? []);
  if (!earlier) return [];
  if (reason) return [`The earlier results are kept in ${shelf}, because ${reason}.`];
  rmSync(shelf, { recursive: true });
  const lostReport = earlier.files.includes(REPORT_FILE) && !(REPORT_FILE in results.files);
  return lostReport ? [`The earlier ${REPORT_FILE} was removed, because it showed the earlier run.`] : [];
}

function reasonToKeep(earlier: Results, now: Results): string | undefined {
  if (earlier.spec.file !== now.spec.file) return `they came from another spec, ${earlier.spec.file}`;
  const hasFailed = ({ models }: Results, name: string) => models[name]?.verdict?.severity === "failure";
  const lost = Object.keys(earlier.models).filter(
    (name) => !Object.hasOwn(now.models, name) || (hasFailed(now, name) && !hasFailed(earlier, name)),
  );
  return lost.length > 0 ? `this run has no usable fit of ${listed(lost)}` : undefined;
}
