// Climbs the marginal likelihood from whichever starts this thread claims first.
import type { Target } from "../../runtime/sampler/target.ts";
import { climb, type Summit } from "./climb.ts";
import type { GpProblem } from "./fit.ts";
import { Marginal } from "./marginal.ts";
import { boldSpread, revivedPoint } from "./revival.ts";
import { type SearchSpace, variancesAt } from "./space.ts";

export type Start = Pick<Summit, "position"> & Partial<Pick<Summit, "spread">>;

/** A climb's end, with the coefficients that are best there. */
export interface Optimum extends Summit {
  /** The number of its start. */
  readonly start: number;
  readonly variances: Float64Array;
  readonly coefficients: Float64Array;
  /** Independent axes of the coefficients' error, given the hyperparameters. */
  readonly errorAxes: readonly Float64Array[];
}

export interface ClimbJob {
  readonly problem: GpProblem;
  readonly space: SearchSpace;
  readonly starts: readonly Start[];
  /** In nats. */
  readonly tolerance: number;
  /** Each climb then goes on to this finer tolerance, on code that is already optimised for its memory. */
  readonly lastTolerance?: number;
  readonly claimed: Int32Array;
}

const MOST_RETREATS = 8;
const MOST_REVIVALS = 3;

class Climber implements Target {
  readonly position: Float64Array;
  readonly gradient: Float64Array;
  private readonly marginal: Marginal;
  private readonly space: SearchSpace;

  constructor(problem: GpProblem, space: SearchSpace) {
    this.marginal = new Marginal(problem);
    this.space = space;
    this.position = new Float64Array(space.axes.length);
    this.gradient = new Float64Array(space.axes.length);
  }

  /** The coefficients are at their best, so their movement adds nothing to the gradient. */
  evaluate(): number {
    const { marginal, space, gradient } = this;
    const height = marginal.evaluate(variancesAt(space, this.position, gradient), space.coefficients);
    for (const [at, { position }] of space.axes.entries()) gradient[at] *= marginal.gradient[position];
    return height;
  }

  /** Climbs again with an idle input brought back, for as long as that leads higher. */
  private revive(first: Summit, tolerance: number): Summit {
    let summit = first;
    let { evaluations } = first;
    for (let round = 0; round < MOST_REVIVALS; round++) {
      const point = revivedPoint(this.marginal, this.space, summit.position);
      if (!point) break;
      const next = climb(this, point, tolerance, boldSpread(this.space, this.marginal.process.problem.rows.count));
      evaluations += next.evaluations;
      if (!(next.height > summit.height + tolerance)) break;
      summit = next;
    }
    return { ...summit, evaluations };
  }

  /** Nothing, if the covariance is singular there even with more noise. */
  climbFrom({ position, spread }: Start, { tolerance, lastTolerance }: ClimbJob): Omit<Optimum, "start"> | undefined {
    const { space } = this;
    const { process } = this.marginal;
    const point = position.slice();
    let summit = climb(this, point, tolerance, spread);
    for (let retreat = 0; !Number.isFinite(summit.height); retreat++) {
      if (!Number.isNaN(space.held.at(-1)) || retreat === MOST_RETREATS) return undefined;
      point[point.length - 1] = Math.abs(point[point.length - 1]) + 1;
      summit = climb(this, point, tolerance);
    }
    // A start that brings its spread only finishes an earlier climb.
    if (!spread) summit = this.revive(summit, tolerance);
    if (lastTolerance !== undefined) {
      const last = climb(this, summit.position, lastTolerance, summit.spread);
      summit = { ...last, evaluations: summit.evaluations + last.evaluations };
    }
    const variances = variancesAt(space, summit.position);
    if (variances.some((value, at) => value !== process.variances[at]))
      process.condition(variances, space.coefficients);
    const errorAxes = process.mean.axes.map((axis) => {
      const whole = new Float64Array(process.coefficients.length);
      for (const [which, at] of process.estimated.entries()) whole[at] = axis[which];
      return whole;
    });
    return { ...summit, variances, coefficients: process.coefficients, errorAxes };
  }
}

export function climbClaimed(job: ClimbJob): Optimum[] {
  const { problem, space, starts, claimed } = job;
  const optima: Optimum[] = [];
  let climber: Climber | undefined;
  for (let start = Atomics.add(claimed, 0, 1); start < starts.length; start = Atomics.add(claimed, 0, 1)) {
    climber ??= new Climber(problem, space);
    const optimum = climber.climbFrom(starts[start], job);
    if (optimum) optima.push({ ...optimum, start });
  }
  return optima;
}
