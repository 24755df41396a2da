// Splitting a delimited text into rows and cells.
import { cleanCell, decode, LINE_FEED, QUOTE, SPACE } from "./text.ts";

const TAB = 9;
const DELETE = 127;
/** Short calls let the engine optimise the whole function, which runs faster than a loop replaced in mid-run. */
const PLAIN_ROWS_AT_ONCE = 256;

/** A cursor over the rows. A cell is quoted when a quote is its first byte, and may then hold separators and lines. */
export class Rows {
  /** Where the row's cells start, and where one more would. */
  starts = new Int32Array(64);
  cellCount = 0;
  line = 0;
  /** Whether a quote is not closed at the end of its cell. */
  hasBadQuote = false;
  /** Where the next row starts. */
  end = 0;
  private nextLine = 1;
  private readonly bytes: Uint8Array;
  private readonly separator: number;

  constructor(bytes: Uint8Array, separator: string) {
    this.bytes = bytes;
    this.separator = separator.charCodeAt(0);
  }

  /** Moves to the next row, if there is one. */
  next(): boolean {
    const { bytes, separator } = this;
    const { length } = bytes;
    let at = this.end;
    if (at >= length) return false;
    let { starts } = this;
    let count = 0;
    this.line = this.nextLine++;
    this.hasBadQuote = false;
    for (;;) {
      if (count + 2 > starts.length) starts = this.widen();
      starts[count++] = at;
      if (at < length && bytes[at] === QUOTE) at = this.afterQuoted(at);
      let byte = LINE_FEED;
      for (; at < length; at++) {
        byte = bytes[at];
        if (byte === separator || byte === LINE_FEED) break;
      }
      if (at++ >= length || byte === LINE_FEED) break;
    }
    starts[count] = at;
    this.cellCount = count;
    this.end = at;
    return true;
  }

  /**
   * Passes over the next rows while they have `width` cells and no quote, start with a visible character, and fit into
   * `into`. From `first` on, each gets its `starts` and then its line. It returns how many there were.
   */
  copyPlain(into: Int32Array, first: number, width: number): number {
    const { bytes, separator } = this;
    const stop = Math.min(into.length, first + PLAIN_ROWS_AT_ONCE * (width + 2));
    const highest = Math.max(separator, QUOTE);
    let row = first;
    let at = this.end;
    rows: while (
      row < stop &&
      at < bytes.length &&
      bytes[at] > SPACE &&
      bytes[at] < DELETE &&
      bytes[at] !== separator
    ) {
      let cell = row;
      into[cell++] = at;
      for (;;) {
        if (at === bytes.length) break rows;
        const byte = bytes[at++];
        if (byte > highest) continue;
        if (byte === LINE_FEED) break;
        if (byte === QUOTE || (byte === separator && cell === row + width)) break rows;
        if (byte === separator) into[cell++] = at;
      }
      if (cell !== row + width) break;
      into[cell] = at;
      into[cell + 1] = this.nextLine++;
      row = cell + 2;
      this.end = at;
    }
    return (row - first) / (width + 2);
  }

  cells(): string[] {
    const { bytes, starts } = this;
    return Array.from({ length: this.cellCount }, (_, at) => cleanCell(decode(bytes, starts[at], starts[at + 1] - 1)));
  }

  /** Whether the cells from `first` on hold nothing. */
  isBlankFrom(first: number): boolean {
    const { bytes, separator } = this;
    let isPlain = true;
    for (let at = this.starts[first]; at < this.end - 1; at++) {
      const byte = bytes[at];
      if (byte === separator || byte === SPACE) continue;
      if (byte > SPACE && byte < DELETE && byte !== QUOTE) return false;
      isPlain = false;
    }
    return (
      isPlain ||
      this.cells()
        .slice(first)
        .every((cell) => cell === "")
    );
  }

  private widen(): Int32Array<ArrayBuffer> {
    const wider = new Int32Array(2 * this.starts.length);
    wider.set(this.starts);
    this.starts = wider;
    return wider;
  }

  /** Past the closing quote and any spaces after it. */
  private afterQuoted(start: number): number {
    const { bytes, separator } = this;
    let at = start + 1;
    for (; at < bytes.length; at++) {
      if (bytes[at] === LINE_FEED) this.nextLine++;
      else if (bytes[at] === QUOTE && bytes[++at] !== QUOTE) {
        while (bytes[at] !== separator && (bytes[at] === SPACE || bytes[at] === TAB)) at++;
        if (at < bytes.length && bytes[at] !== separator && bytes[at] !== LINE_FEED) this.hasBadQuote = true;
        return at;
      }
    }
    this.hasBadQuote = true;
    return at;
  }
}
