// The distribution of a model's response on plain numbers, for any family.
import type { Random } from "../../core/random.ts";
import type { FamilySpec } from "../../grammar/sections/family.ts";
import type { Values } from "./evaluate.ts";
import { type Law, lawOf } from "./law.ts";

export type { Values };

interface Cumulative {
  cdf(y: number, values: Values): number;
  /** P(Y < y) */
  cdfBelow(y: number, values: Values): number;
}

/** `values` holds the family's parameters, then its data arguments. The functions need no `this`. */
export interface Distribution extends Cumulative {
  readonly isDiscrete: boolean;
  /** Whether `cdf`, `mean` or `draw` is numerical, which takes tens of microseconds a call. */
  readonly isCostly: boolean;
  /** Whether rows may be flagged as censored. `cdf`, `mean` and `draw` then speak of the true value. */
  readonly hidesValues: boolean;
  /** The probabilities between which a recorded response lies, for its residual. A flagged row widens them. */
  readonly recorded: Cumulative;
  logDensity(y: number, values: Values): number;
  /** Whether `logDensity` is a probability there: always for counts, and at a hurdle's 0 or in a censored row. */
  isAtom(y: number, values: Values): boolean;
  /** A heavy tail makes it infinite, and two make it NaN. */
  mean(values: Values): number;
  draw(random: Random, values: Values): number;
}

type Functions = Pick<Distribution, "logDensity" | "isAtom" | "cdf" | "cdfBelow" | "mean" | "draw">;

/** From an ordinal family's ranks to the response's own values. */
function overCategories(law: Law, categories: readonly number[]): Functions {
  const rankUpTo = (y: number): number => categories.findLastIndex((category) => category <= y) + 1;
  return {
    isAtom: law.isAtom,
    logDensity: (y, values) => law.logDensity(categories.indexOf(y) + 1, values),
    cdf: (y, values) => law.cdf(rankUpTo(y), values),
    cdfBelow: (y, values) => law.cdf(rankUpTo(y) - (categories.includes(y) ? 1 : 0), values),
    mean: (values) => categories.reduce((sum, y, at) => sum + y * Math.exp(law.logDensity(at + 1, values)), 0),
    draw: (random, values) => categories[law.draw(random, values) - 1] ?? Number.NaN,
  };
}

function isNumerical({ support, cdf, mean, base, cuts, recordedCdf }: FamilySpec): boolean {
  if (base) return isNumerical(base) || (cuts !== undefined && recordedCdf === undefined);
  return support !== "ordinal" && !(cdf && mean);
}

export function distributionOf({ family }: { readonly family: FamilySpec }): Distribution {
  const law = lawOf(family);
  const { logDensity, isAtom, cdf, cdfBelow, mean, draw } = family.categories
    ? overCategories(law, family.categories)
    : law;
  const facts = { isDiscrete: law.isDiscrete, isCostly: isNumerical(family), logDensity, isAtom, mean, draw };
  if (!(family.recordedCdf && law.base)) {
    return { ...facts, hidesValues: false, cdf, cdfBelow, recorded: { cdf, cdfBelow } };
  }
  const upTo = law.part(family.recordedCdf);
  const recorded: Cumulative = {
    cdf: upTo,
    cdfBelow: (y, values) => Math.max(0, upTo(y, values) - (isAtom(y, values) ? Math.exp(logDensity(y, values)) : 0)),
  };
  return { ...facts, hidesValues: true, cdf: law.base.cdf, cdfBelow: law.base.cdfBelow, recorded };
}
