// What a chain learns in warm-up: its step size, and a scale for each coordinate.

/**
 * Stochastic approximation of the log step size, with the later iterates averaged (Polyak and Juditsky 1992). The metric
 * gives a good first guess, so this wastes fewer gradients on tiny trial steps than dual averaging does.
 */
export class StepSizeSearch {
  private logStep: number;
  private iteration = 0;
  private laterSum = 0;
  private laterCount = 0;
  private readonly targetAcceptance: number;
  private readonly length: number;

  constructor(stepSize: number, targetAcceptance: number, length: number) {
    this.logStep = Math.log(stepSize);
    this.targetAcceptance = targetAcceptance;
    this.length = length;
  }

  get trial(): number {
    return Math.exp(this.logStep);
  }

  get result(): number {
    return this.laterCount > 0 ? Math.exp(this.laterSum / this.laterCount) : this.trial;
  }

  learn(acceptance: number): void {
    // Near 1 the rejection rate is what responds to the step, so the gain grows as the room for it shrinks.
    const error = Math.max((acceptance - this.targetAcceptance) / (1 - this.targetAcceptance), -6);
    this.logStep += (0.15 * error) / (1 + this.iteration / 5) ** 0.6;
    if (++this.iteration <= this.length / 4) return;
    this.laterSum += this.logStep;
    this.laterCount++;
  }
}

/** In effect, this many draws that say the present scales are right. */
const PRIOR_DRAWS = 10;

/**
 * The scales that bring a window of draws nearest the standard normal in Fisher divergence: (var y / var ∇)^¼
 * (Seyboldt, Carlson and Carpenter's nutpie). For a normal posterior a few draws give them exactly.
 */
export class ScaleEstimate {
  private count = 0;
  /** Running means and summed squares, by Welford's method: of the positions, then of the gradients. */
  private readonly means: Float64Array[];
  private readonly squares: Float64Array[];

  constructor(dimension: number) {
    this.means = [0, 1].map(() => new Float64Array(dimension));
    this.squares = [0, 1].map(() => new Float64Array(dimension));
  }

  learn(position: Float64Array, gradient: Float64Array): void {
    this.count++;
    this.include(position, this.means[0], this.squares[0]);
    this.include(gradient, this.means[1], this.squares[1]);
  }

  private include(values: Float64Array, means: Float64Array, squares: Float64Array): void {
    for (let at = 0; at < values.length; at++) {
      const change = values[at] - means[at];
      means[at] += change / this.count;
      squares[at] += change * (values[at] - means[at]);
    }
  }

  get scales(): Float64Array {
    const weight = this.count / (this.count + PRIOR_DRAWS);
    return this.squares[0].map((spread, at) => {
      const scale = (spread / this.squares[1][at]) ** (weight / 4);
      return scale > 0 && scale < Infinity ? scale : 1;
    });
  }
}
