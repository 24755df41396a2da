// Z′HZ for the absorbed terms: a diagonal, and a block for each pair of effects from different terms.
import type { AbsorbedTerm, Curvature } from "../fit.ts";
import { addProductToLevels, addToLevels, addToRows, type ByRow, product } from "../row-loops.ts";
import { type Coupling, coupled } from "./coupling.ts";
import { type Effect, startsOf, widthOf } from "./terms.ts";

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
