// A column's cells as labels, found by hashing their bytes, so that each spelling is decoded once.
import type { TextColumn } from "../../core/table.ts";
import { labelByIndex } from "../labels.ts";
import type { Cells } from "./cells.ts";

const FNV_OFFSET = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;

/** Open addressing: a slot holds a spelling's number plus 1, and at most half of the slots are used. */
function rehash(hashes: readonly number[], size: number): Int32Array {
  const slots = new Int32Array(size);
  for (let spelling = 0; spelling < hashes.length; spelling++) {
    let slot = hashes[spelling] & (size - 1);
    while (slots[slot] !== 0) slot = (slot + 1) & (size - 1);
    slots[slot] = spelling + 1;
  }
  return slots;
}

function areEqual(bytes: Uint8Array, first: number, second: number, length: number): boolean {
  for (let at = 0; at < length; at++) if (bytes[first + at] !== bytes[second + at]) return false;
  return true;
}

/** Each row's spelling, and the first row of each spelling. */
function indexSpellings({ rowCount, written }: Cells): { index: Int32Array; examples: number[] } {
  const { bytes, starts, first, stride } = written;
  const index = new Int32Array(rowCount);
  const examples: number[] = [];
  const hashes: number[] = [];
  const lengths: number[] = [];
  const places: number[] = [];
  let slots = rehash(hashes, 1024);
  for (let row = 0; row < rowCount; row++) {
    const start = starts[first + row * stride];
    const length = starts[first + row * stride + 1] - 1 - start;
    let hash = FNV_OFFSET;
    for (let at = 0; at < length; at++) hash = Math.imul(hash ^ bytes[start + at], FNV_PRIME);
    hash = (hash ^ (hash >>> 15)) & 0x3fffffff;
    let slot = hash & (slots.length - 1);
    let spelling = slots[slot] - 1;
    while (
      spelling >= 0 &&
      !(hashes[spelling] === hash && lengths[spelling] === length && areEqual(bytes, places[spelling], start, length))
    ) {
      slot = (slot + 1) & (slots.length - 1);
      spelling = slots[slot] - 1;
    }
    if (spelling < 0) {
      spelling = examples.push(row) - 1;
      hashes.push(hash);
      lengths.push(length);
      places.push(start);
      slots[slot] = spelling + 1;
      if (2 * hashes.length > slots.length) slots = rehash(hashes, 4 * slots.length);
    }
    index[row] = spelling;
  }
  return { index, examples };
}

/** An empty cell is missing. */
export function distinctCells(cells: Cells): TextColumn {
  const { index, examples } = indexSpellings(cells);
  return labelByIndex(index, examples.length, (spelling) => cells.at(examples[spelling]) || undefined);
}
