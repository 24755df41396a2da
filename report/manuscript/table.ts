// A table of the page as text and numbers.
import { NO_VALUE } from "../format.ts";
import type { Column, TableProps } from "../table-props.ts";
import type { Cell, ExportedTable } from "./collector.tsx";
import { linesOf, plainText } from "./plain-text.ts";

const PRINTED_NUMBER = /^−?\d[\d,]*(\.\d+)?(e−?\d+)?$/;

export function exportTable<Row>({ caption, columns, groups }: TableProps<Row>): ExportedTable {
  const rows = groups.flatMap((group) => group.rows);
  const sections = groups.flatMap(({ heading, rows }) => rows.map(() => heading));
  const spread = [
    ...(sections.some(Boolean) ? [["Section", ...sections]] : []),
    ...columns.flatMap((column, position) => csvColumns(column, rows, position === 0)),
  ];
  return {
    caption: plainText(caption),
    headings: columns.map(({ heading }) => linesOf(heading)),
    isText: columns.map(({ isText }, position) => position === 0 || isText === true),
    groups: groups.map(({ heading, rows }) => ({
      heading,
      rows: rows.map((row) => columns.map(({ cell }) => linesOf(cell(row)))),
    })),
    cells: spread[0].map((_, at) => spread.map((column) => column[at])),
  };
}

/** Each starts with its heading. A row without numbers behind it keeps its text, in the first of them. */
function csvColumns<Row>(
  { heading, cell, values, isText }: Column<Row>,
  rows: readonly Row[],
  isFirst: boolean,
): Cell[][] {
  const shown = (row: Row): Cell => (isFirst || isText ? plainText(cell(row)) : asNumber(plainText(cell(row))));
  const numbers = rows.map((row) => values?.(row));
  const names = [...new Set(numbers.flatMap((ofRow) => Object.keys(ofRow ?? {})))];
  if (names.length === 0) return [[plainText(heading), ...rows.map(shown)]];
  return names.map((name, position) => [
    name,
    ...rows.map((row, at) => (numbers[at] ? numbers[at][name] : position === 0 ? shown(row) : undefined)),
  ]);
}

function asNumber(text: string): Cell {
  if (text === NO_VALUE) return undefined;
  return PRINTED_NUMBER.test(text) ? Number(text.replaceAll("−", "-").replaceAll(",", "")) : text;
}
