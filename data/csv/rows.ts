// Splitting a delimited text into rows and cells.
import { cleanCell, decode, LINE_FEED, QUOTE, SPACE } from "./text.ts";

const TAB = 9;
const DELETE = 127;
const SHORTEST_STRETCH = 16;
/** Where the separators, line ends and quotes of one stretch lie. */
const MARKS = new Int32Array(16_384);

/** Fills `MARKS` from whole groups of four bytes, and counts them. It has no branch, which would be guessed wrongly at the end of most cells. */
function findMarks(view: DataView, from: number, to: number, isMark: Uint8Array): number {
  const marks = MARKS;
  let count = 0;
  for (let at = from; at + 4 <= to; at += 4) {
    const four = view.getInt32(at, true);
    marks[count] = at;
    count = (count + isMark[four & 255]) | 0;
    marks[count] = at + 1;
    count = (count + isMark[(four >>> 8) & 255]) | 0;
    marks[count] = at + 2;
    count = (count + isMark[(four >>> 16) & 255]) | 0;
    marks[count] = at + 3;
    count = (count + isMark[four >>> 24]) | 0;
  }
  return count;
}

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
  private stretch = SHORTEST_STRETCH;
  private readonly isMark = new Uint8Array(256);
  private readonly bytes: Uint8Array;
  private readonly view: DataView;
  private readonly separator: number;

  constructor(bytes: Uint8Array, separator: string) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.separator = separator.charCodeAt(0);
    for (const byte of [this.separator, LINE_FEED, QUOTE]) this.isMark[byte] = 1;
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
    // A row that is not plain is often followed by another, so the stretch searched starts short and doubles.
    const stop = Math.min(bytes.length, this.end + this.stretch);
    const count = findMarks(this.view, this.end, stop, this.isMark);
    const stride = width + 2;
    let row = first;
    let start = this.end;
    let mark = 0;
    rows: for (; row < into.length && mark + width <= count; row += stride, mark += width) {
      if (bytes[start] <= SPACE || bytes[start] >= DELETE || bytes[start] === separator) break;
      into[row] = start;
      for (let cell = 1; cell <= width; cell++) {
        const at = MARKS[mark + cell - 1];
        if (bytes[at] !== (cell < width ? separator : LINE_FEED)) break rows;
        into[row + cell] = at + 1;
      }
      start = into[row + width];
      into[row + width + 1] = this.nextLine++;
    }
    this.end = start;
    this.stretch = mark + width > count ? Math.min(2 * this.stretch, MARKS.length) : SHORTEST_STRETCH;
    return (row - first) / stride;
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
