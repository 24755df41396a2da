// Where a family's parameter may lie, and the link that carries a predictor there.
import { refuse, suggest } from "../../core/problem.ts";
import type { FamilyParameterSpec, Located } from "../../grammar/spec.ts";
import { LINKS, type LinkName, type Range } from "./links.ts";

export interface Transform {
  readonly link: LinkName;
  /** Only where they differ from the link's own range. */
  readonly bounds?: Range;
}

export function linkNamed({ value, span }: Located<string>): LinkName {
  if (Object.hasOwn(LINKS, value)) return value as LinkName;
  return refuse(span, `There is no link "${value}".`, suggest(value, Object.keys(LINKS), "links"));
}

/** A bound replaces that end of the link's range. The link of thresholds is not theirs, but `inv_link`'s. */
export function rangeOf({ link, lower, upper, isThresholds }: FamilyParameterSpec): Range {
  const own = LINKS[isThresholds ? "identity" : linkNamed(link)];
  return { lower: lower?.value ?? own.lower, upper: upper?.value ?? own.upper };
}

export const finiteEnds = ({ lower, upper }: Range): number => [lower, upper].filter(Number.isFinite).length;

/** A link with too few ends for the bounds gives way to the usual one with enough. */
export function transformOf(parameter: FamilyParameterSpec): Transform {
  const range = rangeOf(parameter);
  const [written, ends] = [linkNamed(parameter.link), finiteEnds(range)];
  const link = finiteEnds(LINKS[written]) === ends ? written : (["identity", "log", "logit"] as const)[ends];
  return LINKS[link].lower === range.lower && LINKS[link].upper === range.upper ? { link } : { link, bounds: range };
}
