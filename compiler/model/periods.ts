// `ar1()` and `rw()`: an effect for every period, each of which follows from the one before.
import { refuse } from "../../core/problem.ts";
import { readTimes } from "../../data/panel/times.ts";
import type { Context } from "./context.ts";
import { autocorrelationPrior, groupSdPrior } from "./default-priors.ts";
import { columnOf, onesOf } from "./frame.ts";
import { exampleRows, groupingOf, levelNamesOf } from "./groupings.ts";
import type { Grouping, PooledBlock } from "./model.ts";
import type { PeriodTerms } from "./period-call.ts";
import { POSITIVE } from "./priors.ts";
import type { Owner } from "./smooths.ts";
import { spreadOf } from "./spread.ts";

const FEWEST_PERIODS = 3;

/** Each level's time in steps, on the panel's grid if the column is the panel's. */
function timesOf({ time, span }: PeriodTerms, grouping: Grouping, { frame, encodings }: Context): number[] {
  const { table } = frame;
  const key = `time scale of ${time.label}`;
  const ofPanel = table.panel?.timeName === time.label ? table.panel.scale : undefined;
  const column = columnOf(frame, { expression: time.expression });
  const read = readTimes(column, time.label, table, ofPanel ?? encodings.recall(key));
  encodings.learn(key, () => read.scale);
  const times = Array.from(exampleRows(grouping), (row) => read.time[row]);
  const early = times.findIndex((period, level) => level > 0 && period <= times[level - 1]);
  if (early > 0) {
    const [before, after] = grouping.levels.slice(early - 1, early + 1);
    refuse(
      span,
      `The label "${after}" of ${time.label} sorts after "${before}", but is no later period.`,
      "Write each time in one way, as 2013, 2013-01 or 2013-01-31.",
    );
  }
  return times;
}

export function buildPeriods(terms: PeriodTerms, { owner, unit }: Owner, context: Context): PooledBlock {
  const { kind, span } = terms;
  const { frame, encodings, priors } = context;
  const grouping = groupingOf([terms.time], context);
  const { name, levels } = grouping;
  if (!encodings.isReplay && levels.length < FEWEST_PERIODS) {
    refuse(
      span,
      `${kind}() needs at least ${FEWEST_PERIODS} periods, and ${name} has ${levels.length} in the rows used.`,
      `Use factor(${name}), or check the filter.`,
    );
  }
  if (!encodings.isReplay && levels.length === frame.rows.count && context.family.support === "binary") {
    context.notes.push(
      `Each period of ${name} has one yes-or-no outcome, which says little about the size of ${kind}(). Give its SD a prior with a light tail, such as normal(0, 1).`,
    );
  }
  const prefix = owner ? `${owner}_` : "";
  const times = timesOf(terms, grouping, context);
  const values = onesOf(frame);
  // A walk's steps add up, so each is smaller by the root of their number.
  const stepUnit = () => (kind === "rw" ? unit / Math.sqrt(times[times.length - 1] - times[0]) : unit);
  const sd = priors.parameter(
    { name: `sd_${name}__${prefix}${kind}`, classes: [`${prefix}sd_${name}`, `${prefix}sd`], range: POSITIVE, span },
    () => groupSdPrior(stepUnit(), spreadOf(values), false),
  );
  const slot = { name: `ar_${prefix}${name}`, classes: [`${prefix}ar`, "ar"], range: { lower: -1, upper: 1 }, span };
  const correlation = kind === "ar1" ? priors.parameter(slot, autocorrelationPrior) : undefined;
  const levelNames = levelNamesOf(grouping, kind, owner);
  const fitted = encodings.learn(`periods of ${sd.name}`, () => ({ times, levelNames }));
  return { grouping, effects: [{ label: kind, values, sd, levelNames }], process: { correlation, times, fitted } };
}
