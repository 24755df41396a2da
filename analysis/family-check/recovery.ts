// Simulates a table from a family at known parameters, and tests whether a fit of it finds them again.
import { distributionOf } from "../../compiler/families/distribution.ts";
import { compilePart } from "../../compiler/families/evaluate.ts";
import { inverseLink } from "../../compiler/families/links.ts";
import {
  DISTRIBUTIONS,
  type Distribution,
  type DistributionName,
} from "../../compiler/families/prior-distributions.ts";
import { priorQuantile } from "../../compiler/families/prior-quantile.ts";
import { rangeOf, transformOf } from "../../compiler/families/range.ts";
import { thresholdsOf } from "../../compiler/families/sized.ts";
import { briefly, TRIAL_DATA } from "../../compiler/families/trials.ts";
import { numbers } from "../../core/numbers.ts";
import type { Random } from "../../core/random.ts";
import { stretchOnto } from "../../core/unbounded.ts";
import type { FamilyParameterSpec, FamilySpec } from "../../grammar/spec.ts";
import { namesIn } from "../../grammar/walk.ts";
import type { BayesFit, FailedFit } from "../fit.ts";
import { drawsByName, summaryOf } from "../named-draws.ts";
import { type FamilyFinding, passed } from "./finding.ts";

const ROWS = 1000;
const [INTERCEPT, SLOPE] = [0.4, 0.3];
/** A correct fit misses by this many posterior SDs about once in 100,000. */
const LARGEST_MISS = 4.5;
/** On the scale of its link, an interval this wide says little more than a prior. */
const WIDEST_INTERVAL = 5;
const NAME = "recovery";

export interface Experiment {
  /** The columns y and x, and then one for each data argument. */
  readonly rows: readonly (readonly number[])[];
  readonly truth: ReadonlyMap<string, number>;
}

/** The median of a default prior that needs no data, since a value far out in that prior would not be recovered. */
function plausibleValue(parameter: FamilyParameterSpec, family: FamilySpec): number | undefined {
  const { prior: written, size } = parameter;
  if (size || written?.kind !== "call" || namesIn(written).length > 0) return undefined;
  const args = written.args.map(({ value }) => compilePart(value, family)(0, []));
  if (written.callee.text === "constant") return args[0];
  if (!Object.hasOwn(DISTRIBUTIONS, written.callee.text)) return undefined;
  const name = written.callee.text as DistributionName;
  const [range, [from, to]] = [rangeOf(parameter), (DISTRIBUTIONS[name] as Distribution).support(...args)];
  const [lower, upper] = [Math.max(from, range.lower), Math.min(to, range.upper)];
  const median = priorQuantile({ prior: { kind: "distribution", name, args, isDefault: true }, lower, upper })(0.5);
  // The median of a vague prior is no ordinary value.
  return Math.abs(stretchOnto(lower, upper).positionOf(median)) < 4 ? median : undefined;
}

export function simulateExperiment(family: FamilySpec, trial: Float64Array, random: Random): Experiment {
  const { draw, logDensity } = distributionOf({ family });
  const [first, ...others] = family.parameters;
  const scalars = others.map((parameter, at) => plausibleValue(parameter, family) ?? trial[at + 1]);
  const intercept = thresholdsOf(family) ? undefined : INTERCEPT;
  const rows = Array.from({ length: ROWS }, () => {
    const x = random.normal();
    const data = family.data.map(({ support }) => TRIAL_DATA[support](random.uniform()));
    const values = [inverseLink(numbers, transformOf(first), (intercept ?? 0) + SLOPE * x), ...scalars, ...data];
    const y = draw(random, values);
    return Number.isFinite(logDensity(y, values)) ? [[y, x, ...data]] : [];
  }).flat();
  const truth = new Map([["b_x", SLOPE], ...others.map(({ name }, at) => [name.value, scalars[at]] as const)]);
  return { rows, truth: intercept === undefined ? truth : truth.set("b_Intercept", intercept) };
}

export function judgeRecovery(fit: BayesFit | FailedFit, { rows, truth }: Experiment): FamilyFinding {
  const place = fit.model.family.logDensity.span;
  const failed = (finding: string, advice: string): FamilyFinding => ({
    name: NAME,
    severity: "failure",
    finding,
    advice,
    place,
  });
  if (fit.kind === "failed") return failed(fit.finding, fit.advice);
  const drawsOf = drawsByName(fit.draws);
  const vague: string[] = [];
  for (const [name, value] of truth) {
    const { estimate, se, lower, upper } = summaryOf(fit, name);
    // A skewed posterior can reach a truth that lies many SDs from its mean.
    const isReached = drawsOf(name).some((draw) => draw <= value) && drawsOf(name).some((draw) => draw >= value);
    if (!isReached && Math.abs(estimate - value) > LARGEST_MISS * se) {
      const finding = `A fit of ${rows.length} simulated rows put ${name} at ${briefly(estimate, 3)} with an SD of ${briefly(se, 2)}, but it was ${briefly(value, 3)}.`;
      return failed(finding, "Correct any fault above first. Then look for a default prior that rules the value out.");
    }
    const scalar = fit.model.scalars.find((parameter) => parameter.name === name);
    const { positionOf } = stretchOnto(scalar?.lower ?? -Infinity, scalar?.upper ?? Infinity);
    if (positionOf(upper) - positionOf(lower) > WIDEST_INTERVAL) vague.push(name);
  }
  const shortfall = fit.verdict.checks.find(({ severity }) => severity === "failure");
  if (!shortfall && vague.length === 0)
    return passed(NAME, `A fit of ${rows.length} simulated rows finds all ${truth.size} parameters again.`);
  return {
    name: NAME,
    severity: shortfall ? "failure" : "warning",
    finding: shortfall
      ? `A fit of ${rows.length} simulated rows failed: ${shortfall.finding}`
      : `${rows.length} simulated rows say little about ${vague.join(", ")}.`,
    advice: "Look for parameters that can stand in for each other, or a density that jumps as a parameter moves.",
    place,
  };
}
