// Finds coefficients that the data push toward infinity, as that of a region with no events. The sampler sees nothing
// wrong with them, but their size comes from the prior. Columns that separate only in combination are not found.
import { group } from "d3-array";
import { withCommas } from "../../core/digits.ts";
import { refuse, type Span } from "../../core/problem.ts";
import type { Support } from "../../grammar/spec.ts";
import { isLevel } from "./design.ts";
import { fixedLabel } from "./fixed-blocks.ts";
import { isFlat, isFree, listed, type MeasuredSlope } from "./identification.ts";
import { soleValues } from "./level-constants.ts";
import type { DesignColumn, FixedBlock } from "./model.ts";
import { isConstant, spreadOf } from "./spread.ts";

export function noteSeparation(
  slopes: readonly MeasuredSlope[],
  hasIntercept: boolean,
  response: DesignColumn,
  support: Support,
  notes: string[],
): void {
  // A constant response has a note of its own.
  if ((support !== "binary" && support !== "count") || isConstant(spreadOf(response.values))) return;
  const highest = support === "binary" ? 1 : Infinity;
  const separates = (values: Float64Array): boolean =>
    [1, -1].some((sign) => splitsExtremes(values, sign, response.values, highest, hasIntercept));

  const free = slopes.filter(({ coefficient, spread }) => isFree(coefficient) && !isConstant(spread));
  const found = free.filter(({ values }) => separates(values)).map(({ coefficient }) => coefficient.name);
  // A reference level has no column, but the other levels' columns sum to its complement.
  const levels = free.filter(({ term }) => term?.parts.length === 1 && isLevel(term.parts[0]));
  for (const [label, columns] of hasIntercept ? group(levels, ({ term }) => term?.label) : []) {
    const others = response.values.map((_, row) => columns.reduce((sum, { values }) => sum + values[row], 0));
    if (columns.length > 1 && separates(others)) found.unshift(`every contrast with the reference level of ${label}`);
  }
  if (found.length === 0) return;
  notes.push(
    `The data bound these on one side only, because ${response.label} is always ${highest === 1 ? "0, or always 1," : "0"} at a level or past some value (separation): ${listed(found)}. ` +
      "Their size comes from the prior. Choose that with care, or pool a factor's levels with (1 | g).",
  );
}

/** Whether some cut in `sign` × `values` has only zeros below it, and only the highest response above it. */
function splitsExtremes(
  values: Float64Array,
  sign: number,
  y: Float64Array,
  highest: number,
  hasIntercept: boolean,
): boolean {
  // Without an intercept the cut can only be at 0.
  let lowestCut = hasIntercept ? -Infinity : 0;
  let highestCut = hasIntercept ? Infinity : 0;
  for (let row = 0; row < y.length && lowestCut <= highestCut; row++) {
    if (y[row] < highest) lowestCut = Math.max(lowestCut, sign * values[row]);
    if (y[row] > 0) highestCut = Math.min(highestCut, sign * values[row]);
  }
  return lowestCut <= highestCut;
}

/** A level of `fe()` whose response is always at an extreme, or whose trend never changes, rests on its prior. */
export function checkFixedLevels(block: FixedBlock, response: DesignColumn, support: Support, span: Span): string[] {
  const { grouping, effects } = block;
  const [{ each }, trend] = effects;
  const levelsWhere = (values: Float64Array, holds: (sole: number) => boolean): string[] => {
    const sole = soleValues(values, grouping);
    return grouping.levels.filter((_, level) => holds(sole[level]));
  };
  const findings = [
    {
      each,
      levels: levelsWhere(response.values, (y) =>
        support === "binary" ? !Number.isNaN(y) : support === "count" && y === 0,
      ),
      finding: `${response.label} is always ${support === "binary" ? "0, or always 1," : "0"}`,
      outcome: "Their rows are kept, but the data bound their effects on one side only, and the prior sets the size.",
    },
    {
      each: trend?.each,
      levels: trend ? levelsWhere(trend.values, (time) => !Number.isNaN(time)) : [],
      finding: `${trend?.label} never changes`,
      outcome: "Their trends only repeat the prior.",
    },
  ];
  return findings.flatMap(({ each: parameter, levels, finding, outcome }) => {
    if (levels.length === 0) return [];
    const where = `${finding} in ${withCommas(levels.length)} of the ${withCommas(grouping.levels.length)} levels of ${fixedLabel(block)} (${listed(levels)})`;
    if (isFlat(parameter)) {
      refuse(
        span,
        `${where}, so under a flat prior their effects have no posterior.`,
        "Give fe a proper prior such as normal(0, 3), or use method: ml.",
      );
    }
    return [`${where}. ${outcome}`];
  });
}
