// Where each cell of a delimited text lies. Offsets take four bytes a cell, where strings would take ten times that.
import { refuse, type Span } from "../../core/problem.ts";
import type { Layout } from "./layout.ts";
import { Rows } from "./rows.ts";
import { cleanCell, type DelimitedText, decode, QUOTE } from "./text.ts";

/** A column's cells in the bytes: row r lies from `starts[first + r * stride]` up to one byte before the next entry. */
export interface CellBytes {
  readonly bytes: Uint8Array;
  readonly starts: Int32Array;
  readonly first: number;
  readonly stride: number;
}

const FIRST_ROWS = 1024;
const SPARE_ROOM = 1.25;

export class Grid {
  readonly text: DelimitedText;
  readonly layout: Layout;
  rowCount = 0;
  /** Cells after the last named column are not kept. */
  readonly width: number;
  /** For each row, where its cells start, where one more would, and its line. */
  private starts = new Int32Array(0);
  private readonly stride: number;

  constructor(text: DelimitedText, layout: Layout) {
    this.text = text;
    this.layout = layout;
    this.width = layout.names.findLastIndex((name) => name !== "") + 1;
    this.stride = this.width + 2;
    const rows = new Rows(text.bytes, layout.separator);
    while (rows.next()) {
      this.addRow(rows);
      if (this.rowCount === 0) continue;
      const { starts, stride } = this;
      this.rowCount += rows.copyPlain(starts, this.rowCount * stride, this.width);
    }
  }

  lineOf(row: number): number {
    return this.starts[row * this.stride + this.width + 1];
  }

  bytesOf(column: number): CellBytes {
    return { bytes: this.text.bytes, starts: this.starts, first: column, stride: this.stride };
  }

  cell(row: number, column: number): string {
    return cleanCell(this.written(row, column));
  }

  isQuoted(row: number, column: number): boolean {
    return (
      this.text.bytes[this.starts[row * this.stride + column]] === QUOTE ||
      this.written(row, column).trimStart().charCodeAt(0) === QUOTE
    );
  }

  /** The cells from `first` to `last`, without the spaces round them. */
  spanOf(row: number, first: number, last = first): Span {
    const at = row * this.stride;
    return this.text.spanOf(this.starts[at + first], this.starts[at + last + 1] - 1);
  }

  private written(row: number, column: number): string {
    const at = row * this.stride + column;
    return decode(this.text.bytes, this.starts[at], this.starts[at + 1] - 1);
  }

  private addRow(rows: Rows): void {
    const { width } = this;
    const { names, bodyStart } = this.layout;
    const { cellCount, starts } = rows;
    if (rows.hasBadQuote) this.refuseQuote(rows);
    if (starts[0] < bodyStart || rows.isBlankFrom(0)) return;
    if (cellCount < width || (cellCount > names.length && !rows.isBlankFrom(names.length))) this.refuseRagged(rows);
    const first = this.rowCount++ * this.stride;
    if (first === this.starts.length) this.makeRoom(rows.end);
    const all = this.starts;
    for (let column = 0; column <= width; column++) all[first + column] = starts[column];
    all[first + width + 1] = rows.line;
  }

  /** For the rows that the file will have, if the rest are as long as those up to `position`. */
  private makeRoom(position: number): void {
    const expected = (this.rowCount * this.text.bytes.length) / position;
    const room = this.rowCount === 1 ? FIRST_ROWS : Math.ceil(SPARE_ROOM * Math.max(expected, this.rowCount));
    const starts = new Int32Array(room * this.stride);
    starts.set(this.starts);
    this.starts = starts;
  }

  private refuseRagged({ cellCount: count, starts, line }: Rows): never {
    const { names, separator, headerLine } = this.layout;
    refuse(
      this.text.restOfLine(starts[0]),
      `Line ${line} has ${count} ${count === 1 ? "cell" : "cells"}, but the header on line ${headerLine} has ${names.length}.`,
      count > names.length
        ? `Put double quotes round any cell that holds a ${JSON.stringify(separator)}, or add the missing name to the header.`
        : `Give it one cell per column, with nothing between the separators for a missing value. If it is a note, delete it.`,
    );
  }

  private refuseQuote({ starts, line }: Rows): never {
    refuse(
      this.text.restOfLine(starts[0]),
      `Line ${line} opens a quote that is not closed at the end of its cell.`,
      'Close the quote, and write any quote inside a quoted cell twice, as in "5"" pipe".',
    );
  }
}
