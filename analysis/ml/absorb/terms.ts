// The absorbed terms as one sparse design Z, whose columns are each term's intercepts and then its trends.
import type { Block, Model } from "../../../compiler/model/model.ts";
import type { AbsorbedTerm, Channels } from "../fit.ts";
import { addBothToRows, addProductToLevels, addToLevels, addToRows } from "../row-loops.ts";

export interface NamedTerm extends AbsorbedTerm {
  /** As in `fe(region)`. */
  readonly label: string;
  readonly block: Block;
}

/** One value per level of a term. */
export interface Effect {
  readonly term: AbsorbedTerm;
  /** Its place in a vector of levels. */
  readonly start: number;
  /** Whether it belongs to the widest term, which is solved for exactly. */
  readonly isLeading: boolean;
  /** A trend is measured from its weighted mean in each level, which makes it orthogonal to the intercept. */
  readonly trend?: { readonly values: Float64Array; readonly centres: Float64Array };
}

function termOf(block: Block, channel: number): NamedTerm {
  const { name, levels, index } = block.grouping;
  const trend = block.effects.at(1);
  const label = trend ? `fe(${name}, trend = ${trend.label})` : `fe(${name})`;
  return { channel, size: levels.length, index, trend: trend?.values, label, block };
}

/** A term of a later predictor carries that parameter's name. */
export const termsOf = ({ predictors }: Model): NamedTerm[] =>
  predictors.flatMap(({ blocks, parameter }, channel) =>
    blocks
      .map((block) => termOf(block, channel))
      .map((term) => (channel === 0 ? term : { ...term, label: `${term.label} of ${parameter}` })),
  );

export const widthOf = ({ size, trend }: AbsorbedTerm): number => (trend ? 2 * size : size);

/** Where each term starts in a vector of levels, and then the vector's length. */
export function startsOf(terms: readonly AbsorbedTerm[]): number[] {
  const starts = [0];
  for (const [at, term] of terms.entries()) starts.push(starts[at] + widthOf(term));
  return starts;
}

export const zeroLevels = (terms: readonly AbsorbedTerm[]): Float64Array =>
  new Float64Array(startsOf(terms)[terms.length]);

/** Z′ × rows */
export function collect(terms: readonly AbsorbedTerm[], rows: Channels): Float64Array {
  const starts = startsOf(terms);
  const levels = zeroLevels(terms);
  for (const [at, { channel, size, index, trend }] of terms.entries()) {
    const values = rows[channel];
    if (!values) continue;
    addToLevels(levels.subarray(starts[at]), index, values);
    if (trend) addProductToLevels(levels.subarray(starts[at] + size), index, values, trend);
  }
  return levels;
}

/** rows += factor × Z × levels, in the channels that `rows` has. */
export function spread(terms: readonly AbsorbedTerm[], levels: Float64Array, factor: number, rows: Channels): void {
  const starts = startsOf(terms);
  for (let at = 0; at < terms.length; at++) {
    const { channel, size, index, trend } = terms[at];
    const values = rows[channel];
    if (!values) continue;
    const [own, next] = [levels.subarray(starts[at]), terms.at(at + 1)];
    if (next?.channel === channel && !trend && !next.trend) {
      at++;
      addBothToRows(values, factor, own, index, levels.subarray(starts[at]), next.index);
      continue;
    }
    addToRows(values, factor, own, index);
    if (trend) addToRows(values, factor, levels.subarray(starts[at] + size), index, trend);
  }
}

/** How many rows each level has, of those that `isUsed` marks. */
export function rowsByLevel({ size, index }: Pick<AbsorbedTerm, "size" | "index">, isUsed?: Uint8Array): Int32Array {
  const counts = new Int32Array(size);
  if (isUsed) for (let row = 0; row < index.length; row++) counts[index[row]] += isUsed[row];
  else for (let row = 0; row < index.length; row++) counts[index[row]]++;
  return counts;
}

function markLevels(marks: Uint8Array, index: Int32Array): Uint8Array {
  for (let row = 0; row < index.length; row++) marks[index[row]] = 1;
  return marks;
}

/** How many levels have a row. Marking is faster than counting, where each sorted row waits for the last. */
export const levelsInUse = (term: Pick<AbsorbedTerm, "size" | "index">, isUsed?: Uint8Array): number =>
  countNonzero(isUsed ? rowsByLevel(term, isUsed) : markLevels(new Uint8Array(term.size), term.index));

export function countNonzero(counts: Int32Array | Uint8Array): number {
  let count = 0;
  for (let at = 0; at < counts.length; at++) if (counts[at] !== 0) count++;
  return count;
}
