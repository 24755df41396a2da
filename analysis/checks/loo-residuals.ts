// LOO-PIT: each row's quantile residual under the posterior without that row, which importance weights give.
import { compilePointwise } from "../../compiler/density/pointwise.ts";
import { distributionOf } from "../../compiler/families/distribution.ts";
import type { Random } from "../../core/random.ts";
import { allRows, once } from "../../data/columns.ts";
import { compileForCpu } from "../../runtime/backends/cpu.ts";
import type { BayesFit } from "../fit.ts";
import { DrawSource } from "../prediction/draw-source.ts";
import { parametersFrom } from "../prediction/row-parameters.ts";
import type { RowParameters } from "../prediction/row-values.ts";
import { RowEvaluator } from "../row-evaluator.ts";
import type { Residuals } from "./checks.ts";
import { drawJitters, RowReader, ranksOf, scoreOf } from "./residuals.ts";

/** A row whose weights are worth less than this share of the thinned draws is weighed again on all draws. */
const LEAST_EFFECTIVE_SHARE = 0.25;
/** The distribution function is averaged over this many draws. That misses 1/24 of the parameters' part of its spread. */
const RESAMPLED = 24;
const RESAMPLED_WHEN_COSTLY = 8;
/** Rows with one design are ranked as one if they are more than this share of all. */
const LARGE_CELL_SHARE = 0.01;

/** Some or all of a fit's draws. */
export class WeighedDraws {
  readonly parameters: RowParameters;
  /** After `weigh`, the running sums of the weights. */
  readonly cumulative: Float64Array;
  private readonly logLikelihood: RowEvaluator;

  constructor(fit: BayesFit, most: number) {
    const { model, draws } = fit;
    const source = new DrawSource(draws, most, 0);
    const { kernels, inputs } = compilePointwise(model, source.count, "logLikelihood");
    this.parameters = parametersFrom(fit, source, model);
    this.cumulative = new Float64Array(source.count);
    this.logLikelihood = new RowEvaluator({ compiled: compileForCpu(kernels, 1), inputs }, source.lookUp(model));
  }

  /** Weighs each draw by the reciprocal of the row's likelihood, and returns the effective share of the draws. */
  weigh(row: number): number {
    const { cumulative } = this;
    const logLikelihood = this.logLikelihood.at(row);
    let least = Infinity;
    for (let draw = 0; draw < cumulative.length; draw++) if (logLikelihood[draw] < least) least = logLikelihood[draw];
    let total = 0;
    let squares = 0;
    for (let draw = 0; draw < cumulative.length; draw++) {
      const weight = Math.exp(least - logLikelihood[draw]);
      total += weight;
      squares += weight * weight;
      cumulative[draw] = total;
    }
    return (total * total) / (squares * cumulative.length);
  }
}

export function looResiduals(fit: BayesFit, thinned: WeighedDraws, rows: Int32Array, random: Random): Residuals {
  const { model } = fit;
  const all = once(() => new WeighedDraws(fit, Infinity));
  const reader = new RowReader(model);
  const count = distributionOf(model).isCostly ? RESAMPLED_WHEN_COSTLY : RESAMPLED;
  const jitters = drawJitters(rows, random);
  const [uniforms, predictions, cells] = [0, 1, 2].map(() => new Float64Array(rows.length));

  function readRow(at: number): void {
    const row = rows[at];
    reader.load(thinned.parameters, row, 0);
    cells[at] = reader.prediction();
    const weighed = thinned.weigh(row) >= LEAST_EFFECTIVE_SHARE ? thinned : all();
    if (weighed !== thinned) weighed.weigh(row);
    const { cumulative, parameters } = weighed;
    // Systematic resampling: evenly spaced points along the running sums, from a random start.
    const step = cumulative[cumulative.length - 1] / count;
    for (let taken = 0, draw = 0, point = step * random.uniform(); taken < count; taken++, point += step) {
      while (draw + 1 < cumulative.length && cumulative[draw] < point) draw++;
      reader.load(parameters, row, draw);
      uniforms[at] += reader.uniform(jitters[at]) / count;
      predictions[at] += reader.prediction() / count;
    }
  }
  // The kernel works out what depends on the response only when that changes.
  const response = model.response.values;
  for (const at of Array.from(allRows(rows.length)).sort((a, b) => response[rows[a]] - response[rows[b]])) readRow(at);
  const ranks = ranksOf(levelCells(predictions, cells), random);
  return { kind: "loo", rows, uniforms, scores: uniforms.map(scoreOf), jitters, ranks };
}

/**
 * Rows with one design differ in their leave-one-out predictions only by their own response, and against it. Where
 * they are many, that would look like a pattern, so they share their mean prediction.
 */
function levelCells(predictions: Float64Array, cells: Float64Array): Float64Array {
  const tallies = new Map<number, { sum: number; count: number }>();
  for (let at = 0; at < cells.length; at++) {
    const tally = tallies.get(cells[at]) ?? { sum: 0, count: 0 };
    tally.sum += predictions[at];
    if (tally.count++ === 0) tallies.set(cells[at], tally);
  }
  return predictions.map((own, at) => {
    const { sum, count } = tallies.get(cells[at]) as { sum: number; count: number };
    return count > LARGE_CELL_SHARE * cells.length ? sum / count : own;
  });
}
