// A validation as the plain data of results.json.
import type { Estimate } from "../analysis/fit.ts";
import { type Scores, scoredRows, scoresByForecaster } from "../analysis/validation/summary.ts";
import { METRICS, type Metric, type Tally } from "../analysis/validation/tally.ts";
import type { Fold, Forecaster, Validation, ValidationRun } from "../analysis/validation/validation.ts";

interface FoldRecord extends Pick<Fold, "label" | "status" | "reasons"> {
  readonly held_out: number;
  readonly scored: number;
  /** The model's. */
  readonly scores?: Readonly<Record<Metric, number>>;
}

interface RunRecord
  extends Pick<ValidationRun, "model" | "subset" | "scheme" | "title" | "response" | "rows" | "notes"> {
  readonly log_score_of: "probability" | "density";
  /** Over all folds. */
  readonly scored: number;
  readonly scores: Partial<Record<Forecaster, Scores>>;
  readonly folds: readonly FoldRecord[];
}

export interface ValidationRecord {
  readonly runs: readonly RunRecord[];
  readonly subsets: readonly {
    readonly model: string;
    readonly subset: string;
    readonly rows: number;
    readonly failure?: string;
    readonly parameters: Readonly<Record<string, Estimate>>;
  }[];
}

const scoresOf = (tally: Tally) =>
  Object.fromEntries(Object.entries(METRICS).map(([name, metric]) => [name, metric(tally)])) as Record<Metric, number>;

function runRecord(run: ValidationRun): RunRecord {
  const { model, subset, scheme, title, response, rows, notes, isDiscrete } = run;
  return {
    ...{ model, subset, scheme, title, response, rows, notes },
    log_score_of: isDiscrete ? "probability" : "density",
    scored: scoredRows(run),
    scores: Object.fromEntries(scoresByForecaster(run)),
    folds: run.folds.map(({ label, status, reasons, heldOut, tallies }) => ({
      ...{ label, status, reasons },
      held_out: heldOut,
      scored: tallies.model?.count ?? 0,
      scores: tallies.model && scoresOf(tallies.model),
    })),
  };
}

export const validationRecord = ({ runs, subsetFits }: Validation): ValidationRecord => ({
  runs: runs.map(runRecord),
  subsets: subsetFits.map(({ model, subset, rows, failure, estimates }) => ({
    ...{ model, subset, rows, failure },
    parameters: Object.fromEntries(estimates),
  })),
});
