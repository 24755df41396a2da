// Predicts rows whose predictors are all known.
import { type Distribution, distributionOf } from "../../compiler/families/distribution.ts";
import type { Model } from "../../compiler/model/model.ts";
import type { Random } from "../../core/random.ts";
import type { Estimated } from "../fit.ts";
import { gpMoments } from "../gp/moments.ts";
import { keyedRandom } from "./keyed-random.ts";
import { limitRows, newGroupings, obstaclesOf } from "./obstacles.ts";
import { type Outcome, rowForecaster } from "./row-forecast.ts";
import {
  type DrawOptions,
  drawSourceOf,
  parametersAtEstimates,
  parametersFrom,
  rowParameters,
} from "./row-parameters.ts";

export interface RowOptions extends DrawOptions {
  /** Replaces the family's own distribution, as by its mass on unit bins. */
  readonly distributionFor?: (model: Model) => Distribution;
  /**
   * Whether the rows are read one by one, and never summed by draw. A Gaussian process then gives its exact normal
   * distribution for each row, and no draws of the function.
   */
  readonly isMarginal?: boolean;
  /** Gives every row the same noise, so that its interval does not depend on its place in the table. */
  readonly sharesNoise?: boolean;
  /** Calls that differ only in this share their draws of the parameters, and have independent noise. */
  readonly noiseKey?: string;
}

/** A row keeps its noise between calls, so that the difference of two forecasts is not swamped by it. */
export function noiseOf({ panel }: Model, row: number, record: number, { seed, noiseKey = "" }: RowOptions): Random {
  const key = panel ? [panel.units[panel.unit[row]], panel.time[row]] : [record];
  return keyedRandom(seed, "noise", noiseKey, ...key);
}

/** A Gaussian process's predictive distribution at each row, as the one set of parameters of a normal family. */
export function normalValues({ mean, predictiveSd }: ReturnType<typeof gpMoments>) {
  return {
    count: 1,
    valuesAt(row: number, _draw: number, into: number[] | Float64Array): void {
      into[0] = mean[row];
      into[1] = predictiveSd[row];
    },
  };
}

/** Gives the model's rows in their order. */
export function* forecastRows(fit: Estimated, model: Model, options: RowOptions): Generator<Outcome> {
  const { seed, draws, isMarginal, distributionFor = distributionOf } = options;
  const distribution = distributionFor(model);
  const source = fit.kind === "gp" ? undefined : drawSourceOf(fit, options);
  const moments = fit.kind === "gp" ? gpMoments(fit, model) : undefined;
  const parameters =
    source && fit.kind !== "gp"
      ? parametersFrom(fit, source, model)
      : moments && isMarginal
        ? normalValues(moments)
        : rowParameters(fit, model, options);
  const forecastAt = rowForecaster(parameters, distribution, isMarginal ? draws : parameters.count);
  const estimates = fit.kind === "ml" ? parametersAtEstimates(fit, model) : undefined;
  const obstacleAt = obstaclesOf(fit, model, source);
  const newAt = newGroupings(model, source);
  const isAtLimit = limitRows(fit, model);
  const values: number[] = [];

  for (let row = 0; row < model.rows.count; row++) {
    const record = model.rows.records[row];
    const reason = obstacleAt(row);
    if (reason) {
      yield { record, reason };
      continue;
    }
    const noise = options.sharesNoise ? keyedRandom(seed, "noise") : noiseOf(model, row, record, options);
    const forecast = { ...forecastAt(row, record, noise), newGroupings: newAt(row) };
    if (estimates) {
      estimates.valuesAt(row, 0, values);
      yield { ...forecast, expected: distribution.mean(values), isPlugIn: true, isAtLimit: isAtLimit(row) };
    } else if (moments) {
      const exact = { latentSd: moments.latentSd[row], predictiveSd: moments.predictiveSd[row] };
      yield { ...forecast, expected: moments.mean[row], exact };
    } else yield forecast;
  }
}
