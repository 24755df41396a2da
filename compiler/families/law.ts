// A family on plain numbers: its own expressions within its limits, and numerical ones where it has none.
import type { Random } from "../../core/random.ts";
import { invertCdf, invertCountCdf } from "../../core/unbounded.ts";
import type { Expression } from "../../grammar/ast.ts";
import type { FamilySpec } from "../../grammar/sections/family.ts";
import { type Density, Derived } from "./derived.ts";
import { type BaseFunction, compilePart, type Part, type Values, valueNames } from "./evaluate.ts";
import { SUPPORTS } from "./support.ts";

/** Its functions need no `this`. An ordinal response is its rank here. */
export interface Law extends Density {
  readonly base?: Law;
  readonly derived: Derived;
  /** `logDensity` without regard to `support`, so that it is smooth between whole numbers. */
  readonly height: Part;
  /** Compiles another of the family's expressions. */
  part(expression: Expression): Part;
  isAtom(y: number, values: Values): boolean;
  cdf(y: number, values: Values): number;
  cdfBelow(y: number, values: Values): number;
  /** P(from ≤ Y ≤ to) */
  mass(from: number, to: number, values: Values): number;
  mean(values: Values): number;
  draw(random: Random, values: Values): number;
  drawBetween(from: number, to: number, random: Random, values: Values): number;
}

/** A difference of probabilities below this has lost too many digits, unless each was exact. */
const SMALL_MASS = 1e-3;
/** A truncated draw is first tried by rejection, which is quicker than inversion while the window is likely. */
const REJECTION_TRIES = 10;

/** What a combinator's expressions may ask of its base. */
const functionsOf = (base: Law): Record<string, BaseFunction> => ({
  base_log_density: (values, y) => base.height(y, values),
  base_mass: (values, from, to) => base.mass(from, to, values),
  base_mean: (values) => base.mean(values),
  base_moment: (values, from, to) => base.derived.moment(from, to, values),
  base_draw: (values, from, to, random) => base.drawBetween(from, to, random, values),
});

const clamped = (p: number): number => Math.min(Math.max(p, 0), 1);

/** `family` is `whole` or one of its bases. The values are those of `whole`. */
export function lawOf(family: FamilySpec, whole: FamilySpec = family): Law {
  const base = family.base && lawOf(family.base, whole);
  const part = (expression: Expression): Part => compilePart(expression, family, whole, base && functionsOf(base));
  const [lower, upper, requires, atom, ownCdf, ownCcdf, ownMean, ownDraw] = (
    ["lower", "upper", "requires", "atom", "cdf", "ccdf", "mean", "draw"] as const
  ).map((key) => family[key] && part(family[key]));
  const written = part(family.logDensity);
  const { isDiscrete, holds, lower: least, upper: most } = SUPPORTS[family.support];
  const greatest = whole.categories?.length ?? most;
  const { hasZero = false } = family;

  const lowest = (values: Values): number =>
    lower ? Math.max(least, isDiscrete ? Math.ceil(lower(0, values)) : lower(0, values)) : least;
  const highest = (values: Values): number =>
    upper ? Math.min(greatest, isDiscrete ? Math.floor(upper(0, values)) : upper(0, values)) : greatest;
  const withinLimits: Part = requires ? (y, values) => (requires(y, values) ? written(y, values) : -Infinity) : written;
  const derived = new Derived({ isDiscrete, logDensity: withinLimits, lowest, highest }, valueNames(whole).length);
  const isAtom = (y: number, values: Values): boolean => isDiscrete || (atom !== undefined && atom(y, values) !== 0);

  const height: Part = (y, values) => (y < lowest(values) || y > highest(values) ? -Infinity : withinLimits(y, values));

  function logDensity(y: number, values: Values): number {
    if (!(holds(y) || (hasZero && y === 0))) return Number.isNaN(y) ? y : -Infinity;
    return height(y, values);
  }

  /** The cdf outside the limits, and otherwise −1. */
  function cdfOutside(y: number, values: Values): number {
    const start = lowest(values);
    if (y < start || (y === start && !isAtom(y, values))) return 0;
    return y >= highest(values) ? 1 : -1;
  }

  function cdf(at: number, values: Values): number {
    const y = isDiscrete ? Math.floor(at) : at;
    const outside = cdfOutside(y, values);
    if (outside >= 0) return outside;
    return Number.isNaN(y) ? y : clamped(ownCdf ? ownCdf(y, values) : derived.cdf(y, values));
  }

  function ccdf(at: number, values: Values): number {
    const y = isDiscrete ? Math.floor(at) : at;
    return ownCcdf && cdfOutside(y, values) < 0 ? clamped(ownCcdf(y, values)) : 1 - cdf(y, values);
  }

  const atomAt = (y: number, values: Values): number => (isAtom(y, values) ? Math.exp(logDensity(y, values)) : 0);

  function cdfBelow(y: number, values: Values): number {
    if (isDiscrete) return cdf(Math.ceil(y) - 1, values);
    return y <= lowest(values) ? 0 : clamped(cdf(y, values) - atomAt(y, values));
  }

  function mass(from: number, to: number, values: Values): number {
    if (from > to) return 0;
    const below = cdfBelow(from, values);
    if (below === 0 && ownCdf) return cdf(to, values);
    const isFromAbove = ownCcdf !== undefined && (below > 0.5 || to === Infinity);
    const difference = isFromAbove
      ? (isDiscrete ? ccdf(Math.ceil(from) - 1, values) : ccdf(from, values) + atomAt(from, values)) - ccdf(to, values)
      : cdf(to, values) - below;
    const isExact = isFromAbove || (ownCdf !== undefined && below <= 0.5) || atom !== undefined;
    return isExact || difference > SMALL_MASS ? clamped(difference) : derived.mass(from, to, values);
  }

  function invert(share: (y: number) => number, p: number, from: number, to: number, values: Values): number {
    const start = Math.max(from, lowest(values));
    if (isDiscrete) return invertCountCdf(share, p, Math.ceil(start));
    const zero = hasZero && from <= 0 && to >= 0 ? share(0) : 0;
    if (p <= zero && (start === 0 || p > share(-Number.MIN_VALUE))) return 0;
    return invertCdf(share, p, start, Math.min(to, highest(values)));
  }

  function draw(random: Random, values: Values): number {
    if (ownDraw) return ownDraw(0, values, random);
    if (!ownCdf) return derived.quantile(random.uniform(), values);
    return invert((y) => cdf(y, values), random.uniform(), -Infinity, Infinity, values);
  }

  function drawBetween(from: number, to: number, random: Random, values: Values): number {
    for (let attempt = 0; attempt < REJECTION_TRIES; attempt++) {
      const y = draw(random, values);
      if (!(y < from || y > to)) return y;
    }
    const total = mass(from, to, values);
    return invert((y) => mass(from, Math.min(y, to), values) / total, random.uniform(), from, to, values);
  }

  const mean = ownMean ? (values: Values) => ownMean(0, values) : (values: Values) => derived.mean(values);
  return {
    isDiscrete,
    base,
    derived,
    height,
    part,
    lowest,
    highest,
    logDensity,
    isAtom,
    cdf,
    cdfBelow,
    mass,
    mean,
    draw,
    drawBetween,
  };
}
