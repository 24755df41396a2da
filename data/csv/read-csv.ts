// Reading delimited text into a table whose columns are typed on first use.
import { refuse } from "../../core/problem.ts";
import type { LazyColumn, Origin, Table } from "../../core/table.ts";
import { allRows, fileTable, lazyColumn, once } from "../columns.ts";
import type { Cells } from "./cells.ts";
import { Grid } from "./grid.ts";
import { findLayout } from "./layout.ts";
import { type DecimalMark, provenMark } from "./number-spellings.ts";
import { DelimitedText } from "./text.ts";
import { labelColumn, typeColumn } from "./type-column.ts";

const ROWS_SEARCHED_FOR_MARKS = 200;

/** A spreadsheet's row of totals is the last one, and the only one that starts with the word. */
function endsWithTotals(grid: Grid): boolean {
  const last = grid.rowCount - 1;
  if (last < 2) return false;
  const cells = Array.from({ length: grid.width }, (_, column) => grid.cell(last, column));
  const column = cells.findIndex((cell) => cell !== "");
  if (!/^(?:grand )?totals?:?$/i.test(cells[column])) return false;
  return allRows(last).every((row) => grid.cell(row, column) !== cells[column]);
}

function provenMarks(grid: Grid): DecimalMark[] {
  const marks = new Set<DecimalMark | undefined>();
  for (let row = 0; row < Math.min(grid.rowCount, ROWS_SEARCHED_FOR_MARKS); row++) {
    for (let column = 0; column < grid.width; column++) marks.add(provenMark(grid.cell(row, column)));
  }
  return [...marks].filter((mark) => mark !== undefined);
}

/** Settles 1.234 and 1,234 by the file's other numbers. Without any, only a point in a file without semicolons is safe. */
function markOfFile(grid: Grid): Cells["fileMark"] {
  const proven = once(() => provenMarks(grid));
  const { separator } = grid.layout;
  return (unclear) => {
    const hasPoint = unclear.includes(".");
    if (proven().length === 0) return hasPoint && separator !== ";" ? "." : undefined;
    // One label such as "1,2" must not turn 1.234 into a thousand in an ordinary comma-separated file.
    if (hasPoint && separator === "," && proven().includes(",")) return proven().includes(".") ? "." : undefined;
    return proven().length === 1 ? proven()[0] : undefined;
  };
}

function unusableColumn(grid: Grid, message: string, fix: string): LazyColumn {
  const raise = () => refuse(grid.text.restOfLine(grid.layout.headerStart), message, fix);
  return lazyColumn(raise, raise);
}

function namedColumns(grid: Grid, rowCount: number): Map<string, LazyColumn> {
  const columns = new Map<string, LazyColumn>();
  const fileMark = markOfFile(grid);
  for (const [position, name] of grid.layout.names.entries()) {
    if (name === "") continue;
    const cells: Cells = {
      name,
      rowCount,
      written: grid.bytesOf(position),
      at: (row) => grid.cell(row, position),
      isQuoted: (row) => grid.isQuoted(row, position),
      lineOf: (row) => grid.lineOf(row),
      spanOf: (row) => grid.spanOf(row, position),
      fileMark,
    };
    columns.set(
      name,
      columns.has(name)
        ? unusableColumn(grid, `More than one column is named "${name}".`, "Give each its own name in the header.")
        : lazyColumn(
            () => typeColumn(cells),
            () => labelColumn(cells),
          ),
    );
  }
  return columns;
}

function originOf(grid: Grid, rowCount: number): Origin {
  const { names, hasTitle, headerLine } = grid.layout;
  const { file } = grid.text;
  const notes: string[] = [];
  if (hasTitle) notes.push(`The header of ${file} is on line ${headerLine}; the lines above it were skipped.`);
  if (rowCount < grid.rowCount) notes.push(`Line ${grid.lineOf(rowCount)} of ${file} holds totals, and was skipped.`);
  if (names.some((name) => name.includes("\ufffd"))) {
    notes.push(`Some column names in ${file} are not UTF-8 text. To use them, save the file as UTF-8.`);
  }
  return {
    file,
    unit: "line",
    notes,
    numberOf: (record) => grid.lineOf(record),
    placeOf: (record, column) => {
      const position = column ? names.indexOf(column) : -1;
      return position < 0 ? grid.spanOf(record, 0, grid.width - 1) : grid.spanOf(record, position);
    },
  };
}

export function readCsv(file: string, bytes: Uint8Array): Table {
  const text = new DelimitedText(file, bytes);
  const grid = new Grid(text, findLayout(text));
  const rowCount = grid.rowCount - (endsWithTotals(grid) ? 1 : 0);
  return fileTable(rowCount, namedColumns(grid, rowCount), originOf(grid, rowCount));
}
