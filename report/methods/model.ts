// Sentences for a methods section on what a model is: its likelihood, terms and priors.
import { describeModel, equationText } from "../../compiler/model/describe.ts";
import type { Block, Model, Predictor } from "../../compiler/model/model.ts";
import { counted, formatCount, listed, sentences } from "../format.ts";
import { familyPhrase } from "./families.ts";
import { processMethods } from "./gp.ts";
import { termSentences } from "./terms.ts";

const levelsOf = ({ grouping }: Block): string => `${grouping.name} (${counted(grouping.levels.length, "level")})`;

function fixedPhrase(blocks: readonly Block[]): string[] {
  const groups = blocks.map(
    (block) => levelsOf(block) + (block.effects[1] ? ` with trends in ${block.effects[1].label}` : ""),
  );
  return groups.length > 0 ? [`unpooled (fixed) effects of ${listed(groups)}`] : [];
}

function pooledPhrase(block: Block): string[] {
  const { effects, correlation } = block;
  // These have sentences of their own.
  if (block.process || block.isCurve) return [];
  const slopes = [...new Set(effects.flatMap(({ term }) => term?.label ?? []))];
  const varying = [
    ...(effects.some(({ term }) => !term) ? ["intercepts"] : []),
    ...(slopes.length > 0 ? [`slopes of ${listed(slopes)}`] : []),
  ];
  const law = correlation
    ? "jointly normal with estimated correlations"
    : effects.length > 1
      ? "independent and normal"
      : "normal";
  return [`partially pooled ${varying.join(" and ")} by ${levelsOf(block)}, taken as ${law}`];
}

function predictorSentence({ parameter, link, intercept, slopes, offset, blocks }: Predictor): string | false {
  const terms = [...new Set(slopes.map(({ term, label }) => term?.label ?? label))];
  const parts = [
    ...(intercept ? ["an intercept"] : []),
    ...(terms.length > 0 ? [`${terms.length > 1 ? "terms" : "a term"} in ${listed(terms)}`] : []),
    ...(offset ? [`the offset ${offset.label}`] : []),
    ...blocks.filter(({ isFixed }) => !isFixed).flatMap(pooledPhrase),
    ...fixedPhrase(blocks.filter(({ isFixed }) => isFixed)),
  ];
  const all = parts.length > 2 ? `${parts.slice(0, -1).join("; ")}; and ${parts.at(-1)}` : parts.join(", and ");
  return parts.length > 0 && `The predictor of ${parameter}, with the ${link} link, had ${all}.`;
}

function rowsSentence({ rows }: Model): string | false {
  const dropped = rows.dropped.length;
  return (
    dropped > 0 &&
    `Rows with a missing value were left out: ${formatCount(dropped)} of ${formatCount(dropped + rows.count)}.`
  );
}

function priorSentence(model: Model): string | false {
  const priors = describeModel(model).priors.map(
    (prior) => equationText(prior) + (prior.note ? ` (${prior.note})` : ""),
  );
  const opening = model.method === "ml" ? "These were held constant" : "The priors were";
  return priors.length > 0 && `${opening}: ${priors.join("; ")}.`;
}

export function modelMethods(model: Model): string {
  const trials = model.data.get("trials");
  return sentences(
    `In the model ${model.name}, ${model.response.label}${trials ? ` out of ${trials.label}` : ""} followed ${familyPhrase(model)}.`,
    ...model.predictors.map(predictorSentence),
    ...termSentences(model),
    processMethods(model),
    rowsSentence(model),
    priorSentence(model),
  );
}
