// What a model needs of a user's family beyond its syntax, tried on numbers before anything is fitted.
import { numbers } from "../../core/numbers.ts";
import { refuse } from "../../core/problem.ts";
import type { FamilySpec } from "../../grammar/spec.ts";
import { symbolicLaw } from "../density/family-expression.ts";
import { logMass } from "../density/tails.ts";
import { valueNames } from "../families/evaluate.ts";
import { lawOf } from "../families/law.ts";
import { innermost, layersOf } from "../families/layers.ts";
import { normalisationFault } from "../families/normalised.ts";
import { thresholdsOf } from "../families/sized.ts";
import { isDiscrete } from "../families/support.ts";
import { trialValues, valuesText } from "../families/trials.ts";

/** Without a cdf, each row sums the masses up to the largest limit. */
const LARGEST_SUMMED_COUNT = 200;
const TAIL_TOLERANCE = 1e-4;

function checkTails(family: FamilySpec, defined: FamilySpec): void {
  const { value: name, span } = defined.name;
  const fix = defined.isBuiltIn ? "Use lower limits, or another family." : `Give ${name} a cdf.`;
  if (isDiscrete(family.support)) {
    if ((family.reach ?? 0) <= LARGEST_SUMMED_COUNT) return;
    const message = `The family ${name} has no cdf, so it can be truncated or censored only at counts up to ${LARGEST_SUMMED_COUNT}, and not at ${family.reach}.`;
    refuse(family.name.span, message, fix);
  }
  const { derived } = lawOf(defined, family);
  for (const values of trialValues(family, 3)) {
    const bindings = new Map(valueNames(family).map((key, at) => [key, values[at]]));
    const law = symbolicLaw({ algebra: numbers, constant: Number, whole: { ...family, reach: 1 }, bindings }, defined);
    for (const p of [0.01, 0.3, 0.7, 0.99]) {
      const point = derived.quantile(p, values);
      if (Number.isNaN(point) || Math.abs(Math.exp(logMass(law, undefined, point)) - p) < TAIL_TOLERANCE) continue;
      const message = `Truncation and censoring need the tails of ${name}, and its density is too uneven to integrate at each step, as at ${valuesText(family, values)}.`;
      refuse(span, message, fix);
    }
  }
}

/** The sampler moves the thresholds' level into the first predictor. */
function checkThresholds(family: FamilySpec, elements: readonly string[]): void {
  const { logDensity } = lawOf(family);
  const names = valueNames(family);
  for (const values of trialValues(family, 2)) {
    const moved = values.map((value, at) => (at === 0 || elements.includes(names[at]) ? value + 0.5 : value));
    if (!family.categories?.some((_, at) => Math.abs(logDensity(at + 1, moved) - logDensity(at + 1, values)) > 1e-6))
      continue;
    refuse(
      family.logDensity.span,
      `Thresholds take the intercept's place, so the density may depend only on their distances from ${names[0]}.`,
      "Subtract it from each threshold, or write ordered: true in place of thresholds.",
    );
  }
}

/** Refuses what would give a wrong posterior, and returns notes on what may. */
export function guardFamily(family: FamilySpec): string[] {
  const defined = innermost(family);
  const fault = normalisationFault({ family });
  const advice = "Check it with: tildefit family check SPEC.";
  if (fault && family.base) {
    refuse(
      defined.logDensity.span,
      `${fault} So it cannot be part of ${family.name.value}.`,
      `Restore its constants. ${advice}`,
    );
  }
  if (layersOf(family).some(({ cuts }) => cuts) && !defined.cdf && !defined.ccdf) checkTails(family, defined);
  const thresholds = thresholdsOf(family);
  if (thresholds && !defined.isBuiltIn) checkThresholds(family, thresholds.elements);
  if (!fault) return [];
  return [
    `${fault} The model is left out of comparisons, and its estimates are wrong if that total depends on a parameter. ${advice}`,
  ];
}
