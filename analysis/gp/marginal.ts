// The log marginal likelihood's gradient in every hyperparameter at once, from W = ½(ααᵀ − K⁻¹), one tile at a time.
import { blocksOf } from "../../compiler/gp/limits.ts";
import { SIDE, TILE_SIZE } from "../../compiler/wasm/tile-routines.ts";
import { dot } from "../../core/linear-algebra.ts";
import { Conditioned } from "./conditioned.ts";
import type { GpProblem } from "./fit.ts";

/**
 * With M the derivative in a stationary factor's squared distances, that in γ_d is Σ M_ij (x_id − x_jd)². It needs only
 * the product of M with the inputs, and M's sums along each row and column.
 */
interface Distances {
  readonly inputs: readonly Float64Array[];
  readonly relevances: readonly number[];
  /** The inputs with rows and columns exchanged: for each SIDE inputs, a panel as long as the table. */
  readonly transposed: number;
  /** M times the inputs, laid out likewise but with a tile's rows for the table's. */
  readonly products: number;
  readonly margins: number;
}

export class Marginal {
  readonly process: Conditioned;
  /** In the variances, and then in the coefficients. */
  readonly gradient: Float64Array;
  private readonly distances: readonly Distances[];
  private readonly weights: number;
  private readonly padded: number;

  constructor(problem: GpProblem) {
    const { covariance, rows } = problem;
    this.process = new Conditioned(problem, { keepsStatistics: true });
    this.gradient = new Float64Array(covariance.parameters.length + covariance.coefficients.length);
    const { tiles, cholesky } = this.process;
    const padded = cholesky.blocks * SIDE;
    this.padded = padded;
    this.weights = tiles.take(padded);
    this.distances = covariance.factors
      .filter(({ relevances }) => relevances.length > 0)
      .map(({ inputs: positions, relevances }) => {
        const inputs = positions.map((at) => rows.inputs[at].values);
        const [transposed, products] = [0, 1].map(() => tiles.take(blocksOf(inputs.length) * SIDE * padded));
        for (const [input, values] of inputs.entries()) {
          const start = transposed + Math.floor(input / SIDE) * SIDE * padded + (input % SIDE);
          for (let row = 0; row < rows.count; row++) tiles.numbers[start + row * SIDE] = values[row];
        }
        return { inputs, relevances, transposed, products, margins: tiles.take(padded) };
      });
  }

  /** As `Conditioned.condition`, and it fills `gradient`. */
  evaluate(variances: Float64Array, coefficients: Float64Array): number {
    const { process, gradient } = this;
    const logLikelihood = process.condition(variances, coefficients);
    if (Number.isNaN(logLikelihood)) return logLikelihood;
    process.weigh();
    process.tiles.numbers.set(process.weights, this.weights);
    gradient.fill(0);
    for (const { margins } of this.distances) process.tiles.numbers.fill(0, margins, margins + this.padded);
    for (let row = 0; row < process.cholesky.blocks; row++) {
      for (let column = 0; column <= row; column++) {
        this.writeWeights(row, column);
        this.addTile(row, column);
      }
    }
    for (const distances of this.distances) this.finishRelevances(distances);
    for (const [at, { values }] of process.problem.rows.design.entries()) {
      gradient[variances.length + at] = dot(values, process.weights);
    }
    return logLikelihood;
  }

  /** A tile below the diagonal counts twice, for its mirror image. */
  private writeWeights(row: number, column: number): void {
    const { tiles, cholesky, problem, variances } = this.process;
    const { numbers } = tiles;
    const to = tiles.places.weights;
    tiles.add(to, tiles.zeros, this.weights + row * SIDE, this.weights + column * SIDE, 1);
    cholesky.subtractInverse(to, row, column);
    if (row !== column) return;
    for (let at = to; at < to + TILE_SIZE; at++) numbers[at] *= 0.5;
    for (let at = 0; at < SIDE; at++) {
      if (row * SIDE + at >= problem.rows.count) numbers[to + at * (SIDE + 1)] = 0;
      this.gradient[variances.length - 1] += numbers[to + at * (SIDE + 1)];
    }
  }

  private addTile(row: number, column: number): void {
    const { tiles, cholesky, problem } = this.process;
    const { numbers } = tiles;
    this.process.recall(row, column);
    tiles.runSlopes();
    let slopes = tiles.places.slopes;
    for (const { inputs, transposed, products, margins } of this.distances) {
      for (let group = 0; group * SIDE < inputs.length; group++) {
        const start = group * cholesky.blocks * TILE_SIZE;
        const to = products + start + row * TILE_SIZE;
        tiles.add(to, column === 0 ? tiles.zeros : to, slopes, transposed + start + column * TILE_SIZE, SIDE);
      }
      tiles.addMargins(margins + row * SIDE, margins + column * SIDE, slopes);
      slopes += TILE_SIZE;
    }
    for (const { amplitude } of problem.covariance.products) {
      if (amplitude !== undefined) this.gradient[amplitude] += numbers[slopes];
      slopes++;
    }
  }

  private finishRelevances({ inputs, relevances, products, margins }: Distances): void {
    const { numbers } = this.process.tiles;
    for (const [input, values] of inputs.entries()) {
      const start = products + Math.floor(input / SIDE) * SIDE * this.padded + (input % SIDE) * SIDE;
      this.gradient[relevances[input]] += relevanceSlope(values, margins, numbers, start);
    }
  }
}

/** `start` is the place of the input's products with M. */
function relevanceSlope(values: Float64Array, margins: number, numbers: Float64Array, start: number): number {
  let sum = 0;
  for (let first = 0; first < values.length; first += SIDE) {
    const end = Math.min(first + SIDE, values.length);
    const shift = start + first * (SIDE - 1);
    for (let row = first; row < end; row++)
      sum += values[row] * (values[row] * numbers[margins + row] - 2 * numbers[shift + row]);
  }
  return sum;
}
