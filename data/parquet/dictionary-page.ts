// The commonest kind of Parquet page, decoded between typed arrays. The library's general code takes several times as long.

/** The widest entry that 32 bits hold at any offset within a byte. */
const WIDEST = 25;

function unpack(view: DataView, start: number, width: number, into: Int32Array, from: number, to: number): void {
  const mask = (1 << width) - 1;
  for (let at = from, bit = 0; at < to; at++, bit += width) {
    into[at] = (view.getInt32(start + (bit >>> 3), true) >>> (bit & 7)) & mask;
  }
}

/** Parquet's mixture of repeated and bit-packed runs, from `start` up to `end`. */
function readRuns(view: DataView, start: number, end: number, width: number, count: number): Int32Array {
  const values = new Int32Array(count);
  let at = start;
  for (let seen = 0; seen < count; ) {
    let header = 0;
    for (let shift = 0, byte = 128; byte >= 128; shift += 7) {
      byte = view.getUint8(at++);
      header |= (byte & 127) << shift;
    }
    const [isPacked, size] = [(header & 1) === 1, header >>> 1];
    const next = Math.min(count, seen + (isPacked ? 8 * size : size));
    if (at + Math.ceil(((isPacked ? next - seen : 1) * width) / 8) > end) throw new Error("a page is cut short");
    if (isPacked) unpack(view, at, width, values, seen, next);
    else values.fill(view.getInt32(at, true) & ((1 << width) - 1), seen, next);
    at += isPacked ? size * width : (width + 7) >>> 3;
    seen = next;
  }
  return values;
}

function lookUp(entries: Int32Array, dictionary: Float64Array, into: Float64Array): void {
  for (let at = 0; at < entries.length; at++) {
    if (entries[at] >= dictionary.length) throw new Error("a page points beyond its dictionary");
    into[at] = dictionary[entries[at]];
  }
}

/** Moves the first `count` values to the rows that are present, and makes the others NaN. */
function spread(values: Float64Array, count: number, isPresent: Int32Array): void {
  for (let row = values.length - 1, at = count; row >= 0; row--)
    values[row] = isPresent[row] ? values[--at] : Number.NaN;
}

/** Fills `into` from an uncompressed page of version 1. It returns false for entries too wide for this code. */
export function readDictionaryPage(
  page: Uint8Array,
  isOptional: boolean,
  dictionary: Float64Array,
  into: Float64Array,
): boolean {
  // Entries are read four bytes at a time, also at the very end.
  const padded = new Uint8Array(page.length + 4);
  padded.set(page);
  const view = new DataView(padded.buffer);
  const start = isOptional ? 4 + view.getUint32(0, true) : 0;
  const width = view.getUint8(start);
  if (width > WIDEST) return false;
  const levels = isOptional ? readRuns(view, 4, start, 1, into.length) : undefined;
  const isPresent = levels?.includes(0) ? levels : undefined;
  const count = isPresent ? isPresent.reduce((sum, level) => sum + level, 0) : into.length;
  lookUp(width === 0 ? new Int32Array(count) : readRuns(view, start + 1, page.length, width, count), dictionary, into);
  if (isPresent) spread(into, count, isPresent);
  return true;
}
