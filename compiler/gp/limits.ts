// How large a table the exact method takes.
import { NUMBER_BYTES } from "../wasm/code.ts";
import { SIDE, TILE_SIZE } from "../wasm/tile-routines.ts";

/** WebAssembly's addresses reach 2 GiB here, and the inputs' panels need some of that. */
export const MOST_EXACT_BYTES = 1.8 * 2 ** 30;
/** A gradient takes about half a second here, and a posterior needs tens of thousands. */
export const MOST_ROWS_SAMPLED = 2000;
/** Past this many rows, sampling on a basis is much faster, where one is possible. */
export const MOST_ROWS_BEFORE_BASIS = 400;
export const MOST_BASIS_INPUTS = 3;

export const blocksOf = (rows: number): number => Math.ceil(rows / SIDE);

/** The numbers in the first `blocks` panels of a lower triangle. */
export const triangleSize = (blocks: number): number => (TILE_SIZE * blocks * (blocks + 1)) / 2;

/** A triangle for each factor's statistic, the Cholesky factor and its inverse, and three panels of the columns read. */
export const exactBytes = (rows: number, factors: number, columns: number): number =>
  NUMBER_BYTES * ((factors + 2) * triangleSize(blocksOf(rows)) + 3 * rows * columns);
