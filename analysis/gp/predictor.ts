// The mean and variance of a conditioned process at other rows, a block of them at a time.
import type { GpRows } from "../../compiler/gp/rows.ts";
import { SIDE, TILE_SIZE } from "../../compiler/wasm/tile-routines.ts";
import { dot } from "../../core/linear-algebra.ts";
import type { Conditioned } from "./conditioned.ts";
import { Panels } from "./panels.ts";

export class Predictor {
  readonly process: Conditioned;
  private readonly block: Panels;
  /** The panel of covariances between the block's rows and the fitted ones. */
  private readonly cross: number;

  /** It follows the process to each new setting. */
  constructor(process: Conditioned) {
    this.process = process;
    this.block = new Panels(process.tiles, process.problem.covariance, 1);
    this.cross = process.tiles.take(process.cholesky.blocks * TILE_SIZE);
  }

  private runTile(other: Panels, otherBlock: number): void {
    const { tiles, problem } = this.process;
    for (let factor = 0; factor < problem.covariance.factors.length; factor++) {
      this.block.writeStatistic(tiles.places.statistics + factor * TILE_SIZE, factor, 0, other, otherBlock);
    }
    tiles.runValues();
  }

  /** The covariances of the SIDE rows from `first` on, fitted row after fitted row. Valid until the next call. */
  covariancesAt(rows: GpRows, first: number): Float64Array {
    const { tiles, cholesky, panels, problem, variances } = this.process;
    for (const factor of problem.covariance.factors.keys()) this.block.fill(factor, rows, first, variances);
    for (let column = 0; column < cholesky.blocks; column++) {
      this.runTile(panels, column);
      tiles.copy(this.cross + column * TILE_SIZE, tiles.places.values);
    }
    const end = this.cross + problem.rows.count * SIDE;
    return tiles.numbers.fill(0, end, this.cross + cholesky.blocks * TILE_SIZE).subarray(this.cross, end);
  }

  private writeMeans(means: Float64Array, rows: GpRows, first: number): void {
    const { weights, coefficients } = this.process;
    const cross = this.covariancesAt(rows, first);
    for (let own = 0, row = first; own < SIDE && row < rows.count; own++, row++) {
      let mean = rows.offset?.[row] ?? 0;
      for (let at = 0; at < coefficients.length; at++) mean += coefficients[at] * rows.design[at].values[row];
      for (let at = 0; at < weights.length; at++) mean += cross[at * SIDE + own] * weights[at];
      means[row] = mean;
    }
  }

  means(rows: GpRows): Float64Array {
    const means = new Float64Array(rows.count);
    for (let first = 0; first < rows.count; first += SIDE) this.writeMeans(means, rows, first);
    return means;
  }

  /** The variance is that of the latent mean. It includes the error of the coefficients that the process estimated. */
  moments(rows: GpRows): { mean: Float64Array; variance: Float64Array } {
    const { tiles, cholesky, problem, mean: fitted, estimated } = this.process;
    const [mean, variance] = [0, 1].map(() => new Float64Array(rows.count));
    const whitened = new Float64Array(problem.rows.count);
    for (let first = 0; first < rows.count; first += SIDE) {
      this.writeMeans(mean, rows, first);
      cholesky.solve(this.cross);
      this.runTile(this.block, 0);
      const { numbers, places } = tiles;
      for (let own = 0, row = first; own < SIDE && row < rows.count; own++, row++) {
        for (let at = 0; at < whitened.length; at++) whitened[at] = numbers[this.cross + at * SIDE + own];
        variance[row] = Math.max(0, numbers[places.values + own * (SIDE + 1)] - dot(whitened, whitened));
        for (let axis = 0; axis < estimated.length; axis++) {
          let loading = -dot(fitted.basis[axis], whitened);
          for (let at = 0; at <= axis; at++) loading += fitted.axes[axis][at] * rows.design[estimated[at]].values[row];
          variance[row] += loading * loading;
        }
      }
    }
    return { mean, variance };
  }
}
