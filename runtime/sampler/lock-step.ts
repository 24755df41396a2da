// Hamiltonian Monte Carlo for many chains in lock-step: their starts, what they learn together in warm-up, and their
// jittered trajectories.
import type { Random } from "../../core/random.ts";
import type { Tuning } from "./chain.ts";
import type { Ensemble, Outcome, Trajectory } from "./ensemble.ts";
import { estimateMarginal } from "./marginals.ts";
import { StepSizeSearch } from "./step-size.ts";
import { lengthFactor } from "./trajectory-length.ts";
import { standardise, type Warp } from "./warp.ts";

/** As on the CPU, chains start at twice the posterior's approximate spread. */
const OVERDISPERSION = 2;
const MOST_START_TRIES = 40;
const FIRST_STEP = 0.4;
/** A standard normal forgets its start in this time. */
const QUARTER_TURN = Math.PI / 2;
export const MOST_STEPS = 128;
/** In the first iterations long trajectories would be wasted. */
const MOST_TRAVEL_STEPS = 12;
/** Warm-up has five equal phases: travel to the bulk, three windows that learn the warp, and one that settles. */
const PHASES = 5;
const WINDOW_DRAWS = 512;
/** The length follows every scalar, and this many of the levels. */
const LEVELS_WATCHED = 128;
/** In warm-up, a chain whose acceptance is below this takes shorter steps until it is free. */
const STUCK_ACCEPTANCE = 1e-3;
const GOLDEN_SHARE = (Math.sqrt(5) - 1) / 2;

export class LockStep {
  stepSize = FIRST_STEP;
  /** The mean duration of a trajectory. */
  length = QUARTER_TURN;
  private readonly ensemble: Ensemble;
  private readonly random: Random;
  private readonly warp: Warp;
  private jitter = 0;

  constructor(ensemble: Ensemble, random: Random) {
    const zeros = (): Float64Array => new Float64Array(ensemble.dimension);
    this.ensemble = ensemble;
    this.random = random;
    this.warp = { centres: zeros(), scales: zeros().fill(1), skews: zeros() };
  }

  /**
   * Lengths vary from half to one and a half times the mean, so that no period of the posterior is matched. Each chain's
   * step varies too, and an occasional short one lets it into and out of narrow places.
   */
  nextTrajectory(mostSteps = MOST_STEPS): Trajectory {
    const { ensemble, random, stepSize } = this;
    this.jitter = (this.jitter + GOLDEN_SHARE) % 1;
    const steps = Math.round(Math.min(this.length / stepSize, mostSteps / 1.5) * (0.5 + this.jitter));
    const sizes = Float64Array.from({ length: ensemble.chains }, () => stepSize * (1.2 - 0.8 * random.uniform() ** 3));
    return { steps: Math.max(steps, 1), sizes };
  }

  /** Whether the limit on steps makes trajectories shorter than they should be. */
  get isCutShort(): boolean {
    return this.length / this.stepSize > MOST_STEPS / 1.5;
  }

  /**
   * The chains of each of `groups` share a start, which nested R-hat needs. One where the density has fallen far more
   * than a normal one would is drawn again, nearer the centre. Returns whether all have a density.
   */
  async start(groups: number): Promise<boolean> {
    const { ensemble, random, warp } = this;
    const { chains, dimension } = ensemble;
    const size = chains / groups;
    const lowest = -3 * OVERDISPERSION ** 2 * (dimension + 10);
    const points = new Float32Array(dimension * chains);
    let densities: Float32Array = new Float32Array(chains).fill(-Infinity);
    for (let attempt = 0; attempt < MOST_START_TRIES && densities.some((density) => density < lowest); attempt++) {
      for (let first = 0; first < chains; first += size) {
        for (let at = 0; at < dimension && densities[first] < lowest; at++) {
          const from = at * chains + first;
          points.fill(OVERDISPERSION * 0.8 ** attempt * random.normal(), from, from + size);
        }
      }
      densities = await ensemble.place(warp, points);
    }
    return densities.every(Number.isFinite);
  }

  /** `onTravelled` is called once the chains have had time to reach the bulk. */
  async warmUp(tuning: Tuning, onIteration: () => void, onTravelled: () => Promise<void>): Promise<void> {
    const { ensemble } = this;
    const { chains, dimension } = ensemble;
    const watched = Math.min(dimension, ensemble.scalars + LEVELS_WATCHED);
    // A rejection costs a whole trajectory here, where NUTS would still move along a part of it.
    const targetAcceptance = (1 + tuning.targetAcceptance) / 2;
    const brakes = new Float64Array(chains).fill(1);

    for (let phase = 0; phase < PHASES; phase++) {
      const count = Math.floor((tuning.warmup + phase) / PHASES);
      const isWindow = phase > 0 && phase < PHASES - 1;
      const kept = isWindow ? Math.min(count, Math.ceil(WINDOW_DRAWS / chains)) : 0;
      const search = new StepSizeSearch(this.stepSize, targetAcceptance, count);
      const outcomes: Outcome[] = [];
      for (let iteration = 0; iteration < count; iteration++) {
        this.stepSize = search.trial;
        const { steps, sizes } = this.nextTrajectory(phase === 0 ? MOST_TRAVEL_STEPS : MOST_STEPS);
        const braked = { steps, sizes: sizes.map((size, chain) => size * brakes[chain]) };
        const wanted = iteration >= count - kept ? { points: dimension, gradients: dimension } : { points: watched };
        const [outcome] = await ensemble.advance([braked], wanted);
        search.learn(outcome.acceptance.reduce((sum, value, chain) => sum + value * brakes[chain], 0) / chains);
        for (const [chain, value] of outcome.acceptance.entries()) {
          brakes[chain] = value < STUCK_ACCEPTANCE ? brakes[chain] / 2 : Math.min(2 * brakes[chain], 1);
        }
        outcomes.push(outcome);
        onIteration();
      }
      this.stepSize = search.result;
      if (phase === 0) await onTravelled();
      // Before the first window's scales are in place, a slow coordinate may only be a wide one.
      if (phase > 1) this.length = Math.max(this.length * lengthFactor(outcomes, watched), QUARTER_TURN);
      if (kept > 0) await this.learnWarp(outcomes.slice(-kept));
    }
  }

  private async learnWarp(outcomes: readonly Outcome[]): Promise<void> {
    const { ensemble, warp } = this;
    const { chains, dimension, scalars } = ensemble;
    const [points, gradients] = [0, 1].map(() => new Float64Array(outcomes.length * chains));
    const marginals = Array.from({ length: dimension }, (_, at) => {
      for (const [turn, outcome] of outcomes.entries()) {
        points.set(outcome.points.subarray(at * chains, (at + 1) * chains), turn * chains);
        gradients.set(outcome.gradients.subarray(at * chains, (at + 1) * chains), turn * chains);
      }
      return estimateMarginal(points, gradients, at < scalars);
    });
    const latest = outcomes[outcomes.length - 1].points;
    standardise(warp, marginals, latest);
    await ensemble.place(warp, latest);
  }
}
