// Tests that a family's density has a total of one, and that its optional parts agree with it.
import type { Values } from "../../compiler/families/evaluate.ts";
import { type Law, lawOf } from "../../compiler/families/law.ts";
import { isNormalised } from "../../compiler/families/normalised.ts";
import { briefly, valuesText } from "../../compiler/families/trials.ts";
import { Random } from "../../core/random.ts";
import type { FamilySpec } from "../../grammar/spec.ts";
import { type FamilyFinding, passed } from "./finding.ts";

const LEVELS = [0.001, 0.05, 0.15, 0.25, 0.35, 0.5, 0.65, 0.75, 0.85, 0.95, 0.999];
const TOLERANCE = 1e-5;
const DRAWS = 20_000;
/** A correct sampler's ECDF strays this far once in 10⁸ (Dvoretzky, Kiefer and Wolfowitz). */
const LARGEST_ECDF_GAP = Math.sqrt(Math.log(2e8) / (2 * DRAWS));

export function checkTotal(family: FamilySpec, trials: readonly Values[]): FamilyFinding {
  const { derived, isDiscrete } = lawOf(family);
  const [name, verb] = ["total", isDiscrete ? "sums" : "integrates"];
  const logTotals = trials.map((values) => derived.tableAt(values).logTotal);
  const at = logTotals.findIndex((logTotal) => !isNormalised(logTotal));
  if (at < 0) return passed(name, `It ${verb} to 1 at ${trials.length} settings of the parameters.`);
  const isConstant = logTotals.every((logTotal) => isNormalised(logTotal - logTotals[0]));
  return {
    name,
    severity: "failure",
    finding: `The density ${verb} to ${briefly(Math.exp(logTotals[at]), 6)}, not to 1, at ${valuesText(family, trials[at])}.`,
    advice: isConstant
      ? `A constant is missing: add ${briefly(-logTotals[0], 6)} to log_density, in its exact form.`
      : "Look for a missing term, such as -log(scale) or a Jacobian. Check support, lower, upper and the parameters' bounds too.",
    place: family.logDensity.span,
  };
}

/** Says how the part disagrees with the density at these values, if it does. */
type Comparison = (law: Law, family: FamilySpec, values: Values) => string | undefined;

/** Some responses, each with the probability up to it by the density. */
function pointsOf({ derived, highest }: Law, values: Values): { y: number; upTo: number }[] {
  const { quantile, cdf } = derived.tableAt(values);
  return LEVELS.map(quantile).flatMap((y) => (y < highest(values) ? { y, upTo: cdf(y) } : []));
}

const tail =
  (key: "cdf" | "ccdf"): Comparison =>
  (law, family, values) => {
    const written = law.part(family[key] as FamilySpec["logDensity"]);
    for (const { y, upTo } of pointsOf(law, values)) {
      const [found, expected] = [written(y, values), key === "cdf" ? upTo : 1 - upTo];
      if (Math.abs(found - expected) <= TOLERANCE) continue;
      return `At y = ${briefly(y)} it is ${briefly(found, 6)}, but the density gives ${briefly(expected, 6)}`;
    }
    return undefined;
  };

const mean: Comparison = (law, _, values) => {
  const [found, expected] = [law.mean(values), law.derived.mean(values)];
  const { quantile } = law.derived.tableAt(values);
  const isNear = Math.abs(found - expected) <= 10 * TOLERANCE * (Math.abs(found) + quantile(0.95) - quantile(0.05));
  if (Number.isFinite(found) ? isNear : !Number.isFinite(expected)) return undefined;
  return `It is ${briefly(found, 6)}, but the density ${Number.isFinite(expected) ? `gives ${briefly(expected, 6)}` : "has no finite mean"}`;
};

const draw: Comparison = (law, _, values) => {
  const random = new Random(1);
  const draws = new Float64Array(DRAWS).map(() => law.draw(random, values));
  const invalid = draws.find((y) => Number.isNaN(y) || (law.isDiscrete && !Number.isInteger(y) && Number.isFinite(y)));
  if (invalid !== undefined) return `It gives ${briefly(invalid)}`;
  for (const { y, upTo } of pointsOf(law, values)) {
    const share = draws.reduce((count, value) => count + (value <= y ? 1 : 0), 0) / DRAWS;
    if (Math.abs(share - upTo) <= LARGEST_ECDF_GAP) continue;
    return `${briefly(100 * share, 3)}% of its values are at most ${briefly(y)}, but the density gives ${briefly(100 * upTo, 3)}%`;
  }
  return undefined;
};

const COMPARISONS = { cdf: tail("cdf"), ccdf: tail("ccdf"), mean, draw };

export function checkOptionalParts(family: FamilySpec, trials: readonly Values[]): FamilyFinding[] {
  const law = lawOf(family);
  return Object.entries(COMPARISONS).flatMap(([name, compare]): FamilyFinding[] => {
    const expression = family[name as keyof typeof COMPARISONS];
    if (!expression) return name === "ccdf" ? [] : [passed(name, "It is left out, and so worked out numerically.")];
    for (const values of trials) {
      const difference = compare(law, family, values);
      if (difference === undefined) continue;
      const finding = `The ${name} disagrees with log_density. ${difference}, at ${valuesText(family, values)}.`;
      const advice = `Correct one of the two, or remove ${name} to have it worked out from the density.`;
      return [{ name, severity: "failure", finding, advice, place: expression.span }];
    }
    return [passed(name, "It agrees with the density.")];
  });
}
