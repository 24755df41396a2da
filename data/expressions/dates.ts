// Taking dates apart and putting them together. The readers turn every date into ISO text, whose parts have fixed places.
import { refuse } from "../../core/problem.ts";
import type { UncheckedColumn } from "../../core/table.ts";
import type { Call } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import { describeRow } from "../columns.ts";
import { readDate } from "../csv/date-spellings.ts";
import { indexRows, tuplesOf } from "../groups.ts";
import { labelByIndex, valuesByLabel, withLabelFaults } from "../labels.ts";
import { inheritFaults } from "./faults.ts";
import { bindArguments, numbersOf, type Scope } from "./scope.ts";

function datePart(start: number, end: number, fromDigits = (value: number) => value) {
  return (call: Call, scope: Scope): UncheckedColumn => {
    const [date] = bindArguments(call, { positional: ["date"] }).map(scope.evaluate);
    if (date.kind === "number" || !date.labels.every((label) => /^\d{4}-\d\d/.test(label) && label.length >= end)) {
      refuse(
        call.span,
        `${call.callee.text}() needs dates that have a ${call.callee.text}.`,
        "Give it a column of dates, such as 2013-01-31.",
      );
    }
    const parts = date.labels.map((label) => fromDigits(Number(label.slice(start, end))));
    return { kind: "number", values: valuesByLabel(date, parts), faults: date.faults };
  };
}

function dateFromParts(call: Call, scope: Scope): UncheckedColumn {
  const given = bindArguments(call, { positional: ["year", "month", "day"], required: 2 }).filter(Boolean);
  const parts = given.map((part) => numbersOf(part, scope));
  const groups = indexRows(parts);
  const written = tuplesOf(groups, parts).map((tuple) => tuple.join("-"));
  const dates = labelByIndex(
    groups.index,
    groups.count,
    (at) => readDate(written[at], "day first") ?? `(${written[at]})`,
  );
  const column = withLabelFaults(
    dates,
    (label) => label.startsWith("("),
    (row, label) => () => ({
      message: `${printExpression(call)} is no date on ${describeRow(scope.table, row)} ${label}.`,
      fix: "Give a year of four digits, a month from 1 to 12 and, if any, a day of that month.",
      place: call.span,
    }),
  );
  // The labels of the faults go, so that year() and month() see dates alone.
  const labelled = labelByIndex(column.codes, column.labels.length, (code) =>
    column.labels[code].startsWith("(") ? undefined : column.labels[code],
  );
  return inheritFaults({ ...labelled, faults: column.faults }, parts);
}

export const DATE_FUNCTIONS = {
  year: datePart(0, 4),
  quarter: datePart(5, 7, (month) => Math.ceil(month / 3)),
  month: datePart(5, 7),
  day: datePart(8, 10),
  date: dateFromParts,
};
