// A delimited file as UTF-8 bytes whose lines end in a line feed. Only cells that are needed as text are ever decoded.
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { refuse, type Source, type Span } from "../../core/problem.ts";
import { once } from "../columns.ts";

export const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
export const SPACE = 32;
export const QUOTE = 34;

// A message marks its place in the whole text, and V8 cannot hold a string of more than 2²⁹ characters.
const MOST_BYTES = 500_000_000;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Normalising makes one label of the two ways to write an accent. */
export const decode = (bytes: Uint8Array, start: number, end: number): string =>
  decoder.decode(bytes.subarray(start, end)).normalize();

/** A cell without its surrounding spaces and quotes. */
export function cleanCell(written: string): string {
  const cell = written.trim();
  const isQuoted = cell.length > 1 && cell[0] === '"' && cell.endsWith('"');
  return isQuoted ? cell.slice(1, -1).replaceAll('""', '"').trim() : cell;
}

/** One kind of line end, also in a file that mixes them. */
function withLineFeeds(bytes: Uint8Array): Uint8Array {
  const plain = new Uint8Array(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    plain[length++] = byte === CARRIAGE_RETURN ? LINE_FEED : byte;
    if (byte !== CARRIAGE_RETURN) continue;
    if (bytes[at + 1] === CARRIAGE_RETURN) at++;
    if (bytes[at + 1] === LINE_FEED) at++;
  }
  return plain.subarray(0, length);
}

function asUtf8(file: string, original: Uint8Array): Uint8Array {
  if (original.length > MOST_BYTES) {
    refuse(
      { file },
      `${file} is larger than 500 MB, the limit for text files.`,
      "Export only the columns that the models use, or save it as Parquet.",
    );
  }
  const isUtf16 = original[0] + original[1] === 0xfe + 0xff;
  let bytes = isUtf16 ? new TextEncoder().encode(legacyHookDecode(original, "utf-8")) : original;
  while (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) bytes = bytes.subarray(3);
  if (bytes.indexOf(0) >= 0) {
    refuse(
      { file },
      `${file} is neither UTF-8 text nor a Stata or Parquet file.`,
      'Save the table as CSV in UTF-8: in Excel, choose "CSV UTF-8".',
    );
  }
  if (bytes.indexOf(CARRIAGE_RETURN) >= 0) return withLineFeeds(bytes);
  // Node's Buffer searches faster, but the loops over bytes should meet one class alone.
  return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
}

export class DelimitedText {
  readonly file: string;
  readonly bytes: Uint8Array;
  private readonly source: () => Source;

  constructor(file: string, original: Uint8Array) {
    const bytes = asUtf8(file, original);
    this.file = file;
    this.bytes = bytes;
    this.source = once(() => ({ name: file, text: decode(bytes, 0, bytes.length) }));
  }

  /** The bytes from `start` up to `end`, without the spaces round them. */
  spanOf(start: number, end: number): Span {
    const written = decode(this.bytes, start, end);
    const first = decode(this.bytes, 0, start).length + written.length - written.trimStart().length;
    return { source: this.source(), start: first, end: first + written.trim().length };
  }

  /** From `start` to the end of its line. */
  restOfLine(start: number): Span {
    const end = this.bytes.indexOf(LINE_FEED, start);
    return this.spanOf(start, end < 0 ? this.bytes.length : end);
  }
}
