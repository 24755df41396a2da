// Applying a spec's `panel`, `filter` and `derive` to its table, and replaying what they learned on other rows.
import { Encodings, type StoredEncodings } from "../core/encodings.ts";
import { refuse, suggest } from "../core/problem.ts";
import type { AnyColumn, Table, UncheckedColumn } from "../core/table.ts";
import type { Definition, Spec } from "../grammar/spec.ts";
import { namesIn } from "../grammar/walk.ts";
import {
  allRows,
  amongRecords,
  keepRows,
  lazyColumn,
  mapColumn,
  once,
  rowsWhere,
  takeCells,
  takeCellsOrMissing,
  uncheckedColumnNamed,
} from "./columns.ts";
import { STANDING, standingOfOthers } from "./expressions/setting.ts";
import { filterRows } from "./filter.ts";
import { asLabels } from "./labels.ts";
import { responseColumn } from "./lineage.ts";
import { recallPanel, rememberPanel, stack, withHistory } from "./panel/history.ts";
import { placeRows } from "./panel/place-rows.ts";
import { afterStep, evaluateAt, type Footing, preparedTable, type Stage, type Step } from "./stages.ts";

export type TableSpec = Pick<Spec, "filter" | "panel" | "derive"> & Partial<Pick<Spec, "models">>;

/** Cells that count as missing, also for lags and statistics. The columns are the file's. */
export interface Hidden {
  readonly columns: readonly string[];
  readonly records: Int32Array;
}

export interface PrepareOptions {
  /** The records of a training fold. Only they are returned, and only they teach the statistics that a fit stores. */
  readonly only?: Int32Array;
  readonly hidden?: Hidden;
}

export interface ReplayOptions {
  /** A shock: new values for columns of the file or of `derive`, from which all later definitions follow. */
  readonly set?: readonly Definition[];
  readonly hidden?: Hidden;
}

export interface Prepared {
  readonly table: Table;
  /** What the user should be told about the rows. */
  readonly notes: string[];
}

export interface Derived extends Prepared {
  /** For each of the notes that concern derived columns, those columns. */
  readonly subjects: ReadonlyMap<string, readonly string[]>;
}

export interface Replayed extends Prepared {
  /** What lies behind the table, for a `Stepper`. */
  readonly stage: Stage;
}

function refuseForwardUse(derive: readonly Definition[], table: Table): void {
  const pending = new Set(derive.map(({ name }) => name.value).filter((name) => !table.columns.has(name)));
  for (const { name, expression } of derive) {
    const early = namesIn(expression).find((used) => pending.has(used.name));
    if (early?.name === name.value) {
      refuse(
        early.span,
        `"${name.value}" is defined in terms of itself.`,
        "Use a column of the file, or one derived above it.",
      );
    }
    if (early)
      refuse(
        early.span,
        `"${early.name}" is used before it is derived.`,
        `Move "${early.name}" above "${name.value}".`,
      );
    pending.delete(name.value);
  }
}

function withHidden(table: Table, hidden: Hidden | undefined): Table {
  if (!hidden) return table;
  const isHidden = amongRecords(table, hidden.records);
  const rows = allRows(table.rowCount).map((row) => (isHidden(row) ? -1 : row));
  const hide = (cells: UncheckedColumn) => takeCellsOrMissing(cells, rows);
  const columns = [...table.columns].map(([name, column]): [string, AnyColumn] => [
    name,
    hidden.columns.includes(name) ? mapColumn(column, hide) : column,
  ]);
  return { ...table, columns: new Map(columns) };
}

function responsesOf(spec: TableSpec): Set<string> {
  return new Set(spec.models?.flatMap(({ formula }) => responseColumn(spec, formula) ?? []));
}

const firstStage = (footing: Footing): Stage => ({ footing, table: footing.file, steps: [] });
const stepOf = (definition: Definition, stage: Stage): Step => ({
  ...definition,
  stage,
  prefix: `derive ${definition.name.value}: `,
});

/** The filtered rows with their derived columns. The table's `encodings` hold what their statistics learned. */
export function prepareTable(spec: TableSpec, whole: Table, { only, hidden }: PrepareOptions = {}): Derived {
  const { filter, derive } = spec;
  const notes = new Set(whole.origin.notes);
  const onWarning = (note: string) => notes.add(note);
  refuseForwardUse(derive, whole);
  const encodings = new Encodings();
  const placed = { ...(spec.panel ? placeRows(spec.panel, derive, whole, onWarning) : whole), encodings };
  const { rowCount, panel } = placed;

  // No list of rows stands for all of them.
  let rows = filter ? filterRows(filter, derive, placed, onWarning) : only && allRows(rowCount);
  const standing = new Uint8Array(rowCount).fill(rows ? STANDING.outside : STANDING.fitted);
  const isTraining = only ? amongRecords(placed, only) : () => true;
  for (let at = 0; rows && at < rows.length; at++)
    standing[rows[at]] = isTraining(rows[at]) ? STANDING.fitted : STANDING.heldOut;
  if (only) rows = rowsWhere(rowCount, (row) => standing[row] === STANDING.fitted);
  if (panel) {
    const ofUnits = standingOfOthers(panel.unit, standing, panel.units.length, STANDING.filtered);
    for (let row = 0; row < rowCount; row++)
      if (standing[row] === STANDING.outside) standing[row] = ofUnits[panel.unit[row]];
    rememberPanel(encodings, panel, standing);
  }

  // Without a panel nothing can reach the other rows, so they go at once.
  const file = withHidden(panel || !rows ? placed : keepRows(placed, rows), hidden);
  let stage = firstStage({ file, responses: responsesOf(spec), standing: panel && standing });
  const subjects = new Map<string, string[]>();
  for (const definition of derive) {
    const step = stepOf(definition, stage);
    const onWarning = (note: string): void => {
      if (!notes.has(note)) subjects.set(note, [...(subjects.get(note) ?? []), definition.name.value]);
    };
    stage = afterStep(stage, step, evaluateAt(stage, step.expression, step.prefix, encodings, { onWarning }));
  }
  const table = preparedTable(stage);
  return { table: panel && rows ? keepRows(table, rows) : table, notes: [...notes, ...subjects.keys()], subjects };
}

