// One step of Newton's method in the coordinates and the absorbed effects together.
import { addScaled, cholesky, dot, solveLowerVector, solveTransposed } from "../../../core/linear-algebra.ts";
import { Absorber } from "../absorb/absorber.ts";
import { collect, spread } from "../absorb/terms.ts";
import type { Coordinate } from "../basis.ts";
import type { AbsorbedTerm, Curvature } from "../fit.ts";
import { atRow, type ByRow, channelDots, mirrored, weigher } from "../row-loops.ts";
import type { Evaluation } from "./likelihood.ts";

export interface Step {
  readonly steps: Float64Array;
  readonly levels: Float64Array;
  /** Twice the gain that the step promises. */
  readonly decrement: number;
  /** The lower Cholesky factor of the coordinates' information. */
  readonly factor: Float64Array[];
  readonly curvature: Curvature;
  /** Whether that is the true curvature, which is then positive definite. */
  readonly isExact: boolean;
}

export interface Accuracy {
  /** The part of a coordinate that may be left unabsorbed. */
  readonly share: number;
  /** A decrement that is only rounding error. */
  readonly noise: number;
}

/** Away from the maximum the curvature may be indefinite. It is then mixed with its diagonal's absolute values. */
const DAMPINGS = [0.1, 0.4, 1];
/** A pivot below this share of its diagonal entry means that the coordinates are not identified. */
const LEAST_PIVOT_SHARE = 1e-12;
const FINEST_GRADIENT_SHARE = 1e-6;

function* curvaturesOf({ curvature, scores }: Evaluation, weights: ByRow): Generator<Curvature> {
  yield curvature;
  for (const damping of DAMPINGS) {
    const damped = curvature.map((own, first) =>
      own.slice(0, first + 1).map((values, second) => {
        if (first === second) return values.map((value) => (1 - damping) * value + damping * Math.abs(value));
        return damping === 1 ? 0 : values.map((value) => (1 - damping) * value);
      }),
    );
    yield damped.map((own, first) => damped.map((other, second) => own[second] ?? other[first]));
  }
  // Where a density is flat or straight, the squared scores still give a scale.
  yield scores.map((own, first) =>
    scores.map((_, second) => (first === second ? own.map((score, row) => score ** 2 / atRow(weights, row)) : 0)),
  );
}

export class Newton {
  /** How far the last step moves each channel's rows. */
  readonly moves: readonly Float64Array[];
  private readonly terms: readonly AbsorbedTerm[];
  private readonly weights: ByRow;
  private readonly scratch: Float64Array[] = [];
  private absorber: Absorber | undefined;

  constructor(terms: readonly AbsorbedTerm[], weights: ByRow, rows: number, channels: number) {
    this.terms = terms;
    this.weights = weights;
    this.moves = Array.from({ length: channels }, () => new Float64Array(rows));
  }

  /** It makes the coordinates orthogonal to the absorbed effects again, starting from where the last step left them. */
  step(coordinates: readonly Coordinate[], evaluation: Evaluation, accuracy: Accuracy): Step | undefined {
    for (const curvature of curvaturesOf(evaluation, this.weights)) {
      const step = this.stepUnder(curvature, coordinates, evaluation, accuracy);
      if (step) return step;
    }
    return undefined;
  }

  private stepUnder(
    curvature: Curvature,
    coordinates: readonly Coordinate[],
    evaluation: Evaluation,
    { share, noise }: Accuracy,
  ): Step | undefined {
    const { terms, moves } = this;
    const absorber = new Absorber(terms, curvature, this.absorber);
    this.absorber = absorber;
    const weigh = weigher(curvature, this.scratch);
    const columns = coordinates.map(({ rows }) => rows);
    const lower: Float64Array[] = [];
    for (const [at, { rows, shift }] of coordinates.entries()) {
      if (terms.length > 0) {
        const weighted = weigh(rows);
        const squares = Math.abs(channelDots(weighted, [rows])[0]);
        const effects = absorber.solve(collect(terms, weighted), share ** 2 * squares);
        if (!effects) return undefined;
        for (const { channel } of terms) rows[channel] ??= new Float64Array(moves[0].length);
        spread(terms, effects, -1, rows);
        addScaled(shift, 1, effects);
      }
      lower.push(channelDots(weigh(rows), columns.slice(0, at + 1)));
    }
    const factor = cholesky(mirrored(lower));
    if (!factor || factor.some((own, at) => own[at] ** 2 < LEAST_PIVOT_SHARE * lower[at][at])) return undefined;

    const levelScores = collect(terms, evaluation.scores);
    const levels = absorber.solve(levelScores, noise, Math.max(share, FINEST_GRADIENT_SHARE));
    if (!levels) return undefined;
    for (const values of moves) values.fill(0);
    spread(terms, levels, 1, moves);
    const scores = channelDots(evaluation.scores, columns);
    // Exactly orthogonal coordinates would make this term 0.
    if (terms.length > 0) addScaled(scores, -1, channelDots(weigh(moves), columns));
    const steps = solveTransposed(factor, solveLowerVector(factor, scores));
    for (const [at, rows] of columns.entries()) {
      for (const [channel, values] of rows.entries()) if (values) addScaled(moves[channel], steps[at], values);
    }
    const decrement = channelDots(evaluation.scores, [moves])[0];
    if (!(dot(levels, levelScores) + dot(steps, scores) >= -noise && Number.isFinite(decrement))) return undefined;
    return { steps, levels, decrement, factor, curvature, isExact: curvature === evaluation.curvature };
  }
}
