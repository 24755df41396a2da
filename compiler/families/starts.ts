// Where a search may start: with ordered parameters in order, and every row inside the family's support.
import { numbers } from "../../core/numbers.ts";
import { Random } from "../../core/random.ts";
import { invertCdf, stretchOnto } from "../../core/unbounded.ts";
import type { FamilyVector } from "../../grammar/sections/family.ts";
import { argumentOf } from "../model/default-priors.ts";
import type { Model, Parameter } from "../model/model.ts";
import { distributionOf } from "./distribution.ts";
import { valueNames } from "./evaluate.ts";
import { hasMovingLimits, innermost } from "./layers.ts";
import { inverseLink, LINKS, type LinkName } from "./links.ts";

const MOST_ROWS = 200;
const MOST_TRIALS = 3000;
/** The trials spread out until they reach about this many large changes. */
const WIDEST_SPREAD = 30;

/** A family's parameter as a position on the real line. */
interface Dial {
  readonly name: string;
  readonly first: number;
  readonly largeChange: number;
  valueAt(position: number, row: number): number;
}

/** Thresholds start where they would give the observed shares, and other vectors evenly spaced. */
function orderedStarts({ elements, isThresholds }: FamilyVector, { family, scalars, response }: Model): number[] {
  const { categories, thresholdLink } = family;
  if (isThresholds && categories?.length === elements.length + 1) {
    const cdf = (x: number): number => LINKS[thresholdLink as LinkName].inverse(numbers, x);
    return elements.map((_, at) => {
      // Half a row more in each category keeps empty ones apart.
      const upTo = response.values.reduce((count, y) => count + (y <= categories[at] ? 1 : 0), (at + 1) / 2);
      return invertCdf(cdf, upTo / (response.values.length + categories.length / 2), -Infinity, Infinity);
    });
  }
  const { prior, lower, upper } = scalars.find(({ name }) => name === elements[0]) as Parameter;
  const isReal = lower === -Infinity && upper === Infinity;
  const [middle, width] = isReal ? [argumentOf(prior, "mu") ?? 0, argumentOf(prior, "sigma") ?? 2] : [0, 2];
  return elements.map((_, at) =>
    stretchOnto(lower, upper).valueAt(middle + width * ((at + 0.5) / elements.length - 0.5)),
  );
}

function scalarDial({ name, prior, lower, upper }: Parameter, unit: number, fixed?: number): Dial {
  const held = prior.kind === "constant" ? prior.value : fixed;
  if (held !== undefined) return { name, first: 0, largeChange: 0, valueAt: () => held };
  const { valueAt, positionOf } = stretchOnto(lower, upper);
  const first = lower < 0 && upper > 0 ? positionOf(0) : upper === Infinity ? Math.log(unit) : 0;
  return { name, first, largeChange: lower === -Infinity && upper === Infinity ? unit : 1, valueAt };
}

/** The rows with the extreme responses come first, since they are the first to leave a support. */
function someRows(y: Float64Array): number[] {
  let [lowest, highest] = [0, 0];
  for (let row = 0; row < y.length; row++) {
    if (y[row] < y[lowest]) lowest = row;
    if (y[row] > y[highest]) highest = row;
  }
  const count = Math.min(y.length, MOST_ROWS);
  return [lowest, highest, ...Array.from({ length: count }, (_, at) => Math.floor((at * y.length) / count))];
}

function search(model: Model, dials: readonly Dial[]): number[] {
  const { logDensity } = distributionOf(model);
  const y = model.response.values;
  const names = valueNames(model.family);
  const values = new Float64Array(names.length);
  function logLikelihood(positions: readonly number[], rows: Iterable<number>): number {
    let sum = 0;
    for (const row of rows) {
      for (const [at, dial] of dials.entries()) values[names.indexOf(dial.name)] = dial.valueAt(positions[at], row);
      for (const [name, column] of model.data) values[names.indexOf(name)] = column.values[row];
      sum += logDensity(y[row], values);
      if (!Number.isFinite(sum)) return -Infinity;
    }
    return sum;
  }

  const rows = someRows(y);
  let best = dials.map(({ first }) => first);
  // Nothing says whether a parameter has the response's units or none, so both are tried.
  for (const [at, { name, first }] of dials.entries()) {
    const isPositive = model.scalars.some((scalar) => scalar.name === name && scalar.lower >= 0) && first !== 0;
    if (isPositive && logLikelihood(best.with(at, 0), rows) > logLikelihood(best, rows)) best = best.with(at, 0);
  }
  const needsAllRows = model.data.size > 0 || model.predictors.some(({ offset }) => offset);
  const random = new Random(1);
  for (let trial = 0; trial < MOST_TRIALS; trial++) {
    const spread = trial === 0 ? 0 : 0.3 * (WIDEST_SPREAD / 0.3) ** (trial / MOST_TRIALS);
    const positions = dials.map(({ largeChange }, at) => best[at] + spread * largeChange * random.normal());
    if (logLikelihood(positions, rows) === -Infinity) continue;
    if (!needsAllRows || logLikelihood(positions, y.keys()) > -Infinity) return positions;
  }
  return best;
}

/** By the family's names, for those parameters that need a start. That of a predictor is on the scale of its link. */
export function familyStarts(model: Model): Map<string, number> {
  const { family, scalars, predictors } = model;
  const starts = new Map<string, number>();
  for (const vector of family.vectors ?? []) {
    if (vector.isOrdered)
      for (const [at, start] of orderedStarts(vector, model).entries()) starts.set(vector.elements[at], start);
  }
  if (innermost(family).isBuiltIn && !hasMovingLimits(family)) return starts;

  const dials = [
    ...scalars.map((scalar) => scalarDial(scalar, predictors[0].scale.unit, starts.get(scalar.name))),
    ...predictors.map(
      (predictor): Dial => ({
        name: predictor.parameter,
        first: predictor.scale.location,
        largeChange: predictor.scale.unit,
        valueAt: (position, row) => inverseLink(numbers, predictor, position + (predictor.offset?.values[row] ?? 0)),
      }),
    ),
  ];
  for (const [at, position] of search(model, dials).entries()) {
    const { name, first, valueAt } = dials[at];
    if (at < scalars.length) starts.set(name, valueAt(position, 0));
    else if (position !== first) starts.set(name, position);
  }
  return starts;
}
