// One Markov chain: an overdispersed start, warm-up, and then draws from a kernel that no longer changes.
import { scale } from "../../core/linear-algebra.ts";
import type { Random } from "../../core/random.ts";
import { ScaleEstimate, StepSizeSearch } from "./adaptation.ts";
import { Arena } from "./arena.ts";
import { type Metric, Whitened } from "./metric.ts";
import { Nuts, type Transition } from "./nuts.ts";
import type { Target } from "./target.ts";

export interface Tuning {
  readonly warmup: number;
  readonly targetAcceptance: number;
}

/** Chains start at twice the posterior's approximate spread, so that R-hat can tell whether they have met. */
const OVERDISPERSION = 2;
const MOST_START_TRIES = 40;
const MOST_STEP_HALVINGS = 50;
/** The first iterations only travel to the bulk, where long trajectories would be wasted. */
const TRAVEL_DEPTH = 5;
const FIRST_SCALE_WINDOW = 50;

/** The lengths of the windows in which scales are estimated. They double, and the last takes what is left. */
function scaleWindows(total: number): number[] {
  const windows: number[] = [];
  for (let left = total, length = FIRST_SCALE_WINDOW; left > 0; length *= 2) {
    windows.push(left < 3 * length ? left : length);
    left -= windows[windows.length - 1];
  }
  return windows;
}

export class Chain {
  stepSize = Number.NaN;
  private readonly arena = new Arena();
  private readonly whitened: Whitened;
  private readonly nuts: Nuts;
  private readonly random: Random;

  constructor(target: Target, metric: Metric, random: Random) {
    this.whitened = new Whitened(target, metric, this.arena);
    this.nuts = new Nuts(this.whitened, this.arena, random);
    this.random = random;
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

  /** A start where the density has fallen far more than a normal one would is drawn again, nearer the centre. */
  private start(): void {
    const { nuts } = this;
    const position = this.view(nuts.current.position);
    nuts.reevaluate();
    const lowest = nuts.logDensity - 3 * OVERDISPERSION ** 2 * (position.length + 10);
    for (let attempt = 0; attempt < MOST_START_TRIES; attempt++) {
      this.random.fillNormal(position);
      scale(position, OVERDISPERSION * 0.8 ** attempt);
      nuts.reevaluate();
      if (nuts.logDensity > lowest && this.view(nuts.current.gradient).every(Number.isFinite)) break;
    }
    // The step at which a standard normal of this dimension is accepted about 80% of the time.
    this.stepSize = Math.min(1, 1.7 * position.length ** -0.25);
    for (
      let halving = 0;
      halving < MOST_STEP_HALVINGS && nuts.transition(this.stepSize, 1).acceptance < 0.01;
      halving++
    ) {
      this.stepSize /= 2;
    }
  }

  private rescale(scales: Float64Array): void {
    const [diagonal, position] = [this.view(this.whitened.diagonal), this.view(this.nuts.current.position)];
    scales.forEach((factor, at) => {
      diagonal[at] *= factor;
      position[at] /= factor;
    });
    this.nuts.reevaluate();
  }

  warmUp({ warmup, targetAcceptance }: Tuning, onIteration: () => void): void {
    const { nuts } = this;
    const adapt = (length: number, estimate?: ScaleEstimate, mostDepth?: number): void => {
      const search = new StepSizeSearch(this.stepSize, targetAcceptance, length);
      for (let iteration = 0; iteration < length; iteration++) {
        search.learn(nuts.transition(search.trial, mostDepth).acceptance);
        estimate?.learn(this.view(nuts.current.position), this.view(nuts.current.gradient));
        onIteration();
      }
      this.stepSize = search.result;
    };

    this.start();
    const [travel, settle] = [Math.round(0.1 * warmup), Math.round(0.4 * warmup)];
    adapt(travel, undefined, TRAVEL_DEPTH);
    for (const length of scaleWindows(warmup - travel - settle)) {
      const estimate = new ScaleEstimate(this.whitened.dimension);
      adapt(length, estimate);
      this.rescale(estimate.scales);
    }
    adapt(settle);
  }

  draw(): Transition {
    return this.nuts.transition(this.stepSize);
  }
}
