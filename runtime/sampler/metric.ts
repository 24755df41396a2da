// The metric as a change of coordinates, in which the sampler sees a posterior near the standard normal.
import { NUMBER_BYTES } from "../../compiler/wasm/code.ts";
import type { VectorRoutines } from "../../compiler/wasm/vector-routines.ts";
import { identity, transpose } from "../../core/linear-algebra.ts";
import { type Arena, paddedBytes } from "./arena.ts";
import type { Marginal } from "./marginals.ts";
import type { Target } from "./target.ts";
import { standardise } from "./warp.ts";

/**
 * position = A (I + Σ stretch·ddᵀ) (c + D·warp(y)), where A is dense on the scalars and the identity on the levels, and
 * the directions d are orthonormal. Each chain adapts its own centre c, diagonal D and warp. The cost is linear in the
 * number of levels.
 */
export interface Metric {
  /** The columns of A on the scalars. */
  readonly axes: readonly Float64Array[];
  readonly directions: readonly Float64Array[];
  readonly stretches: readonly number[];
}

/** The warp's slopes over this many bytes of a vector multiply without overflow. */
const JACOBIAN_BYTES = 4096;

/** A target in the metric's coordinates. Vectors are addresses in the arena. */
export class Whitened {
  readonly dimension: number;
  evaluations = 0;
  private readonly diagonal: number;
  private readonly centre: number;
  private readonly skew: number;
  private readonly root: number;
  private isWarped = false;
  private readonly target: Target;
  private readonly arena: Arena;
  private readonly routines: VectorRoutines;
  private readonly bytes: number;
  private readonly denseBytes: number;
  private readonly rank: number;
  private readonly axes: number;
  private readonly axesTransposed: number;
  private readonly directions: number;
  private readonly stretchedTransposed: number;
  private readonly zeros: number;
  private readonly weights: number;
  private readonly work: number;
  private workView: Float64Array = new Float64Array(0);

  constructor(target: Target, { axes, directions, stretches }: Metric, arena: Arena) {
    this.target = target;
    this.arena = arena;
    this.routines = arena.routines;
    this.dimension = target.position.length;
    this.bytes = paddedBytes(this.dimension);
    this.denseBytes = paddedBytes(axes.length);
    this.rank = directions.length;

    const dense = identity(this.denseBytes / NUMBER_BYTES);
    for (const [at, axis] of axes.entries()) dense[at].set(axis);
    const stretched = directions.map((direction, at) => direction.map((value) => value * stretches[at]));
    this.axes = arena.takeRows(dense, dense.length);
    this.axesTransposed = arena.takeRows(transpose(dense, dense.length), dense.length);
    this.directions = arena.takeRows(directions, this.dimension);
    this.stretchedTransposed = this.rank > 0 ? arena.takeRows(transpose(stretched, this.dimension), this.rank) : 0;
    this.diagonal = arena.takeRows([new Float64Array(this.dimension).fill(1)], this.dimension);
    this.centre = arena.take(this.dimension);
    this.skew = arena.take(this.dimension);
    this.root = arena.take(this.dimension);
    this.zeros = arena.take(this.dimension);
    this.weights = arena.take(this.dimension);
    this.work = arena.take(this.dimension);
  }

  private applyDense(rows: number): void {
    const { routines, denseBytes, weights, work } = this;
    routines.copy(denseBytes, weights, work);
    routines.combine(denseBytes, work, this.zeros, rows, weights, weights + denseBytes);
  }

  private applyStretches(): void {
    const { routines, rank, weights, work } = this;
    if (rank === 0) return;
    routines.combine(
      paddedBytes(rank),
      weights,
      this.zeros,
      this.stretchedTransposed,
      work,
      work + this.dimension * NUMBER_BYTES,
    );
    routines.combine(this.bytes, work, work, this.directions, weights, weights + rank * NUMBER_BYTES);
  }

  /** The target's own position at y, valid until the next call. */
  positionAt(y: number): Float64Array {
    // A view is emptied when the arena grows.
    if (this.workView.length === 0) this.workView = this.arena.view(this.work, this.dimension);
    if (this.isWarped) this.routines.warp(this.bytes, this.work, this.root, y, this.skew);
    this.routines.product(this.bytes, this.work, this.centre, this.isWarped ? this.work : y, this.diagonal);
    this.applyStretches();
    this.applyDense(this.axes);
    return this.workView;
  }

  /** The log density at y. Its gradient is written to `gradient`. */
  evaluate(y: number, gradient: number): number {
    this.evaluations++;
    this.target.position.set(this.positionAt(y));
    let logDensity = this.target.evaluate();
    this.workView.set(this.target.gradient);
    this.applyDense(this.axesTransposed);
    this.applyStretches();
    this.routines.product(this.bytes, gradient, this.zeros, this.work, this.diagonal);
    for (let at = 0; this.isWarped && at < this.bytes; at += JACOBIAN_BYTES) {
      const bytes = Math.min(JACOBIAN_BYTES, this.bytes - at);
      logDensity += Math.log(this.routines.unwarp(bytes, gradient + at, this.root + at, y + at, this.skew + at));
    }
    return logDensity;
  }

  /** Changes c, D and the warp so that these marginals of y become standard, and rewrites `y` as the same point. */
  adopt(marginals: readonly Marginal[], y: number): void {
    const [centres, scales, skews, point] = [this.centre, this.diagonal, this.skew, y].map((at) =>
      this.arena.view(at, this.dimension),
    );
    this.isWarped = standardise({ centres, scales, skews }, marginals, point);
  }
}
