// Giving each row of a table its unit, period and place, as the spec's `panel:` says.
import { gather } from "../../core/gather.ts";
import { type Panel, periodLabel, type TimeScale } from "../../core/panel.ts";
import { InputError, refuse } from "../../core/problem.ts";
import type { Table } from "../../core/table.ts";
import type { Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import type { PanelColumn, PanelSpec } from "../../grammar/sections/panel.ts";
import type { Definition } from "../../grammar/spec.ts";
import { checked, describeRow, isMissing, keepRows, rowsWhere } from "../columns.ts";
import { evaluate, evaluateUnchecked, looksBeyondRow } from "../evaluate.ts";
import { keysIn } from "../expressions/keys.ts";
import { asNumbers } from "../expressions/scope.ts";
import { groupRows } from "../groups.ts";
import { lineageOf } from "../lineage.ts";
import { withDerived } from "../stages.ts";
import { timelineOf } from "./timeline.ts";
import { readTimes } from "./times.ts";

type Warn = (note: string) => void;

function expressionOf({ text, expression }: PanelColumn, table: Table): Expression {
  return table.columns.has(text) ? { kind: "name", name: text, span: expression.span } : expression;
}

/** The table with the derived columns that an entry of `panel:` needs. */
function tableFor(expression: Expression, derive: readonly Definition[], table: Table): Table {
  const { definitions } = lineageOf(expression, derive);
  if ([expression, ...definitions.map((definition) => definition.expression)].some(looksBeyondRow)) {
    refuse(
      expression.span,
      `The panel depends on a statistic or a lag through ${printExpression(expression)}, and those depend on the panel.`,
      "Use a column of the file, or one that is derived from its own row.",
    );
  }
  return withDerived(table, definitions);
}

/** Two rows have one unit and one time. */
export class RepeatedRow extends InputError {}

function refuseDuplicates(table: Table, panel: Panel): void {
  const { order } = timelineOf(panel);
  const { unit, time, units, unitName, timeName, scale } = panel;
  for (let at = 1; at < order.length; at++) {
    const earlier = order[at - 1];
    const row = order[at];
    if (time[row] !== time[earlier] || unit[row] !== unit[earlier]) continue;
    const { origin, records } = table;
    const numbers = [earlier, row].map((one) => origin.numberOf(records[one]));
    throw new RepeatedRow({
      place: origin.placeOf(records[row]),
      message:
        `${unitName} "${units[unit[row]]}" has two rows for ${timeName} ${periodLabel(scale, time[row])}: ` +
        `${origin.unit}s ${numbers.join(" and ")} of ${origin.file}.`,
      fix: `Remove one of them. If ${unitName} alone does not tell the rows apart, name more columns, as in unit: ${unitName}:other.`,
    });
  }
}

const DEGREES = { lat: [-90, 90], lon: [-180, 360] } as const;

function readDegrees(key: "lat" | "lon", column: PanelColumn, derive: readonly Definition[], table: Table) {
  const expression = expressionOf(column, table);
  const { values } = asNumbers(evaluate(expression, tableFor(expression, derive, table)), expression);
  const [least, most] = DEGREES[key];
  const [row] = rowsWhere(values.length, (row) => values[row] < least || values[row] > most);
  if (row !== undefined) {
    refuse(
      table.origin.placeOf(table.records[row], column.text),
      `The panel's ${key} is ${values[row]} on ${describeRow(table, row)}, outside ${least} to ${most} degrees.`,
      "Give places in decimal degrees, and check that lat and lon are not swapped.",
    );
  }
  return values;
}

/** The rows that have a unit and a time, with their panel. A replay gives the `fitted` scale, and needs no places. */
export function placeRows(
  spec: PanelSpec,
  derive: readonly Definition[],
  whole: Table,
  warn: Warn,
  fitted?: TimeScale,
): Table & { readonly panel: Panel } {
  const [unitName, timeName] = [spec.unit.text, spec.time.text];
  const read = (expression: Expression, isKey: boolean) =>
    checked(evaluateUnchecked(expression, tableFor(expression, derive, whole), { isKey, onWarning: warn }));
  const { index: unit, levels: units } = groupRows(
    keysIn(expressionOf(spec.unit, whole)).map((key) => read(key, true)),
  );
  const times = read(expressionOf(spec.time, whole), false);

  const rows = rowsWhere(whole.rowCount, (row) => unit[row] >= 0 && !isMissing(times, row));
  const lost = whole.rowCount - rows.length;
  if (rows.length === 0) {
    refuse(spec.time.expression.span, `No row has both ${unitName} and ${timeName}.`, "Check the panel's columns.");
  }
  if (lost > 0) warn(`The panel left out ${lost} ${lost === 1 ? "row" : "rows"} without ${unitName} or ${timeName}.`);
  const { time, scale } = readTimes(times, timeName, whole, fitted);

  const table = keepRows(whole, rows);
  const kept = (values: Int32Array) => (lost > 0 ? gather(values, rows) : values);
  const [lat, lon] = (["lat", "lon"] as const).map((key) => {
    const column = spec[key];
    return column && !fitted ? readDegrees(key, column, derive, table) : undefined;
  });
  const panel = { unitName, timeName, units, unit: kept(unit), time: kept(time), scale, lat, lon };
  refuseDuplicates(table, panel);
  return { ...table, panel };
}
