// What results.json holds of a fit by maximum likelihood, beyond its model.
import type { Verdict } from "../analysis/fit.ts";
import type { ErrorChoices, Kernel, MlEstimate, MlFit, MlStats } from "../analysis/ml/fit.ts";

/** `df` is null where intervals come from the normal distribution. */
type ErrorsRecord =
  | Exclude<ErrorChoices, { type: "conley" }>
  | (Pick<Extract<ErrorChoices, { type: "conley" }>, "type" | "df" | "factor" | "repairs" | "km" | "lags" | "pairs"> & {
      readonly space_kernel: Kernel;
      readonly time_kernel: Kernel;
      readonly by_cutoff: { readonly km: readonly number[]; readonly se: Readonly<Record<string, readonly number[]>> };
    });

export interface MlResults {
  readonly method: "ml";
  readonly backend: "cpu";
  readonly estimator: "least squares" | "maximum likelihood";
  readonly errors: ErrorsRecord;
  readonly absorbed: MlFit["absorbed"];
  /** The rows that are predicted with certainty, by their numbers in the file, and the levels of infinite effect. */
  readonly separated: {
    readonly rows: readonly number[];
    readonly levels: Readonly<Record<string, readonly string[]>>;
  };
  readonly stats: MlStats;
  readonly verdict: Verdict;
  readonly parameters: Readonly<Record<string, MlEstimate & { readonly remark?: string }>>;
}

function errorsRecord(errors: ErrorChoices): ErrorsRecord {
  if (errors.type !== "conley") return errors;
  const { spaceKernel, timeKernel, profile, ...rest } = errors;
  const se = Object.fromEntries(profile.errors.map(({ name, se: values }) => [name, [...values]]));
  return { ...rest, space_kernel: spaceKernel, time_kernel: timeKernel, by_cutoff: { km: [...profile.km], se } };
}

export function mlResults(fit: MlFit): MlResults {
  const { model, absorbed, separated, stats, verdict, summaries, remarks } = fit;
  return {
    method: "ml",
    backend: "cpu",
    estimator: fit.isLeastSquares ? "least squares" : "maximum likelihood",
    errors: errorsRecord(fit.errors),
    absorbed,
    separated: {
      rows: Array.from(separated.rows, (row) => model.rows.numbers[row]),
      levels: Object.fromEntries(separated.levels.map(({ term, labels }) => [term, labels])),
    },
    stats,
    verdict,
    parameters: Object.fromEntries([...summaries].map(([name, own]) => [name, { ...own, remark: remarks.get(name) }])),
  };
}
