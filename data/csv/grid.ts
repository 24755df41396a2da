// Where each cell of a delimited text lies. Offsets take four bytes a cell, where strings would take ten times that.
import { refuse, type Source, type Span } from "../../core/problem.ts";
import { cleanCell, type Layout, visitRows } from "./layout.ts";

const QUOTE = 34;

function countOf(character: string, text: string, end = text.length): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0 && at < end; at = text.indexOf(character, at + 1)) count++;
  return count;
}

const isBlank = (cell: string): boolean => cell.trim() === "";

export class Grid {
  readonly source: Source;
  readonly layout: Layout;
  rowCount = 0;
  /** Cells after the last named column are not kept. */
  readonly width: number;
  /** For each row, where its cells start, and where one more would. */
  private readonly starts: Int32Array;
  private readonly lines: number[] = [];

  constructor(source: Source, layout: Layout) {
    this.source = source;
    this.layout = layout;
    this.width = layout.names.findLastIndex((name) => name !== "") + 1;
    const { text } = source;
    // Each cell takes a character, which bounds the size when most lines are empty.
    const mostRows = Math.min(countOf("\n", text), Math.ceil(text.length / this.width)) + 1;
    this.starts = new Int32Array(mostRows * (this.width + 1));
    let line = 1;
    visitRows(text, layout.separator, (cells, start, end, hasBadQuote) => {
      if (hasBadQuote) this.refuseQuote(start);
      if (start >= layout.bodyStart && !cells.every(isBlank)) this.addRow(cells, start, end, line);
      for (let at = text.indexOf("\n", start); at >= 0; at = text.indexOf("\n", at + 1)) {
        line++;
        if (at + 1 >= end) break;
      }
      return true;
    });
  }

  lineAt(offset: number): number {
    return countOf("\n", this.source.text, offset) + 1;
  }

  lineOf(row: number): number {
    return this.lines[row];
  }

  cell(row: number, column: number): string {
    return cleanCell(this.written(row, column));
  }

  isQuoted(row: number, column: number): boolean {
    return this.written(row, column).trimStart().charCodeAt(0) === QUOTE;
  }

  /** The cells from `first` to `last`, without the spaces round them. */
  spanOf(row: number, first: number, last = first): Span {
    const at = row * (this.width + 1);
    const written = this.source.text.slice(this.starts[at + first], this.starts[at + last + 1] - 1);
    const start = this.starts[at + first] + written.length - written.trimStart().length;
    return { source: this.source, start, end: start + written.trim().length };
  }

  /** From `start` to the end of its line. */
  restOfLine(start: number): Span {
    const end = this.source.text.indexOf("\n", start);
    return { source: this.source, start, end: end < 0 ? this.source.text.length : end };
  }

  private written(row: number, column: number): string {
    const at = row * (this.width + 1) + column;
    return this.source.text.slice(this.starts[at], this.starts[at + 1] - 1);
  }

  private addRow(cells: readonly string[], start: number, end: number, line: number): void {
    const { names, separator } = this.layout;
    if (cells.length < this.width || (cells.length > names.length && !cells.slice(names.length).every(isBlank))) {
      this.refuseRagged(cells.length, start, line);
    }
    const { text } = this.source;
    const first = this.rowCount * (this.width + 1);
    let at = start;
    for (let column = 0; column < this.width; column++) {
      this.starts[first + column] = at;
      const cell = cells[column];
      if (text.charCodeAt(at) !== QUOTE) at += cell.length + 1;
      else if (column === cells.length - 1) at = text[end - 1] === "\n" ? end : end + 1;
      // The parser has removed the outer quotes and any spaces after them, and halved the inner ones.
      else at = text.indexOf(separator, at + cell.length + 2 + countOf('"', cell)) + 1;
    }
    this.starts[first + this.width] = at;
    this.lines.push(line);
    this.rowCount++;
  }

  private refuseRagged(count: number, start: number, line: number): never {
    const { names, separator, headerStart } = this.layout;
    refuse(
      this.restOfLine(start),
      `Line ${line} has ${count} ${count === 1 ? "cell" : "cells"}, but the header on line ${this.lineAt(headerStart)} has ${names.length}.`,
      count > names.length
        ? `Put double quotes round any cell that holds a ${JSON.stringify(separator)}, or add the missing name to the header.`
        : `Give it one cell per column, with nothing between the separators for a missing value. If it is a note, delete it.`,
    );
  }

  private refuseQuote(start: number): never {
    refuse(
      this.restOfLine(start),
      `Line ${this.lineAt(start)} opens a quote that is not closed at the end of its cell.`,
      'Close the quote, and write any quote inside a quoted cell twice, as in "5"" pipe".',
    );
  }
}
