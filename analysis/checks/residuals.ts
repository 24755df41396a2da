// Quantile residuals (Dunn and Smyth 1996): where each response lies in the distribution that the model gives its row.
import { type Distribution, distributionOf } from "../../compiler/families/distribution.ts";
import type { Model } from "../../compiler/model/model.ts";
import type { Random } from "../../core/random.ts";
import { allRows } from "../../data/columns.ts";
import { normalQuantile } from "../normal-scores.ts";
import { shuffle } from "../prediction/keyed-random.ts";
import type { RowParameters } from "../prediction/row-values.ts";
import { emptyValues } from "../replicates.ts";
import type { Residuals } from "./checks.ts";

/** A distribution function says nothing beyond this, so scores end at about ±6.7. */
const LEAST_TAIL = 1e-11;

export const scoreOf = (uniform: number): number =>
  normalQuantile(Math.min(1 - LEAST_TAIL, Math.max(LEAST_TAIL, uniform)));

/** A row's jitter depends on its position alone, so that models of the same rows differ by their fit and not by chance. */
export function drawJitters(rows: Int32Array, random: Random): Float64Array {
  const jitters = new Float64Array(rows.length);
  for (let row = 0, at = 0; at < rows.length; row++) {
    jitters[at] = random.uniform();
    if (rows[at] === row) at++;
  }
  return jitters;
}

/** Reads one row's distribution at one draw. */
export class RowReader {
  readonly values: Float64Array;
  private readonly distribution: Distribution;
  private readonly response: Float64Array;
  private y = 0;

  constructor(model: Model) {
    this.distribution = distributionOf(model);
    this.values = emptyValues(model);
    this.response = model.response.values;
  }

  load(parameters: RowParameters, row: number, draw: number): void {
    parameters.valuesAt(row, draw, this.values);
    this.y = this.response[row];
  }

  /** The point at `jitter` of the way from P(Y < y) to P(Y ≤ y). */
  uniform(jitter: number): number {
    const { distribution, values, y } = this;
    const upTo = distribution.recorded.cdf(y, values);
    if (!distribution.isAtom(y, values)) return upTo;
    return jitter * upTo + (1 - jitter) * distribution.recorded.cdfBelow(y, values);
  }

  /** Only its rank is used, so the first parameter stands in for a mean that is dear or does not exist. */
  prediction(): number {
    const { distribution, values } = this;
    const mean = distribution.isCostly ? values[0] : distribution.mean(values);
    return Number.isFinite(mean) ? mean : values[0];
  }
}

/** From 0 to 1. Ties are broken at random, so that the order of the file leaves no pattern. */
export function ranksOf(predictions: Float64Array, random: Random): Float64Array {
  const order = Array.from(shuffle(allRows(predictions.length), random));
  order.sort((a, b) => predictions[a] - predictions[b]);
  const ranks = new Float64Array(order.length);
  for (let rank = 0; rank < order.length; rank++) ranks[order[rank]] = (rank + 0.5) / order.length;
  return ranks;
}

/**
 * Against the parameters of one draw. Under a right model a posterior draw is as good as the true parameters, so these
 * are exactly uniform and independent (Johnson 2007), though they vary with the draw.
 */
export function residualsAtDraw(model: Model, parameters: RowParameters, rows: Int32Array, random: Random): Residuals {
  const reader = new RowReader(model);
  const jitters = drawJitters(rows, random);
  const predictions = new Float64Array(rows.length);
  const uniforms = jitters.map((jitter, at) => {
    reader.load(parameters, rows[at], parameters.count - 1);
    predictions[at] = reader.prediction();
    return reader.uniform(jitter);
  });
  return { kind: "draw", rows, uniforms, scores: uniforms.map(scoreOf), jitters, ranks: ranksOf(predictions, random) };
}
