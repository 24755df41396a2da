// The rows that a scenario compares: for each climate model, those of the scenario and those of its baseline.
import type { Model } from "../../compiler/model/model.ts";
import { withCommas } from "../../core/digits.ts";
import type { StoredEncodings } from "../../core/encodings.ts";
import { refuse } from "../../core/problem.ts";
import type { Table } from "../../core/table.ts";
import { allRows, amongRecords, describeRow, once, rowsWhere, takeRows } from "../../data/columns.ts";
import { evaluate, evaluateUnchecked, looksBeyondRow } from "../../data/evaluate.ts";
import { keysIn } from "../../data/expressions/keys.ts";
import { filterRows } from "../../data/filter.ts";
import { type Groups, groupRows } from "../../data/groups.ts";
import { lineageOf } from "../../data/lineage.ts";
import { type Replayed, replayTable } from "../../data/prepare.ts";
import type { Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import type { ScenarioSpec } from "../../grammar/sections/scenarios.ts";
import type { ModelSpec, Spec } from "../../grammar/spec.ts";

/** One climate model's rows. */
export interface Member {
  readonly name: string;
  readonly table: Table;
}

/** One scenario for one model. */
export interface Task {
  readonly spec: Spec;
  readonly scenario: ScenarioSpec;
  readonly entry: ModelSpec;
  readonly model: Model;
  /** The spec's table as read, and as prepared. */
  readonly whole: Table;
  readonly table: Table;
  /** None for a shock to the fitted rows. */
  readonly members: readonly Member[];
}

export interface ScenarioPlan {
  /** One for each of the scenario's models, and at least one. */
  readonly tasks: readonly Task[];
  /** The bytes of every table that it reads. */
  readonly files: readonly Uint8Array[];
}

export interface World {
  readonly replayed: Replayed;
  /** The rows of the replayed table that exist in this world, and those among them that are added up. */
  readonly present: Int32Array;
  readonly rows: Int32Array;
  /** Aligned with `rows`, and numbered alike in all worlds. */
  readonly group: Int32Array;
}

export interface Pair {
  readonly name: string;
  readonly scenario: World;
  readonly baseline: World;
}

export interface Worlds {
  readonly pairs: readonly Pair[];
  readonly fitted: Pick<World, "replayed" | "rows">;
  /** Whether each pair is the same rows, with and without the shock. */
  readonly isMatched: boolean;
  /** What the groups are, if the rows are grouped. */
  readonly by?: string;
  readonly groups: readonly string[];
  readonly notes: readonly string[];
}

const MOST_UNITS_BY_DEFAULT = 5000;

function groupsBy(by: Expression, table: Table, onWarning?: (note: string) => void): Groups {
  const groups = groupRows(keysIn(by).map((key) => evaluate(key, table, { isKey: true, onWarning })));
  const lacking = groups.index.indexOf(-1);
  if (lacking >= 0) refuse(by.span, `This is missing on ${describeRow(table, lacking)}.`, "Give every row a value.");
  return groups;
}

/** A file's climate models. `name` is the one that the spec gives the file. */
export function membersOf({ climateModel }: ScenarioSpec, table: Table, name?: string): Member[] {
  if (!climateModel) return [{ name: name ?? "", table }];
  const { index, levels } = groupsBy(climateModel, table);
  const rows = levels.map((): number[] => []);
  for (let row = 0; row < index.length; row++) rows[index[row]].push(row);
  return levels.map((level, at) => ({
    name: name === undefined ? level : `${name}/${level}`,
    table: takeRows(table, Int32Array.from(rows[at])),
  }));
}

/** A shock's own statistics, as in TA + sd(TA), are those of the fitted rows, whatever rows it is applied to. */
function encodingsOf({ spec, scenario, model, table }: Task): StoredEncodings {
  const encodings = table.encodings.fork();
  for (const { expression } of scenario.set) {
    const isOfFittedColumns = lineageOf(expression, spec.derive).fileColumns.every((name) => table.columns.has(name));
    if (looksBeyondRow(expression) && isOfFittedColumns) evaluateUnchecked(expression, { ...table, encodings });
  }
  return new Map([...encodings.stored(), ...model.encodings]);
}

export function worldsOf(task: Task): Worlds {
  const { spec, scenario, model, whole, members } = task;
  const { set, filter, baseline, by } = scenario;
  const stored = encodingsOf(task);
  const notes = new Set<string>();
  const warn = (note: string) => notes.add(note);
  const numbers = new Map<string, number>();
  const isMatched = !baseline && set.length > 0;
  // Worlds with different rows always need their units, to be scaled alike.
  const omitsUnits = isMatched && !by && new Set(model.panel?.unit).size > MOST_UNITS_BY_DEFAULT;
  if (omitsUnits)
    warn(
      `With over ${withCommas(MOST_UNITS_BY_DEFAULT)} units, totals by unit are given only if the scenario has the key by.`,
    );

  function worldOf(replayed: Replayed, present: Int32Array, rows: Int32Array): World {
    const counted = takeRows(replayed.table, rows);
    const panel = omitsUnits ? undefined : counted.panel;
    const byDefault = { index: panel?.unit ?? new Int32Array(rows.length), levels: panel?.units ?? [""] };
    const { index, levels } = by ? groupsBy(by, counted, warn) : byDefault;
    const group = index.map((level) => numbers.get(levels[level]) ?? numbers.set(levels[level], numbers.size).size - 1);
    return { replayed, present, rows, group };
  }

  const fittedReplay = replayTable(spec, whole, stored);
  const fittedRows = rowsWhere(fittedReplay.table.rowCount, amongRecords(fittedReplay.table, model.rows.records));
  const fittedBaseline = once(() => worldOf(fittedReplay, fittedRows, fittedRows));

  function pairOf({ name, table }: Member): Pair {
    const plain = table === whole ? fittedReplay : replayTable(spec, table, stored);
    if (table !== whole) plain.notes.forEach(warn);
    const present = table === whole ? fittedRows : allRows(plain.table.rowCount);
    // The rows are chosen and grouped without the shock, which must not move a row in or out.
    const meeting = (test: Expression) =>
      filterRows(test, [], takeRows(plain.table, present), warn).map((at) => present[at]);
    const earlier = baseline && meeting(baseline);
    const isEarlier = new Set(earlier);
    const rows = filter ? meeting(filter) : present.filter((row) => !isEarlier.has(row));
    if (rows.length === 0) {
      refuse(
        baseline?.span,
        "The baseline takes every row, and leaves none for the scenario.",
        "Narrow it, or add filter.",
      );
    }
    const unshocked = worldOf(plain, present, rows);
    const scenario = set.length > 0 ? { ...unshocked, replayed: replayTable(spec, table, stored, { set }) } : unshocked;
    const other = earlier ? worldOf(plain, present, earlier) : isMatched ? unshocked : fittedBaseline();
    return { name, scenario, baseline: other };
  }

  const pairs = (members.length > 0 ? members : [{ name: "", table: whole }]).map(pairOf);
  return {
    pairs,
    fitted: { replayed: fittedReplay, rows: fittedRows },
    isMatched,
    by: by ? printExpression(by) : omitsUnits ? undefined : model.panel?.unitName,
    groups: [...numbers.keys()],
    notes: [...notes],
  };
}
