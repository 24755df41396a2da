// Draws as CSV that R's posterior reads, formatted a slice at a time.
import { MOST_BYTES_EXACT, MOST_BYTES_ROUNDED, writeExact, writeRounded } from "./decimal.ts";
import type { Draws } from "./fit.ts";

const COMMA = 0x2c;
const NEWLINE = 0x0a;
/** Draws are stored by column and written by row, so they are turned in tiles that stay in the cache. */
const TILE_ROWS = 16;
/** Eight digits resolve 10⁻⁴ of a spread that is this share of the values' size. A narrower column is written exactly. */
const LEAST_RELATIVE_SPREAD = 1e-3;
const DRAWS_PROBED = 8;
const MOST_BYTES_FOR_COUNTERS = 36;

/** The first line of the file, with its line break. */
export function drawsHeader(names: readonly string[]): string {
  const quoted = names.map((name) => (/[",\s]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name));
  return `${[".chain", ".iteration", ".draw", ...quoted].join(",")}\n`;
}

/**
 * The lines of the draws from `from` up to but not including `to`, counted from 0 over all chains. The slices of a
 * file join to the same bytes however it is cut. The result views the start of a buffer of its own.
 */
export function formatDraws(draws: Draws, from: number, to: number): Uint8Array {
  const { perChain, values } = draws;
  const total = draws.chains * perChain;
  const columns = draws.names.length;
  const isExact = Uint8Array.from(draws.names, (_, column) => +isNarrow(values, column * total, total));
  const mostPerLine = isExact.reduce(
    (sum, exact) => sum + 1 + (exact ? MOST_BYTES_EXACT : MOST_BYTES_ROUNDED),
    MOST_BYTES_FOR_COUNTERS,
  );
  const out = new DataView(new ArrayBuffer((to - from) * mostPerLine));
  const tile = new Float64Array(TILE_ROWS * columns);
  let at = 0;
  for (let first = from; first < to; first += TILE_ROWS) {
    const rows = Math.min(TILE_ROWS, to - first);
    fillTile(values, first, total, rows, columns, tile);
    for (let row = 0; row < rows; row++) {
      const draw = first + row;
      at = writeExact(out, at, Math.floor(draw / perChain) + 1);
      out.setUint8(at, COMMA);
      at = writeExact(out, at + 1, (draw % perChain) + 1);
      out.setUint8(at, COMMA);
      at = writeExact(out, at + 1, draw + 1);
      at = writeCells(out, at, tile, row * columns, isExact);
      out.setUint8(at++, NEWLINE);
    }
  }
  return new Uint8Array(out.buffer, 0, at);
}

/** Judged from draws spread evenly over all chains, which are the same for every slice. */
function isNarrow(values: Float64Array, start: number, total: number): boolean {
  let least = values[start];
  let most = least;
  for (let probe = 1; probe < DRAWS_PROBED; probe++) {
    const value = values[start + Math.floor((probe * total) / DRAWS_PROBED)];
    if (value < least) least = value;
    if (value > most) most = value;
  }
  return most - least < LEAST_RELATIVE_SPREAD * Math.abs(most);
}

function fillTile(
  values: Float64Array,
  first: number,
  total: number,
  rows: number,
  columns: number,
  tile: Float64Array,
): void {
  for (let column = 0; column < columns; column++) {
    const start = column * total + first;
    for (let row = 0; row < rows; row++) tile[row * columns + column] = values[start + row];
  }
}

function writeCells(out: DataView, start: number, tile: Float64Array, firstCell: number, isExact: Uint8Array): number {
  let at = start;
  for (let column = 0; column < isExact.length; column++) {
    out.setUint8(at, COMMA);
    const cell = firstCell + column;
    at = isExact[column] ? writeExact(out, at + 1, tile[cell]) : writeRounded(out, at + 1, tile, cell);
  }
  return at;
}
