// Says which rows a fit took to a limit, and what took them there.
import { listed } from "../../compiler/model/identification.ts";
import { counted } from "../../core/digits.ts";
import { type NamedTerm, rowsByLevel } from "./absorb/terms.ts";
import type { Design } from "./design.ts";
import type { InfiniteLevels, Separated } from "./fit.ts";
import type { Gaps } from "./gaps.ts";
import { nonzeroRows } from "./row-loops.ts";
import type { Solution } from "./solution.ts";

/** None if nothing is separated. */
export function separationSentences(design: Design, { limits }: Solution, separated: Separated, gaps: Gaps): string[] {
  if (!limits) return [];
  const { names, model, terms, channels } = design;
  const { response } = model;
  const values = [...new Set(Array.from(separated.rows, (row) => response.values[row]))].sort((a, b) => a - b);
  const isAlways = `${response.label} is always ${values.length > 2 ? "at an extreme" : values.join(", or always ")}`;

  const ofLevels = ({ term: label, labels }: InfiniteLevels): string => {
    const term = terms.find((own) => own.label === label) as NamedTerm;
    const [counts, infinite] = [rowsByLevel(term, limits.isUsed), new Set(labels)];
    const isCertain = term.block.grouping.levels.every((level, at) => counts[at] === 0 || !infinite.has(level));
    const levels = `${counted(labels.length, "level")} of ${label} (${listed(labels)})`;
    return isCertain
      ? `${isAlways} in ${levels}, where the effect is infinite.`
      : `In ${levels}, the likelihood is highest at an infinite effect.`;
  };
  const ofColumns = (channel: number): string => {
    const own = gaps.separating.filter((set) => set.channel === channel).flatMap(({ columns }) => columns);
    const labels = listed([...new Set(own.map(({ label }) => label))]);
    const rows = nonzeroRows(limits.directions[channel]);
    return rows.some((row) => limits.isUsed[row])
      ? `The likelihood is highest when ${channels[channel].name} is at a bound in ${counted(rows.length, "row")}, by way of ${labels}.`
      : `Rows in which ${isAlways} can be singled out by ${labels}.`;
  };

  const sentences = [
    ...separated.levels.map(ofLevels),
    ...[...new Set(gaps.separating.map(({ channel }) => channel))].map(ofColumns),
  ];
  if (gaps.infinite.size > 0) {
    sentences.push(`No finite estimate exists for ${listed([...gaps.infinite].map((at) => names[at]))}.`);
  }
  if (separated.rows.length === 0) return sentences;
  return [
    ...(sentences.length > 0 ? sentences : [`The absorbed effects together single out rows in which ${isAlways}.`]),
    `The fit leaves out ${counted(separated.rows.length, "row")} that it predicts with certainty, adding 0 to the log likelihood.`,
  ];
}
