// `fe()`: an independent effect for every level, with a trend of its own if asked.
import { refuse } from "../../core/problem.ts";
import type { FixedTerms } from "./bars.ts";
import type { Context } from "./context.ts";
import { fixedEffectPrior, roundedBeside, slopePrior } from "./default-priors.ts";
import { readingOf } from "./design.ts";
import { numbersOf, onesOf } from "./frame.ts";
import { groupingOf, levelNamesOf } from "./groupings.ts";
import type { DesignColumn, FixedBlock, FixedEffect, Prior } from "./model.ts";
import { REAL_LINE } from "./priors.ts";
import { spreadOf } from "./spread.ts";
import type { Variable } from "./variable.ts";

/** As it would be typed. */
export const fixedLabel = ({ grouping, effects: [, trend] }: FixedBlock): string =>
  `fe(${grouping.name}${trend ? `, trend = ${trend.label}` : ""})`;

/** `owner` is the family's parameter whose name the effects carry, and is absent for the first predictor. */
export function buildFixedBlock(
  { group, trend, span }: FixedTerms,
  owner: string | undefined,
  unit: number,
  context: Context,
): FixedBlock {
  const grouping = groupingOf(group, context);
  const prefix = owner ? `${owner}_` : "";
  const stem = `fe_${grouping.name}`;
  const classes = [`${prefix}${stem}`, `${prefix}fe`, stem, "fe"];

  const effectOf = (column: DesignColumn, byDefault: () => Prior): FixedEffect => {
    const name = `${stem}__${prefix}${column.label}`;
    const each = context.priors.parameter({ name, classes, range: REAL_LINE, span }, byDefault);
    if (each.prior.kind === "constant") {
      refuse(
        span,
        `A constant() prior gives every level of ${grouping.name} the same effect, which leaves fe() nothing to estimate.`,
        "Remove the term, or the prior.",
      );
    }
    return { ...column, each, levelNames: levelNamesOf(grouping, column.label, owner, "fe") };
  };

  const effects = [effectOf({ label: "Intercept", values: onesOf(context.frame) }, () => fixedEffectPrior(unit))];
  if (trend) {
    const column = trendColumn(trend, context);
    effects.push(effectOf(column, () => slopePrior(unit, spreadOf(column.values))));
  }
  return { isFixed: true, grouping, effects };
}

/** Measured from 0, a year would tie each level's slope to an intercept thousands of years away. */
function trendColumn(trend: Variable, { frame, encodings }: Context): DesignColumn {
  const { label, expression } = trend;
  const times = numbersOf(frame, expression, "The trend");
  const origin = encodings.learn(`origin of the trend ${trend.key}`, () => {
    const { mean, sd } = spreadOf(times);
    return sd > 0 ? roundedBeside(mean, sd) : mean;
  });
  const values = new Float64Array(times.length);
  for (let row = 0; row < values.length; row++) values[row] = times[row] - origin;
  const reading = origin === 0 ? readingOf(trend) : `(${label} ${origin > 0 ? "-" : "+"} ${Math.abs(origin)})`;
  return { label, values, term: { label, parts: [reading] } };
}
