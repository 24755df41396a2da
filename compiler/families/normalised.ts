// Whether a user's density sums or integrates to one, without which its likelihood compares with no other.
import type { FamilySpec } from "../../grammar/spec.ts";
import type { Values } from "./evaluate.ts";
import { lawOf } from "./law.ts";
import { innermost } from "./layers.ts";
import { briefly, trialValues, valuesText } from "./trials.ts";

/** Over 10,000 rows, this much would move a log score by 0.1. */
const TOLERANCE = 1e-5;
const TRIALS = 4;

export const isNormalised = (logTotal: number): boolean => Math.abs(logTotal) <= TOLERANCE;

/**
 * A sentence that says where the total is not one, at the `fitted` values of some rows or else at trial values.
 * Combinators keep a total of one, so only the family that they wrap is tried.
 */
export function normalisationFault(
  { family }: { readonly family: FamilySpec },
  fitted?: readonly Values[],
): string | undefined {
  const defined = innermost(family);
  if (defined.isBuiltIn) return undefined;
  const { derived, isDiscrete } = lawOf(defined, family);
  for (const values of fitted ?? trialValues(family, TRIALS)) {
    const { logTotal } = derived.tableAt(values);
    // Trial values of the data arguments may be ones that the family rules out.
    if (isNormalised(logTotal) || (fitted === undefined && logTotal === -Infinity)) continue;
    const total = `${isDiscrete ? "sums" : "integrates"} to ${briefly(Math.exp(logTotal), 6)}`;
    return `The density of the family ${defined.name.value} ${total}, not to 1, at ${valuesText(family, values)}.`;
  }
  return undefined;
}
