// Says in words what scale a predictor's coefficients are on.
import { type LinkName, rescaledText } from "../compiler/families/links.ts";
import { isLevel } from "../compiler/model/design.ts";
import type { Model, Predictor } from "../compiler/model/model.ts";
import { sentences } from "./format.ts";
import { symbolFor } from "./symbols.ts";

const SLOPE_MEANINGS: Record<LinkName, (target: string) => string> = {
  identity: (target) => `adds its slope to ${target}.`,
  log: (target) =>
    `adds its slope to the logarithm of ${target}, which multiplies it by the ratio exp(slope). ` +
    "A ratio of 1 is no change, and 1.10 is a rise of 10%.",
  logit: (target) =>
    `adds its slope to the log odds of ${target}, which multiplies the odds by the ratio exp(slope). ` +
    "A ratio of 1 is no change. An odds ratio is not a ratio of probabilities.",
  probit: (target) =>
    `adds its slope to the standard normal score of ${target}. Near one half, that moves it by about 0.4 times the slope.`,
  cloglog: (target) =>
    `adds its slope to log(−log(1 − p)), where p is ${target}. This multiplies the underlying hazard by exp(slope).`,
  softplus: (target) =>
    `adds about its slope to ${target} where that is large, and multiplies it by about exp(slope) where it is near 0.`,
};

/** A parameter is called the expected response only where the family defines its mean as just that parameter. */
function targetOf({ family, response }: Model, { parameter, link, bounds }: Predictor): string {
  if (bounds) return rescaledText(symbolFor(parameter), bounds);
  if (family.thresholdLink && parameter === family.parameters[0].name.value) {
    return `the latent ${family.thresholdLink} score, and a higher score makes higher values of ${response.label} more likely`;
  }
  if (family.mean?.kind !== "name" || family.mean.name !== parameter) return symbolFor(parameter);
  if (family.support !== "binary") return `the expected ${response.label}`;
  return link === "logit" ? `${response.label} being 1` : `the probability that ${response.label} is 1`;
}

export function howToReadSlopes(model: Model, predictor: Predictor): string {
  const { parameter, link, slopes, intercept } = predictor;
  const opening = `The coefficients of ${symbolFor(parameter)} are on ${link === "identity" ? "its own" : `the ${link}`} scale.`;
  if (slopes.length === 0) return opening;
  const meaning = SLOPE_MEANINGS[link](targetOf(model, predictor));
  const terms = slopes.map(({ term }) => term?.parts ?? []);
  const hasFactor = terms.flat().some(isLevel);
  return sentences(
    opening,
    `One unit more of a predictor, with all else held fixed, ${meaning}`,
    hasFactor && "The slope of a factor's level compares it with the reference level, which has no slope.",
    terms.some((parts) => parts.length > 1) &&
      "A predictor that is also in an interaction has its own slope only where its partner is 0.",
    intercept && "The intercept is the value where every predictor is 0.",
  );
}

export const scaleName = ({ link }: Predictor): string => (link === "identity" ? "" : ` (${link} scale)`);
