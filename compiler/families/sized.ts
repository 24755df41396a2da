// A family as a model holds it: each vector replaced by its elements, and a default prior wherever the usual one would not fit.
import { refuse } from "../../core/problem.ts";
import { parseExpression } from "../../grammar/parse.ts";
import type { FamilyVector } from "../../grammar/sections/family.ts";
import type { FamilyParameterSpec, FamilySpec } from "../../grammar/spec.ts";
import { compilePart } from "./evaluate.ts";
import { finiteEnds, transformOf } from "./range.ts";

/** Looking an element up costs each row a product per element. */
export const MOST_ELEMENTS = 50;

function vectorOf({ name, size, isOrdered, isThresholds }: FamilyParameterSpec, family: FamilySpec): FamilyVector[] {
  if (size === undefined) return [];
  const length = compilePart(size, family)(0, []);
  if (!(Number.isInteger(length) && length >= 1 && length <= MOST_ELEMENTS)) {
    refuse(size.span, `The size of ${name.value} is ${length}.`, `Make it a whole number from 1 to ${MOST_ELEMENTS}.`);
  }
  const elements = Array.from({ length }, (_, at) => `${isThresholds ? "b_Intercept" : name.value}[${at + 1}]`);
  return [{ name: name.value, elements, isOrdered: isOrdered === true, isThresholds: isThresholds === true }];
}

/** The usual defaults know nothing of bounds, and follow the response's scale, which ordered categories lack. */
function withPrior(parameter: FamilyParameterSpec, { support }: FamilySpec): FamilyParameterSpec {
  if (parameter.prior) return parameter;
  const { link, bounds } = transformOf(parameter);
  if (!bounds && !(support === "ordinal" && link === "identity")) return parameter;
  const ends = bounds ? [bounds.lower, bounds.upper].filter(Number.isFinite) : [0];
  const prior = bounds && finiteEnds(bounds) === 2 ? `uniform(${ends})` : `student_t(3, ${ends}, 2.5)`;
  return { ...parameter, prior: parseExpression(prior) };
}

/** `categories` are an ordinal response's values. */
export function sizeFamily(unsized: FamilySpec, categories?: readonly number[]): FamilySpec {
  const family = { ...unsized, ...(categories && { categories }) };
  const vectors = family.parameters.flatMap((parameter) => vectorOf(parameter, family));
  const parameters = family.parameters.flatMap((parameter) => {
    const { name, link, isThresholds } = parameter;
    const elements = vectors.find((vector) => vector.name === name.value)?.elements ?? [name.value];
    const own = isThresholds ? { ...link, value: "identity" } : link;
    return elements.map((value) => withPrior({ ...parameter, name: { ...name, value }, link: own }, family));
  });
  const thresholdLink = family.parameters.find(({ isThresholds }) => isThresholds)?.link.value;
  return { ...family, parameters, ...(vectors.length > 0 && { vectors, thresholdLink }) };
}

export const thresholdsOf = ({ vectors }: FamilySpec): FamilyVector | undefined =>
  vectors?.find(({ isThresholds }) => isThresholds);
