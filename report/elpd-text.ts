// A ranking by ELPD in words.
import type { ElpdRanking, ElpdScore } from "../analysis/comparison/elpd.ts";
import { listed } from "./format.ts";

/** A smaller difference is negligible, and its error unreliable (Sivula, Magnusson, Matamoros and Vehtari 2020). */
const LEAST_DIFFERENCE = 4;

const isClearlyWorse = ({ difference, differenceSe }: ElpdScore): boolean =>
  -difference > Math.max(LEAST_DIFFERENCE, 2 * differenceSe);

export function elpdMeaning({ outcome, scores: [best, ...others] }: ElpdRanking): string {
  const close = others.filter((score) => !isClearlyWorse(score)).map(({ model }) => model);
  return close.length === 0
    ? `${best.model} predicts ${outcome} best, by more than two standard errors.`
    : `${best.model} scores best on ${outcome}, but the data do not tell it from ${listed(close)}.`;
}
