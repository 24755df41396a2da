// What fitting gives: the results that the files, the report and the terminal all show.

import type { Model } from "../compiler/model/model.ts";
import type { Spec } from "../grammar/spec.ts";
import type { Checks } from "./checks/checks.ts";
import type { ElpdComparison } from "./comparison/elpd.ts";
import type { RegionMap } from "./comparison/region-map.ts";
import type { ResponseCurve } from "./effect-curves.ts";
import type { GpFit } from "./gp/fit.ts";
import type { Drivers } from "./gp/ranking.ts";
import type { MlFit } from "./ml/fit.ts";
import type { Scenarios } from "./scenarios/scenario.ts";
import type { Validation } from "./validation/validation.ts";

export type BackendName = "cpu" | "gpu";

export interface Draws {
  readonly names: readonly string[];
  readonly chains: number;
  readonly perChain: number;
  /** Parameter by parameter, then chain by chain: `values[(parameter * chains + chain) * perChain + draw]`. */
  readonly values: Float64Array;
}

/** One parameter, keyed as in results.json. */
export interface Estimate {
  /** The posterior mean and SD, or the point estimate and its standard error. */
  readonly estimate: number;
  readonly se: number;
  /** The ends of the 95% interval. */
  readonly lower: number;
  readonly upper: number;
}

/** Diagnostics are NaN for a parameter that a prior holds constant. */
export interface Summary extends Estimate {
  readonly median: number;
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

/** How chains ran on a GPU: all at once, by HMC with trajectories of jittered length. */
export interface LockStepRecord {
  readonly adapter: string;
  /** The equal runs of neighbouring chains that shared a start. With them, R-hat is the nested one. */
  readonly superchains?: number;
  /** The chains that rejected nearly all their proposals. Nested R-hat would not show a few such chains. */
  readonly stuckChains: number;
  /** The transitions whose energy difference was compared with double precision, and the worst error in nats. */
  readonly transitionsChecked: number;
  readonly largestEnergyError: number;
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
  /** Without it, the chains ran NUTS. */
  readonly lockStep?: LockStepRecord;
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

/** Responses simulated from a fit, for the fitted rows and levels. */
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

/** Apart from its model, a fit is plain data, so that it can be saved and posted to a worker. */
export interface FitBase {
  readonly model: Model;
  readonly summaries: ReadonlyMap<string, Estimate>;
  readonly verdict: Verdict;
  readonly seconds: number;
  /** Only computed for a report. A censored model has no replicates. */
  readonly checks?: Checks;
  readonly replicates?: Replicates;
}

export interface BayesFit extends FitBase {
  readonly kind: "bayes";
  readonly backend: BackendName;
  readonly draws: Draws;
  /** In the order of `draws.names`. */
  readonly summaries: ReadonlyMap<string, Summary>;
  readonly sampling: SamplingRecord;
  /** Only computed for a report. */
  readonly loo?: Loo;
}

export type Fit = BayesFit | MlFit | GpFit;

type WithoutModel<T> = T extends unknown ? Omit<T, "model"> : never;

/** What a saved fit holds, and all that prediction needs. */
export type Estimated = WithoutModel<Fit>;

/** Why something could not be done, and what to do about it. */
export interface Setback {
  readonly finding: string;
  readonly advice: string;
  /** The error behind it, if one was thrown. */
  readonly cause?: unknown;
}

/** A model that gave no estimates at all. It costs the other models nothing. */
export interface FailedFit extends Setback {
  readonly kind: "failed";
  readonly model: Model;
}

export interface Unfinished extends Setback {
  /** The analysis, as in "The checks of main". */
  readonly part: string;
}

/** The fits with all that was worked out from them. */
export interface Analyses {
  readonly fits: readonly Fit[];
  /** The effect plots, by model. Only computed for a report. */
  readonly curves?: ReadonlyMap<string, readonly ResponseCurve[]>;
  readonly drivers?: Drivers;
  readonly validation?: Validation;
  readonly scenarios?: Scenarios;
  readonly unfinished: readonly Unfinished[];
  readonly elpd?: ElpdComparison;
}

/** What a later run may reuse, each under a digest of all that it depends on. */
export interface Recollection {
  /** As fitted, before any check. */
  readonly fits: readonly { readonly key: string; readonly fit: Fit; readonly isReused: boolean }[];
  readonly analyses: ReadonlyMap<string, unknown>;
}

export interface DataRecord {
  /** The file's name without its folder. */
  readonly file: string;
  readonly sha256: string;
  readonly rowsInFile: number;
  readonly rowsAfterFilter: number;
  /** The units, the periods and their step, in words. */
  readonly panel?: string;
  /** The spec's `filter`, and each entry of `derive` as `name = expression`. */
  readonly filter?: string;
  readonly derived: readonly string[];
}

/** A whole run of a spec. */
export interface Study extends Analyses {
  readonly spec: Spec;
  readonly version: string;
  readonly seed: number;
  readonly data: DataRecord;
  readonly failures: readonly FailedFit[];
  readonly recollection: Recollection;
  readonly map?: RegionMap;
}
