// Z′HZ for the absorbed terms: a diagonal, and a list of entries for each pair of effects from different terms.
import type { AbsorbedTerm, Curvature } from "../fit.ts";
import { addProductToLevels, addToLevels, addToRows, type ByRow, product } from "../row-loops.ts";
import { startsOf, widthOf } from "./terms.ts";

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

export interface Side {
  readonly effect: Effect;
  readonly index: Int32Array;
}

/** Entries may repeat, and then add up. Only the first side can be leading. */
export interface Coupling {
  readonly sides: readonly [Side, Side];
  readonly weights: ByRow;
}

export interface NormalMatrix {
  readonly effects: readonly Effect[];
  /** 0 for a level that the rows say nothing about. */
  readonly diagonal: Float64Array;
  readonly couplings: readonly Coupling[];
}

/** What rounding leaves of the variation of a trend that is constant in a level. */
const CONSTANT_TREND = 1e-24;

function centredTrend({ size, index }: AbsorbedTerm, trend: Float64Array, weights: ByRow, diagonal: Float64Array) {
  const centres = new Float64Array(size);
  addToLevels(centres, index, product(weights, trend));
  for (let level = 0; level < size; level++) centres[level] = diagonal[level] ? centres[level] / diagonal[level] : 0;
  const values = trend.slice();
  addToRows(values, -1, centres, index);
  const squares = diagonal.subarray(size, 2 * size);
  addProductToLevels(squares, index, product(weights, values), values);
  for (let level = 0; level < size; level++) {
    if (Math.abs(squares[level]) <= CONSTANT_TREND * Math.abs(diagonal[level]) * centres[level] ** 2)
      squares[level] = 0;
  }
  return { values, centres };
}

function tabulate(table: Float64Array, across: number, first: Int32Array, second: Int32Array, weights: ByRow): void {
  if (typeof weights === "number") {
    for (let row = 0; row < first.length; row++) table[first[row] * across + second[row]] += weights;
  } else for (let row = 0; row < first.length; row++) table[first[row] * across + second[row]] += weights[row];
}

/** With few pairs of levels, a table of them is shorter than the rows. */
function coupled(first: Effect, second: Effect, weights: ByRow): Coupling {
  let [firstIndex, secondIndex] = [first.term.index, second.term.index];
  const across = second.term.size;
  const cells = first.term.size * across;
  const table = 2 * cells <= firstIndex.length ? new Float64Array(cells) : undefined;
  if (table) {
    tabulate(table, across, firstIndex, secondIndex, weights);
    [firstIndex, secondIndex] = [new Int32Array(cells), new Int32Array(cells)];
    for (let cell = 0; cell < cells; cell++) {
      firstIndex[cell] = Math.floor(cell / across);
      secondIndex[cell] = cell % across;
    }
  }
  const sides = [
    { effect: first, index: firstIndex },
    { effect: second, index: secondIndex },
  ] as const;
  return { sides, weights: table ?? weights };
}

/** It leaves out the terms of a channel whose curvature is the number 0. */
export function normalMatrix(terms: readonly AbsorbedTerm[], curvature: Curvature): NormalMatrix {
  const starts = startsOf(terms);
  const diagonal = new Float64Array(starts[terms.length]);
  const widestFirst = [...terms.entries()]
    .filter(([, { channel }]) => curvature[channel][channel] !== 0)
    .sort(([, a], [, b]) => widthOf(b) - widthOf(a));

  const effects = widestFirst.flatMap(([at, term], position): Effect[] => {
    const own = diagonal.subarray(starts[at]);
    const weights = curvature[term.channel][term.channel];
    addToLevels(own, term.index, weights);
    const intercept = { term, start: starts[at], isLeading: position === 0 };
    if (!term.trend) return [intercept];
    const trend = centredTrend(term, term.trend, weights, own);
    return [intercept, { ...intercept, start: starts[at] + term.size, trend }];
  });

  const couplings = effects.flatMap((second, at) =>
    effects.slice(0, at).flatMap((first) => {
      let weights = curvature[first.term.channel][second.term.channel];
      if (first.term === second.term || weights === 0) return [];
      for (const { trend } of [first, second]) if (trend) weights = product(weights, trend.values);
      return [coupled(first, second, weights)];
    }),
  );
  return { effects, diagonal, couplings };
}

function addEntries(
  into: Float64Array,
  to: Int32Array,
  weights: Float64Array,
  x: Float64Array,
  from: Int32Array,
): void {
  for (let at = 0; at < to.length; at++) into[to[at]] += weights[at] * x[from[at]];
}

function addEqualEntries(into: Float64Array, to: Int32Array, weight: number, x: Float64Array, from: Int32Array): void {
  for (let at = 0; at < to.length; at++) into[to[at]] += weight * x[from[at]];
}

/** Adds to one side of `into` the coupling times the other side of `x`. */
export function applyCoupling({ sides, weights }: Coupling, side: 0 | 1, x: Float64Array, into: Float64Array): void {
  const [to, from] = [sides[side], sides[1 - side]];
  const [target, source] = [into.subarray(to.effect.start), x.subarray(from.effect.start)];
  if (typeof weights === "number") addEqualEntries(target, to.index, weights, source, from.index);
  else addEntries(target, to.index, weights, source, from.index);
}
