// The families that a formula may name: the built-in ones, read on first use, the user's, and combinations of either.
import { refuse, suggest } from "../../core/problem.ts";
import { readFamily } from "../../grammar/read-family.ts";
import type { FamilyDefinition, FamilySpec } from "../../grammar/spec.ts";
import { bernoulli } from "./bernoulli.ts";
import { beta } from "./beta.ts";
import { betaBinomial } from "./beta-binomial.ts";
import { binomial } from "./binomial.ts";
import { COMBINATORS, type CombinatorName, combine, type Mention } from "./combinators.ts";
import { cumulative } from "./cumulative.ts";
import { gamma } from "./gamma.ts";
import { gev } from "./gev.ts";
import { gpd } from "./gpd.ts";
import { lognormal } from "./lognormal.ts";
import { nb } from "./nb.ts";
import { normal } from "./normal.ts";
import { poisson } from "./poisson.ts";
import { student } from "./student.ts";
import { validateFamily } from "./validate.ts";
import { weibull } from "./weibull.ts";

export const BUILT_IN_FAMILIES: ReadonlyMap<string, FamilyDefinition> = new Map(
  Object.entries({
    ...{ normal, student, lognormal, gamma, weibull, beta, gpd, gev },
    ...{ poisson, nb, bernoulli, binomial, beta_binomial: betaBinomial, cumulative },
  }),
);

export const BRMS_NAMES: ReadonlyMap<string, string> = new Map(
  Object.entries({ gaussian: "normal", negbinomial: "nb", Gamma: "gamma", Beta: "beta", gen_extreme_value: "gev" }),
);

const SHORT_NAMES: ReadonlyMap<string, string> = new Map(
  Object.entries({ zip: "zero_inflated_poisson", zinb: "zero_inflated_nb" }),
);

const alreadyRead = new Map<string, FamilySpec>();

/** A family that has a definition, so not a combination. */
export function familyNamed(typed: string, userFamilies: readonly FamilySpec[] = []): FamilySpec | undefined {
  const name = BRMS_NAMES.get(typed) ?? typed;
  const definition = BUILT_IN_FAMILIES.get(name);
  if (definition === undefined) return userFamilies.find((family) => family.name.value === name);
  if (!alreadyRead.has(name))
    alreadyRead.set(name, { ...validateFamily(readFamily(name, definition)), isBuiltIn: true });
  return alreadyRead.get(name);
}

/** A name such as `censored_hurdle_gamma` as its prefixes and what is left. */
function splitName(typed: string, userFamilies: readonly FamilySpec[]): { prefixes: CombinatorName[]; rest: string } {
  const name = SHORT_NAMES.get(typed) ?? typed;
  const prefix = (Object.keys(COMBINATORS) as CombinatorName[]).find((kind) => name.startsWith(`${kind}_`));
  if (!prefix || userFamilies.some((family) => family.name.value === name)) return { prefixes: [], rest: name };
  const { prefixes, rest } = splitName(name.slice(prefix.length + 1), userFamilies);
  return { prefixes: [prefix, ...prefixes], rest };
}

export const isFamilyName = (typed: string, userFamilies: readonly FamilySpec[]): boolean =>
  familyNamed(splitName(typed, userFamilies).rest, userFamilies) !== undefined;

export const familyNames = (userFamilies: readonly FamilySpec[]): string[] => [
  ...BUILT_IN_FAMILIES.keys(),
  ...SHORT_NAMES.keys(),
  ...userFamilies.map(({ name }) => name.value),
];

/** Any family that a formula may name. */
export function resolveFamily(typed: string, userFamilies: readonly FamilySpec[], mention: Mention): FamilySpec {
  const { prefixes, rest } = splitName(typed, userFamilies);
  const defined = familyNamed(rest, userFamilies);
  if (!defined) {
    const plain = familyNames(userFamilies);
    const combined = Object.keys(COMBINATORS).flatMap((kind) => plain.map((name) => `${kind}_${name}`));
    refuse(
      mention.span,
      `There is no family "${rest}".`,
      `${suggest(rest, rest.includes("_") ? [...plain, ...combined] : plain, "families")} You can define your own under families:.`,
    );
  }
  return prefixes.reduceRight(
    (base, kind, at) => combine(kind, base, at === 0 ? typed : `${kind}_${base.name.value}`, mention),
    defined,
  );
}

/** Checks all of them, so that a mistake shows before any model uses the family. */
export function checkUserFamilies(userFamilies: readonly FamilySpec[]): void {
  const taken = new Set([...familyNames([]), ...BRMS_NAMES.keys()]);
  for (const family of userFamilies) {
    const { value, span } = family.name;
    if (taken.has(value)) refuse(span, `There is already a family "${value}".`, `Rename yours, say to my_${value}.`);
    taken.add(value);
    validateFamily(family);
  }
}
