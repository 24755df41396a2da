// Turns a spec's `subsets` and `validate` into a list of independent refits. Any thread or machine gets the same list.
import { periodLabel } from "../../core/panel.ts";
import { refuse } from "../../core/problem.ts";
import type { Table } from "../../core/table.ts";
import { allRows, once, takeRows } from "../../data/columns.ts";
import { evaluate } from "../../data/evaluate.ts";
import { groupRows, indexRows } from "../../data/groups.ts";
import { printExpression } from "../../grammar/print.ts";
import type { Scheme, ValidationSpec } from "../../grammar/sections/validation.ts";
import type { Definition, ModelSpec, Spec } from "../../grammar/spec.ts";
import { feedsBack } from "../prediction/feedback.ts";
import { keyedRandom } from "../prediction/keyed-random.ts";
import { ALL_ROWS, type Folds, type Key, makeFolds } from "./folds.ts";

export interface Subset {
  readonly name: string;
  /** Its rows' records in the file. */
  readonly records: Int32Array;
  /** Whether it has every row that the filter keeps. */
  readonly isWhole: boolean;
  /** For each of the spec's schemes. */
  readonly folds: readonly Folds[];
}

/** One refit. Without a scheme, it is the fit to all rows of the subset. */
export interface Job {
  readonly subset: number;
  readonly held?: { readonly scheme: number; readonly fold: number };
}

function rowsOf({ name, expression }: Definition, table: Table): Int32Array {
  const test = evaluate(expression, table);
  if (test.kind === "text" || test.values.some((value) => value !== 0 && value !== 1 && !Number.isNaN(value))) {
    refuse(
      expression.span,
      `The subset "${name.value}" is not true or false in every row.`,
      'Write a condition, such as hazard == "flood".',
    );
  }
  const rows = allRows(table.rowCount).filter((row) => test.values[row] === 1);
  if (rows.length === 0) {
    refuse(
      expression.span,
      `The subset "${name.value}" has no rows.`,
      "Check its values against the data and the filter.",
    );
  }
  if (name.value === ALL_ROWS && rows.length < table.rowCount) {
    refuse(name.span, `The name "${ALL_ROWS}" stands for every row, and this subset leaves some out.`, "Rename it.");
  }
  return rows;
}

function keyOf(scheme: Scheme, table: Table): Key {
  const isUnits = scheme.kind === "units";
  const given = isUnits ? scheme.by : "time" in scheme ? scheme.time : undefined;
  const { panel } = table;
  const name = given && printExpression(given);
  if (given && name && (isUnits || name !== panel?.timeName)) {
    const column = evaluate(given, table, { isKey: isUnits });
    const groups = groupRows([column]);
    // Only ISO dates are in order as text.
    const unordered =
      isUnits || column.kind === "number" ? undefined : groups.levels.find((level) => !/^\d{4}-\d\d/.test(level));
    if (unordered !== undefined) {
      refuse(
        given.span,
        `${name} holds "${unordered}", which has no order in time.`,
        "Use a column of numbers, or of dates such as 2017-03 or 2017-03-21.",
      );
    }
    return { name, ...groups };
  }
  if (!panel) {
    refuse(
      scheme.span,
      `"${scheme.kind}" needs to know each row's ${isUnits ? "unit" : "period"}, and the spec has no panel.`,
      isUnits
        ? "Name the column, as in units: country."
        : `Add panel:, or name the column, as in ${scheme.kind}: {time: year}.`,
    );
  }
  const values = isUnits ? panel.unit : panel.time;
  const { index, count } = indexRows([{ kind: "number", values: new Float64Array(values) }]);
  const present = new Int32Array(count);
  for (let row = 0; row < index.length; row++) present[index[row]] = values[row];
  const levels = Array.from(present, (value) => (isUnits ? panel.units[value] : periodLabel(panel.scale, value)));
  return { name: isUnits ? panel.unitName : panel.timeName, index, levels };
}

/** `table` is filtered and has the derived columns. A subset of every row is added unless the spec has one. */
export function planSubsets({ subsets, schemes }: ValidationSpec, table: Table, seed: number): Subset[] {
  const named = subsets.map((subset) => ({ name: subset.name.value, rows: rowsOf(subset, table) }));
  if (named.every(({ rows }) => rows.length < table.rowCount)) {
    named.push({ name: ALL_ROWS, rows: allRows(table.rowCount) });
  }
  return named.map(({ name, rows }) => {
    const own = once(() => takeRows(table, rows));
    const folds = schemes.map((scheme) => makeFolds(scheme, rows.length, () => keyOf(scheme, own()), name, seed));
    return { name, records: own().records, isWhole: rows.length === table.rowCount, folds };
  });
}

export const isValidated = ({ models }: ValidationSpec, { name }: ModelSpec): boolean =>
  models?.includes(name.value) ?? true;

/** Refuses, before anything is fitted, what could not be carried out or would leak. */
export function checkValidation(
  spec: Spec,
  validation: ValidationSpec,
  entries: readonly ModelSpec[],
  table: Table,
): void {
  const rowWise = validation.schemes.find(({ kind }) => kind === "kfold" || kind === "splits");
  const lagged = entries.find((entry) => isValidated(validation, entry) && feedsBack(spec, entry, table));
  if (rowWise && lagged) {
    refuse(
      rowWise.span,
      `"${rowWise.kind}" would leak for the model ${lagged.name.value}: its predictors read the response of other rows, ` +
        "so a held-out outcome would be a predictor in the training rows.",
      "Use forward, periods or units, or list the other models under models.",
    );
  }
  planSubsets(validation, table, 0);
}

export const foldJobs = (subsets: readonly Subset[], scheme: number): Job[] =>
  subsets.flatMap(({ folds }, subset) => folds[scheme].labels.map((_, fold) => ({ subset, held: { scheme, fold } })));

/** It depends only on what the job holds out, so a refit gives the same result wherever and whenever it runs. */
export function seedOf(
  { subset, held }: Job,
  subsets: readonly Subset[],
  { schemes }: ValidationSpec,
  seed: number,
): number {
  const names = held ? [schemes[held.scheme].kind, held.fold] : [];
  return Math.floor(keyedRandom(seed, "refit", subsets[subset].name, ...names).uniform() * 2 ** 32);
}
