// Gaussian processes under `ml`, and the drivers of any exact process, as the plain data of results.json.
import type { Estimate, Verdict } from "../analysis/fit.ts";
import type { GpFit, SearchRecord } from "../analysis/gp/fit.ts";
import type { Driver, Drivers, Totals } from "../analysis/gp/ranking.ts";

export interface GpRecord {
  readonly method: "ml";
  readonly backend: "cpu";
  readonly search?: SearchRecord;
  readonly stats: { readonly n: number; readonly log_marginal_likelihood?: number };
  readonly verdict: Verdict;
  readonly parameters: Readonly<Record<string, Estimate>>;
}

export const gpRecord = ({ model, search, logMarginalLikelihood, verdict, summaries }: GpFit): GpRecord => ({
  method: "ml",
  backend: "cpu",
  search,
  stats: { n: model.rows.count, log_marginal_likelihood: logMarginalLikelihood },
  verdict,
  parameters: Object.fromEntries(summaries),
});

const driverRecord = ({ input, relevance, interval, stability, importance, curve }: Driver) => ({
  input,
  gamma: relevance,
  gamma_interval: interval,
  gamma_over_refits: stability,
  importance,
  curve: curve && { x: [...curve.points], mean: [...curve.mean], lower: [...curve.lower], upper: [...curve.upper] },
});

export interface DriversRecord {
  readonly rankings: readonly {
    readonly model: string;
    readonly subset: string;
    readonly n: number;
    readonly refits: number;
    /** The leading one first. */
    readonly inputs: readonly ReturnType<typeof driverRecord>[];
  }[];
  readonly totals?: Totals;
}

export const driversRecord = ({ rankings, totals }: Drivers): DriversRecord => ({
  rankings: rankings.map(({ model, subset, rows, heldOut, drivers }) => ({
    model,
    subset,
    n: rows,
    refits: heldOut?.refits ?? 0,
    inputs: drivers.map(driverRecord),
  })),
  totals,
});
