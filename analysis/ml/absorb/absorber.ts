// Solves Z′HZ x = b for the absorbed effects: the widest term exactly, and the others by conjugate gradients.
import { addScaled, dot, scale } from "../../../core/linear-algebra.ts";
import type { AbsorbedTerm, Curvature } from "../fit.ts";
import { eliminate, eliminationCost, type Preconditioner } from "./elimination.ts";
import { type NormalMatrix, normalMatrix } from "./normal-matrix.ts";

/** Well-connected effects need fewer steps than this. */
const STEPS_BEFORE_ELIMINATION = 30;
/** An update of the sparse factor takes about as long as this many entries of a step. */
const ENTRIES_PER_UPDATE = 10;
const MOST_UPDATES = 3e7;
const MOST_STEPS = 100_000;
/** Curvature along a direction, as a share of the diagonal's. Below the first it is rounding, in the null space. */
const NO_CURVATURE = 1e-15;
const NEGATIVE_CURVATURE = -1e-8;

function weightedSquares(values: Float64Array, weights: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += weights[at] * values[at] * values[at];
  return sum;
}

function multiplyInto(into: Float64Array, a: Float64Array, b: Float64Array, from: number, to: number): void {
  for (let at = from; at < to; at++) into[at] = a[at] * b[at];
}

export class Absorber {
  readonly terms: readonly AbsorbedTerm[];
  private readonly matrix: NormalMatrix;
  private readonly inverse: Float64Array;
  private readonly hasNegativeDiagonal: boolean;
  /** The leading term's stretch of a vector of levels. */
  private readonly from: number;
  private readonly to: number;
  private readonly scratch: Float64Array;
  private elimination: Preconditioner | undefined;
  private steps = 0;
  private stepsWorthEliminating: number | undefined;

  /** An `earlier` one, of the same terms under other weights, tells whether elimination will be needed. */
  constructor(terms: readonly AbsorbedTerm[], curvature: Curvature, earlier?: Absorber) {
    this.terms = terms;
    this.matrix = normalMatrix(terms, curvature);
    const { diagonal, effects } = this.matrix;
    this.inverse = new Float64Array(diagonal.length);
    let least = 0;
    for (let at = 0; at < diagonal.length; at++) {
      if (diagonal[at] > 0) this.inverse[at] = 1 / diagonal[at];
      else least = Math.min(least, diagonal[at]);
    }
    this.hasNegativeDiagonal = !(least >= 0);
    this.from = effects[0]?.start ?? 0;
    this.to = effects.reduce((end, { isLeading, term }) => (isLeading ? end + term.size : end), this.from);
    this.scratch = new Float64Array(diagonal.length);
    if (earlier?.elimination && !this.hasNegativeDiagonal) this.elimination = eliminate(this.matrix);
  }

  /**
   * One of the solutions, or none if the matrix is not positive semidefinite. The error of Zx, as a weighted sum of
   * squares, is about `allowed`, or `share`² times that of Zx itself if that is more.
   */
  solve(levels: Float64Array, allowed: number, share = 0): Float64Array | undefined {
    if (this.hasNegativeDiagonal) return undefined;
    const { inverse, from, to } = this;
    const b = levels.slice();
    this.shear(b, true);
    const x = new Float64Array(b.length);
    multiplyInto(x, inverse, b, from, to);
    if (this.matrix.couplings.length > 0 || this.matrix.effects.some(({ isLeading }) => !isLeading)) {
      const goal = Math.max(allowed, share ** 2 * weightedSquares(b, inverse));
      const residual = new Float64Array(b.length);
      for (const coupling of this.leadingCouplings()) coupling.apply(1, x, residual);
      addScaled(scale(residual, -1), 1, b);
      if (!this.iterate(x, residual.fill(0, from, to), goal)) return undefined;
    }
    this.shear(x, false);
    return x;
  }

  private leadingCouplings() {
    return this.matrix.couplings.filter(({ effects }) => effects[0].isLeading);
  }

  /** Carries a right-hand side over to the centred trends, or a solution back from them. */
  private shear(levels: Float64Array, isRightHandSide: boolean): void {
    for (const { trend, start, term } of this.matrix.effects) {
      if (!trend) continue;
      const [target, source] = isRightHandSide ? [start, start - term.size] : [start - term.size, start];
      for (let level = 0; level < term.size; level++) {
        levels[target + level] -= trend.centres[level] * levels[source + level];
      }
    }
  }

  /** The matrix times `direction`, whose leading part is first set to what best offsets the rest. */
  private apply(direction: Float64Array, into: Float64Array): void {
    const { scratch, inverse, from, to, matrix } = this;
    scratch.fill(0, from, to);
    for (const coupling of this.leadingCouplings()) coupling.apply(0, direction, scratch);
    for (let at = from; at < to; at++) direction[at] = -inverse[at] * scratch[at];
    multiplyInto(into, matrix.diagonal, direction, 0, from);
    multiplyInto(into, matrix.diagonal, direction, to, into.length);
    for (const coupling of matrix.couplings) {
      coupling.apply(1, direction, into);
      if (!coupling.effects[0].isLeading) coupling.apply(0, direction, into);
    }
  }

  private iterate(x: Float64Array, residual: Float64Array, goal: number): boolean {
    const { inverse, from, to } = this;
    const [direction, image, preconditioned] = [0, 1, 2].map(() => new Float64Array(x.length));
    let previous = Infinity;
    for (let step = 0; step < MOST_STEPS; step++) {
      if (step >= STEPS_BEFORE_ELIMINATION && this.startsElimination()) previous = Infinity;
      if (this.elimination) this.elimination(residual, preconditioned);
      else {
        multiplyInto(preconditioned, inverse, residual, 0, from);
        multiplyInto(preconditioned, inverse, residual, to, x.length);
      }
      const energy = dot(residual, preconditioned);
      if (!(energy > goal)) return energy <= goal;
      addScaled(scale(direction, energy / previous), 1, preconditioned);
      previous = energy;
      this.apply(direction, image);
      this.steps++;
      const curvature = dot(direction, image);
      const share = curvature / weightedSquares(direction, this.matrix.diagonal);
      if (!(share > NO_CURVATURE)) return share > NEGATIVE_CURVATURE;
      addScaled(x, energy / curvature, direction);
      addScaled(residual, -energy / curvature, image);
    }
    return false;
  }

  /** It starts once the steps have taken as long as it will, so it at most doubles the time. */
  private startsElimination(): boolean {
    if (this.elimination) return false;
    if (this.stepsWorthEliminating === undefined) {
      const updates = eliminationCost(this.matrix);
      const entries = this.matrix.couplings.reduce((sum, coupling) => sum + 2 * coupling.entries, 0);
      this.stepsWorthEliminating = updates > MOST_UPDATES ? Infinity : (ENTRIES_PER_UPDATE * updates) / entries;
    }
    if (this.steps < this.stepsWorthEliminating) return false;
    this.stepsWorthEliminating = Infinity;
    this.elimination = eliminate(this.matrix);
    return this.elimination !== undefined;
  }
}
