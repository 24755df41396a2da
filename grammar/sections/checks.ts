// The spec's `checks:` section: what to check beyond the defaults.
import { refuse } from "../../core/problem.ts";
import { toDefinitions } from "../read-family.ts";
import type { Definition, Located } from "../spec.ts";
import type { Field } from "../yaml-file.ts";
import { CHECK_LIMITS } from "./check-limits.ts";

const USUAL_MOST_REFITS = 100;

export interface ChecksDefinition {
  readonly statistics?: Readonly<Record<string, string>>;
  readonly rows?: number;
  readonly prior_predictive?: boolean;
  readonly loo_refit?: boolean;
  readonly max_refits?: number;
}

export interface ChecksSpec {
  /** Statistics of the response, to compare between the data and simulations. */
  readonly statistics: readonly Definition[];
  /** The most rows to simulate and to take residuals of. */
  readonly rows?: number;
  readonly priorPredictive?: Located<true>;
  /** How many rows with a high Pareto k to refit at most. */
  readonly refits?: Located<number>;
}

export function toChecks(section: Field | undefined): ChecksSpec | undefined {
  if (!section || section.entries.length === 0) return undefined;
  const switchedOn = (key: string): Field | undefined => (section.get(key)?.value ? section.get(key) : undefined);
  const [prior, refit, most] = [switchedOn("prior_predictive"), switchedOn("loo_refit"), section.get("max_refits")];
  if (most && !refit) {
    refuse(most.key.span, '"max_refits" limits refits that are not asked for.', "Add loo_refit: true, or remove it.");
  }
  const statistics = toDefinitions(section.get("statistics"));
  const surplus = statistics[CHECK_LIMITS.statistics];
  if (surplus) {
    refuse(surplus.name.span, `A spec may have at most ${CHECK_LIMITS.statistics} statistics.`, "Remove some.");
  }
  return {
    statistics,
    rows: section.get("rows")?.value as number | undefined,
    priorPredictive: prior && { value: true, span: prior.key.span },
    refits: refit && { value: (most?.value as number | undefined) ?? USUAL_MOST_REFITS, span: refit.key.span },
  };
}
