// Fits the models of a spec one after another, on one set of worker threads.
import { setImmediate } from "node:timers/promises";
import type { FailedFit, Fit, Study } from "../analysis/fit.ts";
import { withCommas } from "../core/digits.ts";
import { refuse, suggest } from "../core/problem.ts";
import { LIMITS } from "../grammar/limits.ts";
import { fitModel, type Progress } from "./fit-model.ts";
import { type CheckedSpec, type CheckOptions, loadSpec, type SpecInput } from "./load.ts";
import { VERSION } from "./version.ts";
import { Workers } from "./workers.ts";

/** Fixed, so that a rerun repeats. */
const DEFAULT_SEED = 1;
export const BACKENDS = ["auto", "cpu", "gpu"] as const;

export interface FitOptions extends CheckOptions {
  /** Replaces the spec's seed. */
  readonly seed?: number;
  readonly backend?: (typeof BACKENDS)[number];
  /** `false` skips what only the report needs: LOO and the predictive check. */
  readonly report?: boolean;
  /** Called once the models are built, before any is fitted. */
  readonly onChecked?: (checked: CheckedSpec) => void;
  /** Called about ten times a second. */
  readonly onProgress?: (progress: Progress) => void;
}

/** Fits a spec's models, and writes nothing. */
export async function fitSpec(input: SpecInput, options: FitOptions = {}): Promise<Study> {
  // The threads start while this one reads and compiles.
  const workers = new Workers();
  try {
    checkOptions(options);
    const { checked, tableBytes } = loadSpec(input, options);
    options.onChecked?.(checked);
    const seed = options.seed ?? checked.spec.seed ?? DEFAULT_SEED;
    const [outcomes, sha256] = await Promise.all([fitEach(checked, seed, options, workers), hashLater(tableBytes)]);
    return {
      spec: checked.spec,
      version: VERSION,
      seed,
      data: { ...checked.data, sha256 },
      fits: outcomes.filter((outcome): outcome is Fit => "draws" in outcome),
      failures: outcomes.filter((outcome): outcome is FailedFit => !("draws" in outcome)),
    };
  } finally {
    await workers.close();
  }
}

function checkOptions({ seed = DEFAULT_SEED, backend = "auto" }: FitOptions): void {
  const { minimum, maximum } = LIMITS.seed;
  if (!(Number.isInteger(seed) && seed >= minimum && seed <= maximum)) {
    refuse(undefined, "The seed is not valid.", `Give a whole number from ${minimum} to ${withCommas(maximum)}.`);
  }
  if (!BACKENDS.includes(backend)) {
    refuse(undefined, `There is no back end "${backend}".`, suggest(String(backend), BACKENDS, "back ends"));
  }
}

async function fitEach(
  { models }: CheckedSpec,
  seed: number,
  { backend = "auto", report = true, onProgress }: FitOptions,
  workers: Workers,
): Promise<(Fit | FailedFit)[]> {
  const outcomes: (Fit | FailedFit)[] = [];
  for (const { entry, model } of models) {
    outcomes.push(
      await fitModel(model, { sampler: entry.sampler, seed, backend, forReport: report, onProgress }, workers),
    );
  }
  return outcomes;
}

/** Waits a turn, so that the chains are under way before the hash's code loads. */
async function hashLater(bytes: Uint8Array): Promise<string> {
  await setImmediate();
  const { createHash } = await import("node:crypto");
  return createHash("sha256").update(bytes).digest("hex");
}
