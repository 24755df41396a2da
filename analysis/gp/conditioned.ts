// A process conditioned on its rows at one setting of the parameters: its marginal likelihood and its weights α = K⁻¹r.
import { triangleSize } from "../../compiler/gp/limits.ts";
import { SIDE, TILE_SIZE } from "../../compiler/wasm/tile-routines.ts";
import { addScaled, dot } from "../../core/linear-algebra.ts";
import { HALF_LOG_TWO_PI } from "../../core/special.ts";
import { TiledCholesky } from "./cholesky.ts";
import type { GpProblem } from "./fit.ts";
import { type MeanFit, projectOut } from "./mean.ts";
import { Panels } from "./panels.ts";
import { Tiles } from "./tiles.ts";

export class Conditioned {
  readonly problem: GpProblem;
  readonly tiles: Tiles;
  readonly cholesky: TiledCholesky;
  readonly panels: Panels;
  /** These describe the last setting. */
  variances: Float64Array = new Float64Array(0);
  coefficients: Float64Array = new Float64Array(0);
  /** The generalised least squares behind the coefficients that were estimated, and their positions. */
  mean!: MeanFit;
  estimated: readonly number[] = [];
  weights: Float64Array = new Float64Array(0);
  /** Each factor's triangle of statistics, if they are kept. */
  private readonly kept: readonly number[] | undefined;

  /** Keeping the statistics takes memory, and saves time over many settings and in gradients. */
  constructor(problem: GpProblem, { keepsStatistics = false } = {}) {
    this.problem = problem;
    this.tiles = new Tiles(problem.covariance);
    this.cholesky = new TiledCholesky(this.tiles, problem.rows.count);
    const { blocks } = this.cholesky;
    this.panels = new Panels(this.tiles, problem.covariance, blocks);
    this.kept = keepsStatistics
      ? problem.covariance.factors.map(() => this.tiles.take(triangleSize(blocks)))
      : undefined;
  }

  /**
   * The log marginal likelihood, or NaN if the covariance is too nearly singular. A coefficient given as NaN takes its
   * best value. The weights are left for `weigh`.
   */
  condition(variances: Float64Array, coefficients: Float64Array): number {
    const { rows, response } = this.problem;
    this.writeCovariance(variances);
    const logDeterminant = this.cholesky.factorise();
    if (Number.isNaN(logDeterminant)) return Number.NaN;

    const rest = response.slice();
    if (rows.offset) addScaled(rest, -1, rows.offset);
    const estimated: number[] = [];
    for (const [at, { values }] of rows.design.entries()) {
      if (Number.isNaN(coefficients[at])) estimated.push(at);
      else addScaled(rest, -coefficients[at], values);
    }
    const [whitened, ...columns] = this.cholesky.solveLower([rest, ...estimated.map((at) => rows.design[at].values)]);
    this.mean = projectOut(whitened, columns);
    this.estimated = estimated;
    this.coefficients = coefficients.slice();
    for (const [which, at] of estimated.entries()) this.coefficients[at] = this.mean.coefficients[which];
    return -0.5 * (dot(this.mean.residuals, this.mean.residuals) + logDeterminant) - rows.count * HALF_LOG_TWO_PI;
  }

  /** Inverts the factor, and works out the weights. */
  weigh(): void {
    this.cholesky.invert();
    [this.weights] = this.cholesky.solveUpper([this.mean.residuals]);
  }

  /** Puts the kept statistics of a tile where the kernels read them. */
  recall(row: number, column: number): void {
    const { tiles } = this;
    const kept = this.kept as readonly number[];
    for (let factor = 0; factor < kept.length; factor++) {
      tiles.copy(tiles.places.statistics + factor * TILE_SIZE, kept[factor] + triangleSize(row) + column * TILE_SIZE);
    }
  }

  /** Sets the kernels and the rows' panels to a setting, and returns the factors whose statistics must be worked out. */
  adopt(variances: Float64Array): number[] {
    const { numbers, places } = this.tiles;
    const { covariance, rows } = this.problem;
    const isFresh = !this.kept || this.variances.length === 0;
    this.variances = variances;
    const stale = covariance.factors.flatMap(({ relevances }, at) => (isFresh || relevances.length > 0 ? at : []));
    for (const factor of stale) this.panels.fill(factor, rows, 0, variances);
    for (const [at, { amplitude }] of covariance.products.entries()) {
      numbers[places.amplitudes + at] = amplitude === undefined ? 1 : variances[amplitude];
    }
    return stale;
  }

  private writeCovariance(variances: Float64Array): void {
    const { tiles, cholesky, panels, kept } = this;
    const { numbers, places } = tiles;
    const stale = this.adopt(variances);
    for (let row = 0; row < cholesky.blocks; row++) {
      for (let column = 0; column <= row; column++) {
        for (const factor of stale) {
          const to = kept
            ? kept[factor] + triangleSize(row) + column * TILE_SIZE
            : places.statistics + factor * TILE_SIZE;
          panels.writeStatistic(to, factor, row, panels, column);
        }
        if (kept) this.recall(row, column);
        tiles.runValues();
        tiles.copy(cholesky.tileAt(row, column), places.values);
      }
      // Noise belongs to a row, and not to equal inputs.
      const diagonal = cholesky.tileAt(row, row);
      for (let at = 0; at < SIDE; at++) numbers[diagonal + at * (SIDE + 1)] += variances[variances.length - 1];
    }
  }
}
