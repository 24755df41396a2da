// One Markov chain: an overdispersed start, warm-up, and then draws from a kernel that no longer changes.
import { scale } from "../../core/linear-algebra.ts";
import type { Random } from "../../core/random.ts";
import { Arena } from "./arena.ts";
import { estimateMarginal } from "./marginals.ts";
import { type Metric, Whitened } from "./metric.ts";
import { Nuts, type Transition } from "./nuts.ts";
import { StepSizeSearch } from "./step-size.ts";
import type { Target } from "./target.ts";

export interface Tuning {
  readonly warmup: number;
  readonly targetAcceptance: number;
}

/** Chains start at twice the posterior's approximate spread, so that R-hat can tell whether they have met. */
const OVERDISPERSION = 2;
const MOST_START_TRIES = 40;
const FIRST_STEP = 0.5;
const MOST_STEP_HALVINGS = 50;
/** The first iterations only travel to the bulk, where long trajectories would be wasted. */
const TRAVEL_DEPTH = 4;
const FIRST_WINDOW = 25;
/** A longer window is thinned to this many draws. */
const MOST_WINDOW_DRAWS = 200;

/** The lengths of the windows in which the marginals are estimated. They double, and the last takes what is left. */
function windowsOf(total: number): number[] {
  const windows: number[] = [];
  for (let left = total, length = FIRST_WINDOW; left > 0; length *= 2) {
    windows.push(left < 3 * length ? left : length);
    left -= windows[windows.length - 1];
  }
  return windows;
}

function recordDraw(values: Float64Array, byCoordinate: Float64Array, draw: number): void {
  const count = byCoordinate.length / values.length;
  for (let at = 0; at < values.length; at++) byCoordinate[at * count + draw] = values[at];
}

export class Chain {
  stepSize = FIRST_STEP;
  private readonly arena = new Arena();
  private readonly whitened: Whitened;
  private readonly nuts: Nuts;
  private readonly random: Random;
  private readonly scalars: number;

  constructor(target: Target, metric: Metric, random: Random) {
    this.whitened = new Whitened(target, metric, this.arena);
    this.nuts = new Nuts(this.whitened, this.arena, random);
    this.random = random;
    this.scalars = metric.axes.length;
  }

  get gradients(): number {
    return this.whitened.evaluations;
  }

  /** In the target's coordinates, and valid until the chain moves. */
  get position(): Float64Array {
    return this.whitened.positionAt(this.nuts.current.position);
  }

  private view(address: number): Float64Array {
    return this.arena.view(address, this.whitened.dimension);
  }

  private isSoundAbove(lowest: number): boolean {
    const { nuts } = this;
    nuts.reevaluate();
    return nuts.current.logDensity > lowest && this.view(nuts.current.gradient).every(Number.isFinite);
  }

  /** A start where the density has fallen far more than a normal one would is drawn again, nearer the centre. */
  private start(): void {
    const { nuts } = this;
    const position = this.view(nuts.current.position);
    nuts.reevaluate();
    const lowest = nuts.current.logDensity - 3 * OVERDISPERSION ** 2 * (position.length + 10);
    for (let attempt = 0; attempt < MOST_START_TRIES; attempt++) {
      this.random.fillNormal(position);
      scale(position, OVERDISPERSION * 0.8 ** attempt);
      if (this.isSoundAbove(lowest)) break;
    }
    for (let halving = 0; halving < MOST_STEP_HALVINGS && nuts.transition(this.stepSize, 1).isDivergent; halving++) {
      this.stepSize /= 2;
    }
  }

  /** The draws are given coordinate by coordinate. The chain stays where it is in the target's coordinates. */
  private standardise(positions: Float64Array, gradients: Float64Array): void {
    const { whitened, nuts } = this;
    const count = positions.length / whitened.dimension;
    const marginals = Array.from({ length: whitened.dimension }, (_, at) => {
      const [from, to] = [at * count, (at + 1) * count];
      return estimateMarginal(positions.subarray(from, to), gradients.subarray(from, to), at < this.scalars);
    });
    whitened.adopt(marginals, nuts.current.position);
    nuts.reevaluate();
  }

  warmUp({ warmup, targetAcceptance }: Tuning, onIteration: () => void): void {
    const { nuts } = this;
    const adapt = (length: number, mostDepth?: number, onDraw?: (iteration: number) => void): void => {
      const search = new StepSizeSearch(this.stepSize, targetAcceptance, length);
      for (let iteration = 0; iteration < length; iteration++) {
        search.learn(nuts.transition(search.trial, mostDepth).acceptance);
        onDraw?.(iteration);
        onIteration();
      }
      this.stepSize = search.result;
    };

    this.start();
    const [travel, settle] = [Math.round(0.1 * warmup), Math.round(0.3 * warmup)];
    adapt(travel, TRAVEL_DEPTH);
    for (const length of windowsOf(warmup - travel - settle)) {
      const kept = Math.min(length, MOST_WINDOW_DRAWS);
      const [positions, gradients] = [0, 1].map(() => new Float64Array(kept * this.whitened.dimension));
      adapt(length, undefined, (iteration) => {
        const draw = Math.floor((iteration * kept) / length);
        recordDraw(this.view(nuts.current.position), positions, draw);
        recordDraw(this.view(nuts.current.gradient), gradients, draw);
      });
      this.standardise(positions, gradients);
    }
    adapt(settle);
  }

  draw(): Transition {
    return this.nuts.transition(this.stepSize);
  }
}
