// Ordinary values of a family's parameters and data arguments, at which to try a definition that has no data.
import { numbers } from "../../core/numbers.ts";
import { Random } from "../../core/random.ts";
import type { FamilySpec, Support } from "../../grammar/spec.ts";
import { valueNames } from "./evaluate.ts";
import { inverseLink } from "./links.ts";
import { transformOf } from "./range.ts";

/** Parameters are tried this far from 0 on the scale of their links. */
const TRIAL_REACH = 1.2;

/** From a uniform number to a value of a data argument. */
export const TRIAL_DATA: Record<Support, (u: number) => number> = {
  real: (u) => Math.round(40 * u - 20) / 10,
  positive: (u) => Math.round(5 + 30 * u) / 10,
  unit: (u) => Math.round(10 + 80 * u) / 100,
  count: (u) => 2 + Math.floor(18 * u),
  binary: (u) => Math.round(u),
  ordinal: (u) => 1 + Math.floor(3 * u),
};

/** The family's vectors must have their sizes. Each entry holds the parameters, and then the data arguments. */
export function trialValues(family: FamilySpec, count: number): Float64Array[] {
  const random = new Random(1);
  const names = valueNames(family);
  return Array.from({ length: count }, () => {
    const values = Float64Array.of(
      ...family.parameters.map((parameter) =>
        inverseLink(numbers, transformOf(parameter), TRIAL_REACH * (2 * random.uniform() - 1)),
      ),
      ...family.data.map(({ support }) => TRIAL_DATA[support](random.uniform())),
    );
    for (const { elements, isOrdered } of family.vectors ?? []) {
      const first = names.indexOf(elements[0]);
      if (isOrdered) values.subarray(first, first + elements.length).sort();
    }
    return values;
  });
}

export const briefly = (value: number, digits = 4): string => String(Number(value.toPrecision(digits)));

/** As in "mu = 0.4, sigma = 2". */
export const valuesText = (family: FamilySpec, values: ArrayLike<number>): string =>
  valueNames(family)
    .map((name, at) => `${name} = ${briefly(values[at])}`)
    .join(", ");
