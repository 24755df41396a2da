// Replays a fit on the rows of another table.

import { existsSync, readdirSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import type { Study } from "../analysis/fit.ts";
import { intervalCautions } from "../analysis/gp/fit-likelihood.ts";
import { GROUP_CHOICES, type GroupChoice } from "../analysis/prediction/draw-source.ts";
import { feedsBack } from "../analysis/prediction/feedback.ts";
import { FIGURES, joinShares, type RowPredictions } from "../analysis/prediction/predictions.ts";
import { withCommas } from "../core/digits.ts";
import { refuse, suggest } from "../core/problem.ts";
import type { Table } from "../core/table.ts";
import { uncheckedColumnNamed } from "../data/columns.ts";
import { labelAt } from "../data/labels.ts";
import { type Replayed, replayTable } from "../data/prepare.ts";
import { openTable } from "../data/read-table.ts";
import { LIMITS } from "../grammar/limits.ts";
import { printExpression } from "../grammar/print.ts";
import type { ModelSpec } from "../grammar/spec.ts";
import { sharedNumbers } from "./chains.ts";
import { readBytes } from "./files.ts";
import { fitFile } from "./output-folder.ts";
import { predictShare, type Settings, type ShareJob, type WorkerShareJob } from "./predict-share.ts";
import { MILLISECONDS_BETWEEN_REPORTS, type Progress, trackerFor } from "./progress.ts";
import { loadFit, type SavedFit } from "./saved-fit.ts";
import { threadsInMemory } from "./thread-room.ts";
import { Workers } from "./workers.ts";

export interface PredictOptions {
  /** Which model of a run, if it has several. */
  readonly model?: string;
  /** What stands for a row's pooled group effects. The default is `own`. */
  readonly groups?: GroupChoice;
  /** The share that each interval holds. The default is 0.95. */
  readonly level?: number;
  /** The number of simulated outcomes for each row. */
  readonly draws?: number;
  /** The default is the fit's. */
  readonly seed?: number;
  /** Columns of the table to repeat beside the predictions. A panel's unit and time always are. */
  readonly keep?: readonly string[];
  readonly onProgress?: (progress: Progress) => void;
}

export interface Predictions extends RowPredictions {
  readonly model: string;
  /** What is predicted, as the formula writes it. */
  readonly response: string;
  readonly level: number;
  /** Whether the fit failed its checks. */
  readonly hasFailed: boolean;
  /** Each row's line or observation number in its file. */
  readonly rows: { readonly unit: string; readonly numbers: Int32Array };
  /** The cells of the columns that are repeated. */
  readonly kept: ReadonlyMap<string, readonly (string | undefined)[]>;
}

const DRAWS = { usual: 4000, minimum: 100, maximum: 100_000 };
/** About what it costs to start a thread and hand it the table. */
const LEAST_DRAWS_PER_THREAD = 2e6;
const PHASE = "predicting";

const GROUP_NOTES: Record<GroupChoice, string[]> = {
  own: [],
  typical: ["Pooled group effects are 0: these are predictions for a typical group, and no average over groups."],
  average: ["Pooled group effects are drawn anew: the expected value is the average over all groups."],
};

/** `from` is a study, the path of a saved fit, or a run's output folder. `data` is the path of a table. */
export async function predict(from: Study | string, data: string, options: PredictOptions = {}): Promise<Predictions> {
  const fitted = typeof from === "string" ? openFit(from, options.model) : fitOf(from, options.model);
  const { spec, entry, encodings } = fitted;
  const { groups = "own", level = 0.95, draws = DRAWS.usual, seed = fitted.seed, keep = [] } = options;
  const settings = { groups, level, draws, seed };
  checkSettings(settings);
  const file = { path: data, bytes: readBytes(data, "table") };
  const table = await openTable(file.path, file.bytes);
  const replayed = replayTable(spec, table, encodings);
  const { panel } = replayed.table;
  const keys = [panel?.unitName, panel?.timeName].filter((name) => name !== undefined && table.columns.has(name));
  const kept = new Map([...(keys as string[]), ...keep].map((name) => [name, cellsOf(table, name)]));

  const model = entry.name.value;
  const notes = new Set([...GROUP_NOTES[groups], ...replayed.notes]);
  const hasFailed = fitted.fit.verdict.severity === "failure";
  if (hasFailed) notes.add("This fit FAILED its checks. Do not rely on its predictions.");
  if (fitted.fit.kind === "gp") for (const caution of intervalCautions(fitted.fit)) notes.add(caution);
  if (spec.filter) notes.add("The spec's filter does not apply here: every row is predicted.");
  const columns = FIGURES.map(() => sharedNumbers(table.rowCount).fill(Number.NaN));
  const job = { fitted, settings, columns, part: 0, parts: 1 };
  const shares = (await onThreads(job, file, replayed, options)) ?? [
    predictShare(job, replayed, reporter(model, table.rowCount, options)),
  ];
  const predicted = joinShares(shares, columns, data);
  return {
    ...predicted,
    model,
    response: printExpression(entry.formula.response),
    level,
    hasFailed,
    rows: { unit: table.origin.unit, numbers: table.records.map((record) => table.origin.numberOf(record)) },
    kept,
    notes: [...new Set([...predicted.notes, ...notes, ...shares.flatMap((share) => share.notes)])],
  };
}

/** Nothing, where one thread is enough, must take the periods in turn, or has an error to show. A row's figures are the same either way. */
async function onThreads(
  job: ShareJob,
  file: WorkerShareJob["file"],
  { table }: Replayed,
  { onProgress }: PredictOptions,
) {
  const { spec, entry, fit } = job.fitted;
  const worthwhile = Math.floor((table.rowCount * job.settings.draws) / LEAST_DRAWS_PER_THREAD);
  const parts = Math.min(availableParallelism(), worthwhile, threadsInMemory(file.bytes.length, fit));
  if (parts < 2 || (table.panel && feedsBack(spec, entry, table))) return undefined;
  const workers = new Workers(parts);
  try {
    const shares = await trackerFor(entry.name.value, onProgress)(PHASE, table.rowCount, (done) =>
      workers.onEach(parts, "predict", (part) => ({ ...job, part, parts, file, done })),
    );
    return shares.every((share) => share !== undefined) ? shares : undefined;
  } finally {
    await workers.close();
  }
}

/** Work on this thread never waits, so no timer could report on it. */
function reporter(model: string, total: number, { onProgress }: PredictOptions): () => void {
  let [done, due] = [0, performance.now() + MILLISECONDS_BETWEEN_REPORTS];
  return () => {
    done++;
    if (performance.now() < due) return;
    onProgress?.({ model, phase: PHASE, done, total });
    due = performance.now() + MILLISECONDS_BETWEEN_REPORTS;
  };
}

function cellsOf(table: Table, name: string): (string | undefined)[] {
  const column = uncheckedColumnNamed(table, name, undefined, "asText");
  return Array.from(table.records, (_, row) => labelAt(column, row));
}

function checkSettings({ groups, level, draws, seed }: Settings): void {
  if (!GROUP_CHOICES.includes(groups)) {
    refuse(undefined, `"${groups}" is no choice of groups.`, suggest(String(groups), GROUP_CHOICES, "choices"));
  }
  for (const [what, value, { minimum, maximum }] of [
    ["number of draws", draws, DRAWS],
    ["seed", seed, LIMITS.seed],
  ] as const) {
    if (Number.isInteger(value) && value >= minimum && value <= maximum) continue;
    refuse(undefined, `The ${what} is not valid.`, `Give a whole number from ${minimum} to ${withCommas(maximum)}.`);
  }
  if (!(level > 0 && level < 1))
    refuse(undefined, "The level must lie between 0 and 1.", "For 90% intervals, give 0.9.");
  if ((1 - level) * (draws + 1) < 2) {
    refuse(
      undefined,
      `${withCommas(draws)} draws cannot show where an interval of ${level} ends.`,
      "Give a lower level, or more draws.",
    );
  }
}

function chooseModel(names: readonly string[], wanted: string | undefined, holder: string): string {
  if (names.length === 0)
    refuse(undefined, `${holder} holds no fit.`, "A run saves each model as fits/MODEL.fit in its output folder.");
  if (wanted === undefined && names.length > 1) {
    refuse(undefined, `${holder} holds several models.`, `Choose one with --model: ${names.join(", ")}.`);
  }
  if (wanted !== undefined && !names.includes(wanted)) {
    refuse(undefined, `${holder} holds no model "${wanted}".`, suggest(wanted, names, "models"));
  }
  return wanted ?? names[0];
}

function openFit(path: string, wanted: string | undefined): SavedFit {
  if (!(existsSync(path) && statSync(path).isDirectory())) {
    const saved = loadFit(path);
    chooseModel([saved.entry.name.value], wanted, path);
    return saved;
  }
  const folder = join(path, dirname(fitFile("any")));
  const files = existsSync(folder) ? readdirSync(folder).sort() : [];
  const names = files.filter((file) => file.endsWith(".fit")).map((file) => file.slice(0, -".fit".length));
  return loadFit(join(path, fitFile(chooseModel(names, wanted, path))));
}

function fitOf({ spec, seed, fits }: Study, wanted: string | undefined): SavedFit {
  const names = fits.map(({ model }) => model.name);
  const name = chooseModel(names, wanted, "The study");
  const { model, ...fit } = fits[names.indexOf(name)];
  const entry = spec.models.find((one) => one.name.value === name) as ModelSpec;
  return { spec, entry, seed, encodings: model.encodings, fit };
}
