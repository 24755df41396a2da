// The families that a formula may name: the built-in ones, read on first use, and the user's.
import { refuse } from "../../core/problem.ts";
import { readFamily } from "../../grammar/read-family.ts";
import type { FamilyDefinition, FamilySpec } from "../../grammar/spec.ts";
import { bernoulli } from "./bernoulli.ts";
import { binomial } from "./binomial.ts";
import { nb } from "./nb.ts";
import { normal } from "./normal.ts";
import { poisson } from "./poisson.ts";
import { validateFamily } from "./validate.ts";

export const BUILT_IN_FAMILIES: ReadonlyMap<string, FamilyDefinition> = new Map(
  Object.entries({ normal, poisson, nb, bernoulli, binomial }),
);

const BRMS_NAMES: ReadonlyMap<string, string> = new Map([
  ["gaussian", "normal"],
  ["negbinomial", "nb"],
]);

const alreadyRead = new Map<string, FamilySpec>();

export function familyNamed(typed: string, userFamilies: readonly FamilySpec[] = []): FamilySpec | undefined {
  const name = BRMS_NAMES.get(typed) ?? typed;
  const definition = BUILT_IN_FAMILIES.get(name);
  if (definition === undefined) return userFamilies.find((family) => family.name.value === name);
  if (!alreadyRead.has(name))
    alreadyRead.set(name, { ...validateFamily(readFamily(name, definition)), isBuiltIn: true });
  return alreadyRead.get(name);
}

export const familyNames = (userFamilies: readonly FamilySpec[]): string[] => [
  ...BUILT_IN_FAMILIES.keys(),
  ...userFamilies.map(({ name }) => name.value),
];

/** Checks all of them, so that a mistake shows before any model uses the family. */
export function checkUserFamilies(userFamilies: readonly FamilySpec[]): void {
  const taken = new Set([...BUILT_IN_FAMILIES.keys(), ...BRMS_NAMES.keys()]);
  for (const family of userFamilies) {
    const { value, span } = family.name;
    if (taken.has(value)) refuse(span, `There is already a family "${value}".`, `Rename yours, say to my_${value}.`);
    taken.add(value);
    validateFamily(family);
  }
}
