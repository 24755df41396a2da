// What a fit remembers of its panel, so that the lags and period statistics of new rows can reach the fitted ones.
import type { Encodings } from "../../core/encodings.ts";
import { gather } from "../../core/gather.ts";
import type { Panel } from "../../core/panel.ts";
import type { AnyColumn, Column, Table, UncheckedColumn } from "../../core/table.ts";
import type { Expression } from "../../grammar/ast.ts";
import type { Definition } from "../../grammar/spec.ts";
import { lazyColumn, missingColumn, REMEMBERED, rowsWhere, takeCellsOrMissing } from "../columns.ts";
import { operandsOf } from "../expressions/scope.ts";
import { STANDING, standingOfOthers } from "../expressions/setting.ts";
import { asLabels, compareByCodePoint, joinLabels } from "../labels.ts";
import { lineageOf } from "../lineage.ts";
import { rowAt, timelineOf } from "./timeline.ts";

export interface FittedPanel extends Pick<Panel, "units" | "unit" | "time" | "scale"> {
  readonly standing: Uint8Array;
}

const PANEL_KEY = "panel";
type Spelling = "typed" | "asText";
const columnKey = (name: string, spelling: Spelling): string => `${spelling} history of ${name}`;

export function rememberPanel(encodings: Encodings, { units, unit, time, scale }: Panel, standing: Uint8Array): void {
  encodings.learn<FittedPanel>(PANEL_KEY, () => ({ units, unit, time, scale, standing }));
}

export const recallPanel = (encodings: Encodings) => encodings.recall<FittedPanel>(PANEL_KEY);

const cellsOf = (column: AnyColumn, spelling: Spelling): UncheckedColumn =>
  column.kind === "lazy" ? column[spelling]() : column;

function readsAsText(expression: Expression, name: string): boolean {
  const operands = operandsOf(expression);
  const isText = expression.kind === "call" && expression.callee.text === "text";
  return operands.some((operand) =>
    operand.kind === "name" ? isText && operand.name === name : readsAsText(operand, name),
  );
}

/** Stores the columns of `file` that the expression reads. A cell with a fault is stored as missing. */
export function rememberColumns(
  encodings: Encodings,
  expression: Expression,
  derive: readonly Definition[],
  file: Table,
): void {
  const { definitions, fileColumns } = lineageOf(expression, derive);
  const expressions = [expression, ...definitions.map((definition) => definition.expression)];
  for (const name of fileColumns) {
    const column = file.columns.get(name);
    if (!column) continue;
    const needsText = cellsOf(column, "typed").faults || expressions.some((one) => readsAsText(one, name));
    for (const spelling of needsText ? (["typed", "asText"] as const) : (["typed"] as const)) {
      encodings.learn<Column>(columnKey(name, spelling), () => {
        const cells = cellsOf(column, spelling);
        return cells.kind === "number"
          ? { kind: "number", values: cells.values }
          : { kind: "text", codes: cells.codes, labels: cells.labels };
      });
    }
  }
}

function concatenate<T extends Uint8Array | Int32Array | Float64Array>(first: T, second: T): T {
  const both = new (first.constructor as new (length: number) => T)(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/** One column after the other. Faults of the second count as missing values. */
export function stack(given: UncheckedColumn, past: Column): UncheckedColumn {
  const { caution } = given;
  const pastRows = (past.kind === "number" ? past.values : past.codes).length;
  const faults = given.faults?.concat(new Array(pastRows));
  if (given.kind === "number" && past.kind === "number") {
    return { kind: "number", values: concatenate(given.values, past.values), faults, caution };
  }
  const [first, second] = joinLabels(asLabels(given), asLabels(past));
  return { kind: "text", codes: concatenate(first.codes, second.codes), labels: first.labels, faults, caution };
}

/** For each given row, the fitted row of the same unit and period, or −1. */
function matchRows(given: Panel, fitted: FittedPanel): Int32Array {
  const positions = new Map(fitted.units.map((label, position) => [label, position]));
  const units = given.units.map((label) => positions.get(label) ?? -1);
  const timeline = timelineOf(fitted);
  return given.unit.map((unit, row) => (units[unit] < 0 ? -1 : rowAt(fitted, timeline, units[unit], given.time[row])));
}

/**
 * The given rows, and after them the fitted rows of every other unit and period. Where the given table lacks one of
 * the `responses`, the fit's own values stand in.
 */
export function withHistory(
  given: Table & { readonly panel: Panel },
  fitted: FittedPanel,
  encodings: Encodings,
  responses: ReadonlySet<string>,
): { table: Table; standing: Uint8Array } {
  const matches = matchRows(given.panel, fitted);
  const isReplaced = new Uint8Array(fitted.unit.length);
  for (const match of matches) if (match >= 0) isReplaced[match] = 1;
  const past = rowsWhere(isReplaced.length, (row) => !isReplaced[row]);

  const recalled = (name: string, spelling: Spelling, rows: Int32Array): Column => {
    const stored = [spelling, "typed" as const].map((one) => encodings.recall<Column>(columnKey(name, one)));
    const column = stored[0] ?? stored[1];
    return column ? takeCellsOrMissing(column, rows) : missingColumn(rows.length);
  };
  const columns = new Map<string, AnyColumn>();
  for (const name of new Set([...given.columns.keys(), ...responses])) {
    const column = given.columns.get(name);
    const read = (spelling: Spelling) => () =>
      stack(column ? cellsOf(column, spelling) : recalled(name, spelling, matches), recalled(name, spelling, past));
    columns.set(name, lazyColumn(read("typed"), read("asText")));
  }

  const units = [...new Set([...given.panel.units, ...fitted.units])].sort(compareByCodePoint);
  const positions = new Map(units.map((label, position) => [label, position]));
  const renumbered = (rows: Pick<Panel, "units" | "unit">) =>
    gather(
      Int32Array.from(rows.units, (label) => positions.get(label) as number),
      rows.unit,
    );
  const [givenUnit, fittedUnit] = [renumbered(given.panel), renumbered(fitted)];
  const unit = concatenate(givenUnit, gather(fittedUnit, past));
  const time = concatenate(given.panel.time, gather(fitted.time, past));

  const ofNewRows = standingOfOthers(fittedUnit, fitted.standing, units.length, STANDING.heldOut);
  const standing = Uint8Array.from(matches, (match, row) =>
    match >= 0 ? fitted.standing[match] : ofNewRows[givenUnit[row]],
  );
  const records = concatenate(given.records, new Int32Array(past.length).fill(REMEMBERED));
  return {
    table: { ...given, rowCount: records.length, columns, records, panel: { ...given.panel, units, unit, time } },
    standing: concatenate(standing, gather(fitted.standing, past)),
  };
}