/** New rows may lack what other models need, so a column is computed on first use, and warns its user. */
function afterLazyStep(stage: Stage, step: Step, amend = (column: UncheckedColumn) => column): Stage {
  const typed = once((): UncheckedColumn => {
    const warnings: string[] = [];
    const reading = { onWarning: (note: string) => warnings.push(note) };
    const column = evaluateAt(step.stage, step.expression, step.prefix, stage.table.encodings, reading);
    return { ...amend(column), hasSpellings: false, caution: warnings.join(" ") || undefined };
  });
  return afterStep(
    stage,
    step,
    lazyColumn(typed, () => ({ ...asLabels(typed()), faults: typed().faults })),
  );
}

/** A shock leaves the fit's history as it was. */
function withPast(shocked: UncheckedColumn, { table, footing }: Stage, { name }: Definition): UncheckedColumn {
  const { givenRows = table.rowCount } = footing;
  if (givenRows === table.rowCount) return shocked;
  const past = uncheckedColumnNamed(table, name.value, name.span);
  const rows = allRows(table.rowCount);
  return stack(takeCells(shocked, rows.subarray(0, givenRows)), takeCells(past, rows.subarray(givenRows)));
}

function shockedStage(derive: readonly Definition[], set: readonly Definition[], unshocked: readonly Stage[]): Stage {
  const last = unshocked[derive.length];
  const known = [...last.table.columns.keys()];
  for (const { name } of set) {
    if (known.includes(name.value)) continue;
    refuse(name.span, `There is no column "${name.value}" to change.`, suggest(name.value, known, "columns"));
  }
  const derived = new Set(derive.map(({ name }) => name.value));
  /** Shocks at one stage all see the values from before any of them, and later columns as they would be without. */
  const shock = (before: Stage, isDue: (name: string) => boolean, count: number): Stage => {
    const later = new Set(derive.slice(count).map(({ name }) => name.value));
    const columns = new Map([...last.table.columns, ...[...before.table.columns].filter(([name]) => !later.has(name))]);
    const seen = { ...before, table: { ...before.table, columns }, unshocked: last };
    // A shock reads the finished columns as a formula does, so it shares a formula's encodings.
    const apply = (stage: Stage, definition: Definition): Stage =>
      afterLazyStep(stage, { ...definition, stage: seen, prefix: "" }, (column) =>
        withPast(column, before, definition),
      );
    return set.filter(({ name }) => isDue(name.value)).reduce(apply, before);
  };
  let stage = shock({ ...unshocked[0], unshocked: unshocked[0] }, (name) => !derived.has(name), 0);
  for (const [at, definition] of derive.entries()) {
    stage = { ...afterLazyStep(stage, stepOf(definition, stage)), unshocked: unshocked[at + 1] };
    stage = shock(stage, (name) => name === definition.name.value, at + 1);
  }
  return stage;
}

/**
 * The given rows, unfiltered, with their derived columns as the fit would have had them. Lags and period statistics also
 * see the fitted rows of every unit and period that `given` lacks.
 */
export function replayTable(
  spec: TableSpec,
  given: Table,
  stored: StoredEncodings,
  { set = [], hidden }: ReplayOptions = {},
): Replayed {
  const { derive } = spec;
  const notes = new Set(given.origin.notes);
  const encodings = new Encodings(stored);
  const responses = responsesOf(spec);
  const rows = { ...withHidden(given, hidden), encodings };
  const fitted = recallPanel(encodings);
  const placed = spec.panel && fitted && placeRows(spec.panel, derive, rows, (note) => notes.add(note), fitted.scale);
  const { table: file, standing } = placed
    ? withHistory(placed, fitted, encodings, responses)
    : { table: rows, standing: undefined };
  const givenRows = (placed ?? rows).rowCount;

  const stages = [firstStage({ file, responses, standing, givenRows })];
  for (const [at, definition] of derive.entries())
    stages.push(afterLazyStep(stages[at], stepOf(definition, stages[at])));
  const stage = set.length > 0 ? shockedStage(derive, set, stages) : stages[derive.length];
  const isShown = (name: string) => given.columns.has(name) || stage.steps.some((step) => step.name.value === name);
  return { table: keepRows(preparedTable(stage, isShown), allRows(givenRows)), notes: [...notes], stage };
}
