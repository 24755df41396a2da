// A fit's predictions in closed form, averaged over its settings.
import { variancesOf } from "../../compiler/gp/covariance.ts";
import { type GpRows, rowsOf } from "../../compiler/gp/rows.ts";
import type { Model } from "../../compiler/model/model.ts";
import { HALF_LOG_TWO_PI } from "../../core/special.ts";
import { Conditioned } from "./conditioned.ts";
import type { EstimatedGp } from "./fit.ts";
import { Predictor } from "./predictor.ts";

export interface GpMoments {
  readonly mean: Float64Array;
  /** Of the expected response, and of one new observation. */
  readonly latentSd: Float64Array;
  readonly predictiveSd: Float64Array;
}

/** A fit with one setting is conditioned once for all its uses, until its memory is wanted back. */
const conditionedAt = new WeakMap<Float64Array, WeakRef<Predictor>>();

/** The process at each of the fit's settings in turn, or at `most` of them spread evenly. It is the same object each time. */
export function* eachSetting(
  { problem, settings, draws }: EstimatedGp,
  most = settings.length,
): Generator<{ process: Conditioned; predictor: Predictor; at: number; count: number }> {
  const { covariance } = problem;
  const known = conditionedAt.get(settings[0])?.deref();
  const predictor = known ?? new Predictor(new Conditioned(problem));
  const { process } = predictor;
  const count = Math.min(most, settings.length);
  for (let at = 0; at < count; at++) {
    const setting = settings[Math.floor((at * settings.length) / count)];
    // Under ml the coefficients are estimated again, which also gives their error.
    const coefficients = setting
      .slice(covariance.parameters.length)
      .map((value, which) => (draws || covariance.coefficients[which].prior.kind === "constant" ? value : Number.NaN));
    if (!known) {
      process.condition(variancesOf(covariance, setting), coefficients);
      process.weigh();
      if (settings.length === 1) conditionedAt.set(setting, new WeakRef(predictor));
    }
    yield { process, predictor, at, count };
  }
}

export function momentsAt(fit: EstimatedGp, rows: GpRows): GpMoments {
  const [mean, between, within] = [0, 1, 2].map(() => new Float64Array(rows.count));
  let [seen, noise] = [0, 0];
  for (const { process, predictor } of eachSetting(fit)) {
    const own = predictor.moments(rows);
    seen++;
    noise += process.variances[process.variances.length - 1];
    for (let row = 0; row < rows.count; row++) {
      const surprise = own.mean[row] - mean[row];
      mean[row] += surprise / seen;
      between[row] += surprise * (own.mean[row] - mean[row]);
      within[row] += own.variance[row];
    }
  }
  const latentSd = within.map((sum, row) => Math.sqrt((sum + between[row]) / seen));
  return { mean, latentSd, predictiveSd: latentSd.map((sd) => Math.sqrt(sd * sd + noise / seen)) };
}

/** For the rows of a fitted or replayed model. */
export const gpMoments = (fit: EstimatedGp, model: Model): GpMoments => momentsAt(fit, rowsOf(model));

/** NaN for a row that alone determines a coefficient. */
export interface LeftOut {
  readonly mean: Float64Array;
  readonly sd: Float64Array;
  readonly logDensity: Float64Array;
}

const LEAST_PRECISION_LEFT = 1e-9;

/**
 * Each fitted row as predicted from all the others. Under `ml` the hyperparameters stay as they were tuned on every row.
 * Under `hmc` each draw is weighted by the reciprocal of its density at the row, which takes the row out of them too.
 */
export function gpLeaveOneOut(fit: EstimatedGp): LeftOut {
  const { response } = fit.problem;
  const [logTotals, errors, squares] = [-Infinity, 0, 0].map((start) => new Float64Array(response.length).fill(start));
  for (const { process } of eachSetting(fit)) {
    const { cholesky, mean, weights } = process;
    const whole = cholesky.inverseDiagonal();
    const axes = cholesky.solveUpper(mean.basis);
    for (let row = 0; row < response.length; row++) {
      const precision = axes.reduce((left, axis) => left - axis[row] ** 2, whole[row]);
      const variance = precision > LEAST_PRECISION_LEFT * whole[row] ? 1 / precision : Number.NaN;
      const error = weights[row] * variance;
      const logWeight = 0.5 * (error * weights[row] + Math.log(variance)) + HALF_LOG_TWO_PI;
      logTotals[row] =
        Math.max(logTotals[row], logWeight) + Math.log1p(Math.exp(-Math.abs(logTotals[row] - logWeight)));
      const share = Math.exp(logWeight - logTotals[row]);
      errors[row] += share * (error - errors[row]);
      squares[row] += share * (variance + error * error - squares[row]);
    }
  }
  return {
    mean: response.map((value, row) => value - errors[row]),
    sd: squares.map((square, row) => Math.sqrt(square - errors[row] ** 2)),
    logDensity: logTotals.map((total) => Math.log(fit.settings.length) - total),
  };
}
