// Predicts a share of a table's rows, on whichever thread calls it.
import type { GroupChoice } from "../analysis/prediction/draw-source.ts";
import { forecast } from "../analysis/prediction/forecast.ts";
import { recordForecasts, type Share } from "../analysis/prediction/predictions.ts";
import { attempt, type Outcome } from "../analysis/prediction/row-forecast.ts";
import { InputError } from "../core/problem.ts";
import { rowsWhere } from "../data/columns.ts";
import { type Replayed, replayTable } from "../data/prepare.ts";
import { openTable } from "../data/read-table.ts";
import type { SavedFit } from "./saved-fit.ts";
import type { Session } from "./session.ts";
import type { Counter } from "./tasks.ts";

export interface Settings {
  readonly groups: GroupChoice;
  readonly level: number;
  readonly draws: number;
  readonly seed: number;
}

export interface ShareJob {
  readonly fitted: SavedFit;
  readonly settings: Settings;
  /** Where the figures go, in shared memory. */
  readonly columns: readonly Float64Array[];
  /** The job has every `parts`-th row, from `part` on. */
  readonly part: number;
  readonly parts: number;
}

export type NotedShare = Share & { readonly notes: readonly string[] };

export function predictShare(
  { fitted, settings, columns, part, parts }: ShareJob,
  replayed: Replayed,
  onRow: () => void,
): NotedShare {
  const notes = new Set<string>();
  const rows = rowsWhere(replayed.table.rowCount, (row) => row % parts === part);
  const options = { ...settings, rows, isMarginal: true, sharesNoise: true, onNote: (note: string) => notes.add(note) };
  function* outcomes(): Generator<Outcome> {
    for (const outcome of forecast(fitted, replayed, options)) {
      yield outcome;
      onRow();
    }
  }
  return { ...recordForecasts(outcomes(), columns, settings), notes: [...notes] };
}

export interface WorkerShareJob extends ShareJob {
  readonly file: Session["file"];
  readonly done: Counter;
}

/** Nothing, if the input is wrong: such an error would lose its place in the file on the way to another thread. */
export async function predictOnWorker({ file, done, ...job }: WorkerShareJob): Promise<NotedShare | undefined> {
  const replayed = replayTable(job.fitted.spec, await openTable(file.path, file.bytes), job.fitted.encodings);
  const share = attempt(() => predictShare(job, replayed, () => Atomics.add(done, 0, 1)));
  return share instanceof InputError ? undefined : share;
}
