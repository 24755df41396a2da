// Finding a delimited text's separator and its header, from its first rows.
import Papa from "papaparse";
import { refuse, type Source } from "../../core/problem.ts";
import { looksNumeric } from "./number-spellings.ts";

export interface Layout {
  readonly separator: string;
  /** One per cell of a row. An unnamed column, such as R's row names, has "". */
  readonly names: readonly string[];
  readonly headerStart: number;
  readonly bodyStart: number;
  /** Whether lines with something in them were skipped above the header. */
  readonly hasTitle: boolean;
}

interface SampleRow {
  readonly cells: readonly string[];
  readonly start: number;
  readonly end: number;
}

// The comma comes last, because it also occurs as a decimal mark in files that use the others.
const SEPARATORS = ["\t", ";", "|", ","];
const SAMPLE_ROWS = 60;
const EXCEL_DECLARATION = /^"?sep=([^"\n])"?[,;\t]*\n/i;

/** A cell without its surrounding spaces and quotes. */
export function cleanCell(written: string): string {
  const cell = written.trim();
  const isQuoted = cell.length > 1 && cell[0] === '"' && cell.endsWith('"');
  return isQuoted ? cell.slice(1, -1).replaceAll('""', '"').trim() : cell;
}

/** Visits the rows until `visit` returns false. The text's lines end in a line feed alone. */
export function visitRows(
  text: string,
  separator: string,
  visit: (cells: string[], start: number, end: number, hasBadQuote: boolean) => boolean,
): void {
  let start = 0;
  Papa.parse<string[]>(text, {
    delimiter: separator,
    newline: "\n",
    // The "fast" mode splits the whole text into lines first, which is slower and holds them all in memory.
    fastMode: false,
    step: ({ data, errors, meta }, parser) => {
      const end = meta.cursor;
      if (!visit(data, start, end, errors.length > 0)) parser.abort();
      start = end;
    },
  });
}

function sampleRows(text: string, from: number, separator: string): SampleRow[] {
  const rows: SampleRow[] = [];
  visitRows(text, separator, (written, start, end) => {
    const cells = written.map(cleanCell);
    if (start >= from && cells.some((cell) => cell !== "")) rows.push({ cells, start, end });
    return rows.length < SAMPLE_ROWS;
  });
  return rows;
}

/** How many rows share the commonest width above one cell. A separator must split the last rows or most rows. */
function agreement(rows: readonly SampleRow[]): number {
  const widths = rows.map((row) => row.cells.length).filter((width) => width > 1);
  const endsSplit = rows.slice(-2).every((row) => row.cells.length > 1);
  if (2 * widths.length < rows.length && !endsSplit) return 0;
  return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
}

function chooseSeparator(text: string): string {
  const scores = SEPARATORS.map((separator) =>
    text.includes(separator) ? agreement(sampleRows(text, 0, separator)) : 0,
  );
  const best = Math.max(...scores);
  if (best > 0) return SEPARATORS[scores.indexOf(best)];
  // R's write.table separates with spaces. Numbers tell such a file from a single column of phrases.
  const spaced = sampleRows(text, 0, " ");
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
function hasBareRowNames(text: string, header: SampleRow, body: readonly SampleRow[]): boolean {
  return (
    new Set(body.map((row) => row.cells[0])).size === body.length &&
    body.every((row) => row.cells.length === header.cells.length + 1 && text[row.start] === '"') &&
    body.some((row) => row.cells.at(-1) !== "")
  );
}

export function findLayout(source: Source): Layout {
  const { name: file, text } = source;
  const declaration = EXCEL_DECLARATION.exec(text);
  const separator = declaration?.[1] ?? chooseSeparator(text);
  const rows = sampleRows(text, declaration?.[0].length ?? 0, separator);
  if (rows.length === 0) {
    refuse({ file }, `${file} is empty.`, "Point data at a table with a header and at least one row.");
  }
  const position = findHeader(rows);
  const header = rows[position];
  if (header.cells.every((cell) => cell === "" || looksNumeric(cell))) {
    refuse(
      { source, start: header.start, end: header.start + text.slice(header.start, header.end).trimEnd().length },
      `The first full row of ${file} holds numbers, not column names.`,
      "Start the file with a header that has one name for each cell of a row.",
    );
  }
  const names = hasBareRowNames(text, header, rows.slice(position + 1)) ? ["", ...header.cells] : header.cells;
  return { separator, names, headerStart: header.start, bodyStart: header.end, hasTitle: position > 0 };
}
