// Fits the models of a spec one after another and analyses them, on one set of worker threads.
import type { FailedFit, Fit, Study } from "../analysis/fit.ts";
import { withCommas } from "../core/digits.ts";
import { refuse, suggest } from "../core/problem.ts";
import { LIMITS } from "../grammar/limits.ts";
import { analyse } from "./analyse.ts";
import { hasExactGp } from "./check-gp.ts";
import { sha256Later } from "./digest.ts";
import { fitModel } from "./fit-model.ts";
import { type CheckedSpec, type CheckOptions, loadSpec, type SpecInput } from "./load.ts";
import { Memory } from "./memory.ts";
import type { Progress } from "./progress.ts";
import type { Session } from "./session.ts";
import { setbackOf } from "./setback.ts";
import { VERSION } from "./version.ts";
import { Workers } from "./workers.ts";

/** Fixed, so that a rerun repeats. */
export const DEFAULT_SEED = 1;
export const BACKENDS = ["auto", "cpu", "gpu"] as const;

export interface FitOptions extends CheckOptions {
  /** Replaces the spec's seed. */
  readonly seed?: number;
  readonly backend?: (typeof BACKENDS)[number];
  /** `false` skips what only the report needs: LOO and the checks. */
  readonly report?: boolean;
  /** The output folder of an earlier run. Its fits are used again where nothing that they depend on has changed. */
  readonly reuse?: string;
  /** Called once the models are built, before any is fitted. */
  readonly onChecked?: (checked: CheckedSpec) => void;
  /** Called about ten times a second. */
  readonly onProgress?: (progress: Progress) => void;
}

/** Fits a spec's models, and writes nothing. */
export async function fitSpec(input: SpecInput, options: FitOptions = {}): Promise<Study> {
  const workers = new Workers();
  try {
    checkOptions(options);
    const { checked, tableBytes, inputs } = await loadSpec(input, options, (entries) => {
      if (entries.some(({ method }) => method !== "ml")) workers.prepare();
    });
    if (checked.models.some(({ model }) => hasExactGp(model))) workers.prepare();
    options.onChecked?.(checked);
    const { backend = "auto", report = true, onProgress, seed = checked.spec.seed ?? DEFAULT_SEED } = options;
    const memory = new Memory(options.reuse, { seed, backend });
    const session: Session = {
      ...inputs,
      seed,
      backend,
      report,
      onProgress,
      workers,
      refit: (entry, model) => fitModel(entry, model, session, workers),
      remember: (name, key, work) => memory.remember(name, key, work),
    };
    const [outcomes, sha256] = await Promise.all([fitEach(checked, session, memory), sha256Later(tableBytes)]);
    const fits = outcomes.filter((outcome) => outcome.kind !== "failed");
    return {
      spec: checked.spec,
      map: checked.map,
      version: VERSION,
      seed,
      data: { ...checked.data, sha256 },
      failures: outcomes.filter((outcome) => outcome.kind === "failed"),
      ...(await analyse(session, fits)),
      recollection: memory.recollection,
    };
  } finally {
    await workers.close();
  }
}

export function checkOptions({ seed = DEFAULT_SEED, backend = "auto" }: FitOptions): void {
  const { minimum, maximum } = LIMITS.seed;
  if (!(Number.isInteger(seed) && seed >= minimum && seed <= maximum)) {
    refuse(undefined, "The seed is not valid.", `Give a whole number from ${minimum} to ${withCommas(maximum)}.`);
  }
  if (!BACKENDS.includes(backend)) {
    refuse(undefined, `There is no back end "${backend}".`, suggest(String(backend), BACKENDS, "back ends"));
  }
}

/** An error in one model costs the others nothing. With nothing to lose, it is thrown. */
async function fitEach({ models }: CheckedSpec, session: Session, memory: Memory): Promise<(Fit | FailedFit)[]> {
  const outcomes: (Fit | FailedFit)[] = [];
  const errors: unknown[] = [];
  for (const { entry, model } of models) {
    try {
      const hasInfluence = session.report && entry.method === "ml" && !hasExactGp(model);
      outcomes.push(await memory.fit(entry, model, { hasInfluence }, () => session.refit(entry, model)));
    } catch (error) {
      errors.push(error);
      outcomes.push({ kind: "failed", model, ...setbackOf(error) });
    }
  }
  if (errors.length === models.length) throw errors[0];
  return outcomes;
}
