// What fitting gives: the results that the files, the report and the terminal all show.
import type { Model } from "../compiler/model/model.ts";
import type { Spec } from "../grammar/spec.ts";

export type BackendName = "cpu" | "gpu";

export interface Draws {
  readonly names: readonly string[];
  readonly chains: number;
  readonly perChain: number;
  /** Parameter by parameter, then chain by chain: `values[(parameter * chains + chain) * perChain + draw]`. */
  readonly values: Float64Array;
}

/** One parameter, keyed as in results.json. Diagnostics are NaN for a parameter that a prior holds constant. */
export interface Summary {
  readonly estimate: number;
  readonly se: number;
  readonly median: number;
  /** The 2.5% and 97.5% quantiles. */
  readonly lower: number;
  readonly upper: number;
  readonly rhat: number;
  readonly ess_bulk: number;
  readonly ess_tail: number;
  readonly mcse_mean: number;
  readonly mcse_sd: number;
}

export interface ChainRecord {
  readonly stepSize: number;
  /** Among the kept draws. */
  readonly divergences: number;
  readonly maxDepthHits: number;
  readonly ebfmi: number;
}

export interface SamplingRecord {
  readonly chains: readonly ChainRecord[];
  /** Warm-up iterations per chain. */
  readonly warmup: number;
  /** All chains, with warm-up and the search for a start. */
  readonly gradients: number;
  readonly gradientsSampling: number;
  /** What the sampler did about a poor run, in full sentences. */
  readonly repairs: readonly string[];
  /** Whether the search for a start found a second mode too heavy to ignore. */
  readonly hasRivalMode?: boolean;
}

export interface Loo {
  readonly elpd: number;
  readonly elpdSe: number;
  readonly effectiveParameters: number;
  /** Both in the order of the model's rows. */
  readonly pointwise: Float64Array;
  readonly paretoK: Float64Array;
  /** The Pareto k above which a row's estimate is unreliable at this number of draws. */
  readonly paretoLimit: number;
}

/** Responses simulated from the posterior, for the fitted rows and levels. */
export interface Replicates {
  /** The rows simulated: all of them, or a seeded sample of a large table. */
  readonly rows: Int32Array;
  /** One simulated response per entry of `rows`, for each of a few hundred draws. */
  readonly simulated: readonly Float64Array[];
}

export type Severity = "pass" | "warning" | "failure";

export interface Check {
  readonly name: string;
  readonly severity: Severity;
  /** What was found, in plain words and with its figure. */
  readonly finding: string;
  /** What to do, unless the check passed. */
  readonly advice?: string;
}

export interface Verdict {
  /** The worst among the checks. */
  readonly severity: Severity;
  readonly checks: readonly Check[];
}

export interface Fit {
  readonly model: Model;
  readonly backend: BackendName;
  readonly draws: Draws;
  /** In the order of `draws.names`. */
  readonly summaries: ReadonlyMap<string, Summary>;
  readonly sampling: SamplingRecord;
  readonly verdict: Verdict;
  /** Only computed for a report. A family without `draw` has no replicates. */
  readonly loo?: Loo;
  readonly replicates?: Replicates;
  readonly seconds: number;
}

/** A model that gave no draws at all. It costs the other models nothing. */
export interface FailedFit {
  readonly model: Model;
  readonly finding: string;
  readonly advice: string;
}

export interface DataRecord {
  /** The file's name without its folder. */
  readonly file: string;
  readonly sha256: string;
  readonly rowsInFile: number;
  readonly rowsAfterFilter: number;
}

/** A whole run of a spec. */
export interface Study {
  readonly spec: Spec;
  readonly version: string;
  readonly seed: number;
  readonly data: DataRecord;
  readonly fits: readonly Fit[];
  readonly failures: readonly FailedFit[];
}
