// Finding a delimited text's separator and its header, from its first rows.
import { refuse } from "../../core/problem.ts";
import { looksNumeric } from "./number-spellings.ts";
import { Rows } from "./rows.ts";
import { type DelimitedText, decode, QUOTE } from "./text.ts";

export interface Layout {
  readonly separator: string;
  /** One per cell of a row. An unnamed column, such as R's row names, has "". */
  readonly names: readonly string[];
  readonly headerStart: number;
  readonly headerLine: number;
  readonly bodyStart: number;
  /** Whether lines with something in them were skipped above the header. */
  readonly hasTitle: boolean;
}

interface SampleRow {
  readonly cells: readonly string[];
  readonly start: number;
  readonly end: number;
  readonly line: number;
}

// The comma comes last, because it also occurs as a decimal mark in files that use the others.
const SEPARATORS = ["\t", ";", "|", ","];
const SAMPLE_ROWS = 60;
const EXCEL_DECLARATION = /^"?sep=([\t !#-~])"?[,;\t]*\n/i;
const OPENING_BYTES = 10_000;

function sampleRows(bytes: Uint8Array, from: number, separator: string): SampleRow[] {
  const sample: SampleRow[] = [];
  const rows = new Rows(bytes, separator);
  while (sample.length < SAMPLE_ROWS && rows.next()) {
    const { starts, end, line } = rows;
    if (starts[0] >= from && !rows.isBlankFrom(0)) sample.push({ cells: rows.cells(), start: starts[0], end, line });
  }
  return sample;
}

/** How many rows share the commonest width above one cell. A separator must split the last rows or most rows. */
function agreement(rows: readonly SampleRow[]): number {
  const widths = rows.map((row) => row.cells.length).filter((width) => width > 1);
  const endsSplit = rows.slice(-2).every((row) => row.cells.length > 1);
  if (2 * widths.length < rows.length && !endsSplit) return 0;
  return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
}

function chooseSeparator(bytes: Uint8Array): string {
  const scores = SEPARATORS.map((separator) => agreement(sampleRows(bytes, 0, separator)));
  const best = Math.max(...scores);
  if (best > 0) return SEPARATORS[scores.indexOf(best)];
  // R's write.table separates with spaces. Numbers tell such a file from a single column of phrases.
  const spaced = sampleRows(bytes, 0, " ");
  const isSpaced = spaced.every((row) => row.cells.length > 1) && spaced.some((row) => row.cells.some(looksNumeric));
  return isSpaced ? " " : ",";
}

/** The first cell always counts, because R and pandas leave the name of their index column empty. */
const filledCells = ({ cells }: SampleRow): number => cells.filter((cell, at) => at === 0 || cell !== "").length;

/** A title fills at most half of a usual row, or less than the row of words under it. */
function findHeader(rows: readonly SampleRow[]): number {
  const filled = rows.map(filledCells);
  const usual = filled.toSorted((a, b) => a - b)[filled.length >> 1];
  return rows.findIndex((_, at) => {
    const next = rows[at + 1];
    const isAboveHeader = next && filled[at + 1] > filled[at] && !next.cells.some(looksNumeric);
    return 2 * filled[at] > usual && !isAboveHeader;
  });
}

/** R's write.table starts each row with a quoted row name, for which its header has no cell. */
function hasBareRowNames(bytes: Uint8Array, header: SampleRow, body: readonly SampleRow[]): boolean {
  return (
    new Set(body.map((row) => row.cells[0])).size === body.length &&
    body.every((row) => row.cells.length === header.cells.length + 1 && bytes[row.start] === QUOTE) &&
    body.some((row) => row.cells.at(-1) !== "")
  );
}

export function findLayout(text: DelimitedText): Layout {
  const { file, bytes } = text;
  const declaration = EXCEL_DECLARATION.exec(decode(bytes, 0, OPENING_BYTES));
  const separator = declaration?.[1] ?? chooseSeparator(bytes);
  const rows = sampleRows(bytes, declaration?.[0].length ?? 0, separator);
  if (rows.length === 0) {
    refuse({ file }, `${file} is empty.`, "Point data at a table with a header and at least one row.");
  }
  const position = findHeader(rows);
  const header = rows[position];
  if (header.cells.every((cell) => cell === "" || looksNumeric(cell))) {
    refuse(
      text.spanOf(header.start, header.end - 1),
      `The first full row of ${file} holds numbers, not column names.`,
      "Start the file with a header that has one name for each cell of a row.",
    );
  }
  const names = hasBareRowNames(bytes, header, rows.slice(position + 1)) ? ["", ...header.cells] : header.cells;
  return {
    separator,
    names,
    headerStart: header.start,
    headerLine: header.line,
    bodyStart: header.end,
    hasTitle: position > 0,
  };
}
