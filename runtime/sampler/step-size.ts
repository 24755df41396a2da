// Learns the step size in warm-up.

/** Three such steps just pass half a standard normal's period, where a trajectory turns back. Longer ones gain nothing. */
const LONGEST_STEP = 1.15;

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
    this.logStep = Math.min(this.logStep + (0.15 * error) / (1 + this.iteration / 5) ** 0.6, Math.log(LONGEST_STEP));
    if (++this.iteration <= this.length / 4) return;
    this.laterSum += this.logStep;
    this.laterCount++;
  }
}
