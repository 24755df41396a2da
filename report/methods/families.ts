// A model's family in words, for the methods paragraph.
import type { Model } from "../../compiler/model/model.ts";
import { listed } from "../format.ts";

type Family = Model["family"];

const WORDS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    student: "Student's t",
    weibull: "Weibull",
    gpd: "generalised Pareto",
    gev: "generalised extreme value",
    poisson: "Poisson",
    nb: "negative binomial",
    bernoulli: "Bernoulli",
    beta_binomial: "beta-binomial",
  }),
);

function distributionText(family: Family, model: Model): string {
  const { name, base, combinator, isBuiltIn } = family;
  if (!base) {
    if (!isBuiltIn) return `the distribution ${name.value}, defined in the spec`;
    if (family.support === "ordinal")
      return `a cumulative ${model.family.thresholdLink} model of ${family.categories?.length} ordered categories`;
    return `a ${WORDS.get(name.value) ?? name.value} distribution`;
  }
  const given = (words: Record<string, string>): string =>
    listed(
      Object.entries(words).flatMap(([key, text]) =>
        model.data.has(key) ? `${text} ${model.data.get(key)?.label}` : [],
      ),
    );
  const change = {
    zero_inflated: "with zero inflation",
    hurdle: "with a hurdle at zero",
    truncated: `truncated ${given({ lb: "below at", ub: "above at" })}`,
    censored: `censored ${given({ left: "below at", right: "above at", cens: "as flagged by" })}`,
  }[combinator as NonNullable<Family["combinator"]>];
  return `${distributionText(base, model)}, ${change}`;
}

/** As in "a negative binomial distribution, with zero inflation". */
export const familyPhrase = (model: Model): string => distributionText(model.family, model);
