// The levels of a group term, labelled so that a replay matches them with the fit's.
import type { Encodings } from "../../core/encodings.ts";
import type { Column } from "../../core/table.ts";
import { groupRows } from "../../data/groups.ts";
import { labelAt } from "../../data/labels.ts";
import { groupKey } from "./bars.ts";
import type { Context } from "./context.ts";
import { columnOf } from "./frame.ts";
import type { Grouping } from "./model.ts";
import { type Term, termLabel } from "./terms.ts";

export function groupingOf(group: Term, { frame, encodings, groupings }: Context): Grouping {
  const key = groupKey(group);
  const known = groupings.get(key);
  if (known !== undefined) return known;
  const columns = group.map((variable) => columnOf(frame, variable));
  const { index, levels } = groupRows(columns);
  const grouping = { name: termLabel(group), levels, index };
  groupings.set(key, columns.length > 1 ? keyedByTuple(grouping, columns, encodings) : grouping);
  return groupings.get(key) as Grouping;
}

/** One row of each level. */
export function exampleRows({ levels, index }: Grouping): Int32Array {
  const rows = new Int32Array(levels.length);
  for (let row = 0; row < index.length; row++) rows[index[row]] = row;
  return rows;
}

const JOINERS = /[_"]/;

/** The label a_b_c may stand for (a_b, c) in the fit and for (a, b_c) in new rows, so the fit keeps such tuples. */
function keyedByTuple(grouping: Grouping, columns: readonly Column[], encodings: Encodings): Grouping {
  const mayClash = columns.some((column) => column.kind === "text" && column.labels.some((text) => JOINERS.test(text)));
  const tuples = Array.from(mayClash ? exampleRows(grouping) : [], (row) =>
    columns.map((column) => JSON.stringify(labelAt(column, row))).join("_"),
  );
  const fitted = encodings.learn(
    `tuples of ${grouping.name}`,
    () => new Map(tuples.map((tuple, level) => [tuple, grouping.levels[level]])),
  );
  if (!encodings.isReplay || !mayClash) return grouping;
  const taken = new Set(fitted.values());
  const levels = grouping.levels.map(
    (label, level) => fitted.get(tuples[level]) ?? (taken.has(label) ? tuples[level] : label),
  );
  return { ...grouping, levels };
}

/** As in `r_region[Bay,TA]`. `owner` is absent for the first predictor. */
export function levelNamesOf({ name, levels }: Grouping, label: string, owner?: string, kind = "r"): string[] {
  const [before, after] = [`${kind}_${name}${owner ? `__${owner}` : ""}[`, `,${label}]`];
  return levels.map((level) => before + level + after);
}
