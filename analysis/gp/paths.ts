// Whole functions drawn from a fit's posterior: a prior draw, corrected by the data (Wilson et al. 2020).
import type { GpRows } from "../../compiler/gp/rows.ts";
import { SIDE } from "../../compiler/wasm/tile-routines.ts";
import { addScaled, dot } from "../../core/linear-algebra.ts";
import type { Random } from "../../core/random.ts";
import type { Conditioned } from "./conditioned.ts";
import { randomFeatures } from "./features.ts";
import type { EstimatedGp } from "./fit.ts";
import { eachSetting } from "./moments.ts";
import { Predictor } from "./predictor.ts";

/** Draws share features in batches. Each batch has its own, so that no unlucky set shapes them all. */
const [FEWEST_BATCHES, MOST_BATCHES] = [8, 32];
const FEATURES_IN_ALL = 2048;

interface Path {
  readonly featureWeights: Float64Array;
  readonly rowWeights: Float64Array;
  readonly coefficients: Float64Array;
}

function drawBatch(process: Conditioned, count: number, featureCount: number, random: Random) {
  const { problem, cholesky, variances, mean, estimated } = process;
  const features = randomFeatures(problem.covariance, variances, featureCount, random);
  const sigma = Math.sqrt(variances[variances.length - 1]);
  const featureWeights = Array.from({ length: count }, () =>
    new Float64Array(features.length).map(() => random.normal()),
  );
  const simulated = featureWeights.map(() => problem.response.map(() => sigma * random.normal()));
  for (let row = 0; row < problem.rows.count; row++) {
    const values = features.at(problem.rows, row);
    for (let draw = 0; draw < count; draw++) simulated[draw][row] += dot(values, featureWeights[draw]);
  }
  // Each path is its prior draw plus the fit to the response less that draw's own simulated response.
  const coefficients = featureWeights.map(() => process.coefficients.slice());
  const rests = cholesky.solveLower(simulated).map((whitened, draw) => {
    const rest = mean.residuals.slice();
    addScaled(rest, -1, whitened);
    for (const [axis, direction] of mean.basis.entries()) {
      const share = dot(direction, rest);
      addScaled(rest, -share, direction);
      for (const [which, at] of estimated.entries()) coefficients[draw][at] += share * mean.axes[axis][which];
    }
    return rest;
  });
  const paths = cholesky.solveUpper(rests).map(
    (rowWeights, draw): Path => ({
      featureWeights: featureWeights[draw],
      rowWeights,
      coefficients: coefficients[draw],
    }),
  );
  return { features, paths, variances };
}

export class Paths {
  /** The noise SD that goes with each draw. */
  readonly sigmas: Float64Array;
  private readonly batches: ReturnType<typeof drawBatch>[] = [];
  private readonly process: Conditioned;
  private readonly predictor: Predictor;
  private readonly column: Float64Array;

  constructor(fit: EstimatedGp, count: number, random: Random) {
    const total = Math.min(count, Math.max(FEWEST_BATCHES, Math.min(MOST_BATCHES, fit.settings.length)));
    const share = (batches: number): number => Math.floor((batches * count) / total);
    let last: Conditioned | undefined;
    for (const { process, at: setting, count: settings } of eachSetting(fit, total)) {
      for (let at = this.batches.length; at < ((setting + 1) * total) / settings; at++) {
        this.batches.push(drawBatch(process, share(at + 1) - share(at), Math.ceil(FEATURES_IN_ALL / total), random));
      }
      last = process;
    }
    this.process = last as Conditioned;
    this.predictor = new Predictor(this.process);
    this.column = new Float64Array(fit.problem.rows.count);
    this.sigmas = Float64Array.from(
      this.batches.flatMap(({ paths, variances }) => paths.map(() => Math.sqrt(variances[variances.length - 1]))),
    );
  }

  /** Writes every draw's value at each of the SIDE rows from `first` on, row after row. */
  writeBlock(into: Float64Array, rows: GpRows, first: number): void {
    const { process, column } = this;
    let done = 0;
    let cross: Float64Array | undefined;
    for (const { features, paths, variances } of this.batches) {
      if (variances !== process.variances || !cross) {
        process.adopt(variances);
        cross = this.predictor.covariancesAt(rows, first);
      }
      for (let own = 0, row = first; own < SIDE && row < rows.count; own++, row++) {
        for (let at = 0; at < column.length; at++) column[at] = cross[at * SIDE + own];
        const values = features.at(rows, row);
        for (const [draw, { featureWeights, rowWeights, coefficients }] of paths.entries()) {
          let value = (rows.offset?.[row] ?? 0) + dot(values, featureWeights) + dot(column, rowWeights);
          for (let at = 0; at < coefficients.length; at++) value += coefficients[at] * rows.design[at].values[row];
          into[own * this.sigmas.length + done + draw] = value;
        }
      }
      done += paths.length;
    }
  }
}
