// Which rows a fit says nothing about: those that change along a direction in which the likelihood is flat.
import type { Model } from "../../compiler/model/model.ts";
import { addScaled, largestMagnitude, scale } from "../../core/linear-algebra.ts";
import { Random } from "../../core/random.ts";
import { spread, startsOf } from "./absorb/terms.ts";
import { Within } from "./basis.ts";
import { thresholdsOf } from "./design.ts";
import type { AbsorbedLevels, MlEstimated } from "./fit.ts";
import { addToRows, nonzeroRows } from "./row-loops.ts";

/** Along the flat direction, a row that the fit does not determine moves by about 1, and any other by rounding error. */
const LEAST_CHANGE = 1e-4;

/** Random levels, less their least-squares fit: they change no fitted row, as when two sets of levels never meet. */
function flatLevels({ terms, curvature, estimates }: AbsorbedLevels): Float64Array {
  const levels = new Float64Array(estimates.length);
  new Random(0).fillNormal(levels);
  const starts = startsOf(terms);
  for (const [at, { size, trend }] of terms.entries()) {
    if (trend) scale(levels.subarray(starts[at] + size, starts[at + 1]), 1 / (largestMagnitude(trend) || 1));
  }
  for (const channel of new Set(terms.map((term) => term.channel))) {
    const own = curvature[channel][channel];
    const within = new Within(terms, channel, typeof own === "number" ? 1 : own.map((value) => (value === 0 ? 0 : 1)));
    const rows = new Float64Array(terms[0].index.length);
    spread(terms, levels, -1, within.inChannel(rows));
    within.remove(rows, levels);
  }
  return levels;
}

/** Positions among the rows of `model`, which is the fit's own or a replay. A level that the fit lacks is ignored. */
export function unidentifiedRows({ distribution }: MlEstimated, model: Model): Int32Array {
  const { names, flat, levels } = distribution;
  const byName = new Map(names.map((name, at) => [name, flat?.coefficients[at] ?? 0]));
  if (levels) {
    const direction = flatLevels(levels);
    if (flat) addScaled(direction, 1, flat.levels);
    // A row at an infinite level is at its limit whatever else it holds, and NaN is never too large.
    for (const at of levels.infinite) direction[at] = Number.NaN;
    for (const [at, name] of levels.names.flat().entries()) byName.set(name, direction[at]);
  } else if (!flat) return new Int32Array(0);
  return rowsMovedBy(model, (name) => byName.get(name) ?? Number.NaN);
}

/** The positions of the rows whose predictors move when each parameter changes by `changeOf` its name. */
export function rowsMovedBy(model: Model, changeOf: (name: string) => number): Int32Array {
  const isUnidentified = new Uint8Array(model.rows.count);
  for (const [channel, { intercept, slopes, blocks }] of model.predictors.entries()) {
    const threshold = channel === 0 ? thresholdsOf(model).at(0) : undefined;
    const level = intercept ? changeOf(intercept.name) : threshold ? -changeOf(threshold.name) : 0;
    const change = new Float64Array(model.rows.count).fill(level);
    for (const { coefficient, values } of slopes) addScaled(change, changeOf(coefficient.name), values);
    for (const { grouping, effects } of blocks) {
      for (const { levelNames, values } of effects) {
        addToRows(change, 1, Float64Array.from(levelNames, changeOf), grouping.index, values);
      }
    }
    for (let row = 0; row < change.length; row++) if (Math.abs(change[row]) > LEAST_CHANGE) isUnidentified[row] = 1;
  }
  return nonzeroRows(isUnidentified);
}
