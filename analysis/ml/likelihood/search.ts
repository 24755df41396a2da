// The state of a search for the maximum likelihood: where it stands, and which rows have reached a limit.
import { addScaled, dot, scale } from "../../../core/linear-algebra.ts";
import { absorbedRank } from "../absorb/rank.ts";
import { zeroLevels } from "../absorb/terms.ts";
import { advance, Basis, type Coordinate, type Position, regress } from "../basis.ts";
import type { Design } from "../design.ts";
import { atRow, type ByRow, channelDots, sumOf } from "../row-loops.ts";
import type { Limits } from "../solution.ts";
import { type Evaluation, emptyEvaluation, Likelihood } from "./likelihood.ts";
import { dropCertainLevels, isCertain, limitAt, noLimits, silencer } from "./limits.ts";
import type { Step } from "./newton-step.ts";
import { Trial, withOffset } from "./start.ts";

/** The first fit needs few digits, since each step absorbs again. */
const START_SHARE = 1e-10;
/** Weights of the first fit stay within this factor of their mean, so that no column's variation is hidden. */
const START_WEIGHT_RANGE = 1e4;
const MOST_HALVINGS = 50;
const SUFFICIENT_GAIN = 1e-4;
/** A row that a step moves by less than this stays where it is when others go to a limit. */
const LEAST_DRIFT = 1e-5;

const filled = (values: ByRow, count: number): Float64Array =>
  typeof values === "number" ? new Float64Array(count).fill(values) : values.slice();

/** The rows whose likelihood depends on the channel. */
function informedBy({ scores, curvature }: Evaluation, channel: number): Uint8Array {
  const [score, own] = [scores[channel], curvature[channel][channel]];
  const informs = new Uint8Array(score.length);
  for (let row = 0; row < score.length; row++) informs[row] = score[row] !== 0 || own[row] !== 0 ? 1 : 0;
  return informs;
}

export class Search {
  readonly design: Design;
  readonly position: Position;
  limits: Limits;
  /** For each channel, the rows that inform it before any limit is reached. */
  readonly everInformative: readonly Uint8Array[];
  bases: Basis[] = [];
  evaluation: Evaluation;
  height = Number.NaN;
  private readonly likelihood: Likelihood;
  private values: Float64Array[];
  /** Where a step is tried out. */
  private spare: { values: Float64Array[]; evaluation: Evaluation };
  private silence: (evaluation: Evaluation) => Evaluation;
  private readonly start: readonly ByRow[];
  private readonly trial: Trial;

  constructor(design: Design) {
    const { channels, count } = design;
    this.design = design;
    this.position = { estimates: design.origin.slice(), levels: zeroLevels(design.terms) };
    this.likelihood = Likelihood.of(design);
    this.evaluation = emptyEvaluation(count, channels.length);
    this.spare = {
      values: channels.map(() => new Float64Array(count)),
      evaluation: emptyEvaluation(count, channels.length),
    };
    this.trial = new Trial(design, this.likelihood);
    this.start = this.flatStart();
    // A support that depends on the parameters can exclude rows that the sample missed.
    if (!Number.isFinite(sumOf(this.evaluation.density))) {
      this.trial = new Trial(design, this.likelihood, count);
      this.start = this.flatStart();
    }
    this.values = this.start.map((own) => filled(own, count));
    this.everInformative = channels.map((_, channel) => informedBy(this.evaluation, channel));
    this.limits = noLimits(design);
    dropCertainLevels(design, this.likelihood, this.start, this.limits);
    this.silence = silencer(this.limits);
  }

  private flatStart(): ByRow[] {
    const { channels } = this.design;
    const first = channels.map((channel) => withOffset(channel, channel.start ?? channel.scale.location));
    const free = [...channels.keys()].filter((at) => channels[at].start === undefined);
    for (const [at, level] of this.trial.levels(first, free)) first[at] = withOffset(channels[at], level);
    this.likelihood.evaluate(first, this.evaluation);
    return first;
  }

  get coordinates(): Coordinate[] {
    return this.bases.flatMap(({ coordinates }) => coordinates);
  }

  informative(channel: number, { directions, isUsed } = this.limits): Uint8Array {
    const [informs, direction] = [this.everInformative[channel].slice(), directions[channel]];
    for (let row = 0; row < informs.length; row++) if (direction[row] !== 0 || !isUsed[row]) informs[row] = 0;
    return informs;
  }

  basisOn(channel: number, informs: Uint8Array): Basis {
    return new Basis(this.design, channel, new Float64Array(informs));
  }

  rankOf(channel: number, basis: Basis, informs: Uint8Array): number {
    const terms = this.design.terms.filter((term) => term.channel === channel);
    return basis.coordinates.length + absorbedRank(terms, informs);
  }

  /** Fits the first channel to the response if it predicts that, and the others to their flat starts. */
  begin(): void {
    const { channels, count } = this.design;
    const target = this.trial.target(this.start);
    for (const first of target ? [target, this.start[0]] : [this.start[0]]) {
      const targets = this.start.with(0, first);
      this.position.estimates.set(this.design.origin);
      this.position.levels.fill(0);
      for (const [at, { offset }] of channels.entries()) {
        if (at === 1 && first === target) this.retuneScalars(targets);
        const weights = this.startWeights(at, first === target && at === 0 ? targets : undefined);
        this.bases[at] = new Basis(this.design, at, weights, START_SHARE);
        const residuals = filled(targets[at], count);
        if (offset) addScaled(residuals, -1, offset);
        regress(this.bases[at], residuals, this.position, START_SHARE);
        this.values[at] = filled(targets[at], count);
        addScaled(this.values[at], -1, residuals);
      }
      if (Number.isFinite(this.evaluate())) return;
    }
  }

  /** A scale that suited a flat predictor is too wide for a fitted one. */
  private retuneScalars(targets: ByRow[]): void {
    const { channels } = this.design;
    const free = [...channels.keys()].filter((at) => at > 0 && channels[at].start === undefined);
    for (const [at, level] of this.trial.levels(targets.with(0, this.values[0]), free)) {
      targets[at] = withOffset(channels[at], level);
    }
  }

  /** The curvature at `targets`, as in the first step of iteratively reweighted least squares. */
  private startWeights(channel: number, targets?: readonly ByRow[]): Float64Array {
    const informs = this.informative(channel);
    const weights = new Float64Array(informs);
    if (!targets) return weights;
    const own = this.likelihood.evaluate(targets, this.evaluation).curvature[channel][channel];
    const least = sumOf(own) / own.length / START_WEIGHT_RANGE;
    if (!(least > 0 && least < Infinity)) return weights;
    for (let row = 0; row < own.length; row++) weights[row] *= Math.max(own[row], least);
    return weights;
  }

  private evaluate(): number {
    this.height = sumOf(this.silence(this.likelihood.evaluate(this.values, this.evaluation)).density);
    return this.height;
  }

  /** Takes the largest share of the step, up to `longest`, that gains enough. Returns it, or 0 if there is none. */
  climb(step: Step, moves: readonly Float64Array[], longest: number): number {
    const { values, evaluation } = this.spare;
    for (let [share, halvings] = [longest, 0]; halvings < MOST_HALVINGS; share /= 2, halvings++) {
      for (const [at, own] of values.entries()) {
        own.set(this.values[at]);
        addScaled(own, share, moves[at]);
      }
      const height = sumOf(this.silence(this.likelihood.evaluate(values, evaluation)).density);
      const slope = channelDots(evaluation.scores, [moves])[0];
      // Near the top, rounding hides the gain, but the slope still shows an overshoot (Hager and Zhang 2005).
      const isLevel = height >= this.height - 1e-6 * Math.abs(this.height) && slope >= -0.8 * step.decrement;
      const gains = isLevel || height >= this.height + SUFFICIENT_GAIN * share * step.decrement;
      if (!(gains && Number.isFinite(height + slope))) continue;
      this.spare = { values: this.values, evaluation: this.evaluation };
      [this.values, this.evaluation, this.height] = [values, evaluation, height];
      this.take(step, share);
      return share;
    }
    return 0;
  }

  take({ steps, levels }: Step, share: number): void {
    addScaled(this.position.levels, share, levels);
    advance(this.position, this.coordinates, scale(steps.slice(), share));
  }

  /** The way in which the likelihood of a bounded parameter without a predictor falls more slowly. */
  lean(channel: number): -1 | 1 | undefined {
    const { isScalar, transform } = this.design.channels[channel];
    if (!isScalar || transform.link === "identity") return undefined;
    const values: ByRow[] = this.values;
    const [below, above] = [-1, 1].map((step) =>
      sumOf(
        this.likelihood.density(values.with(channel, this.values[channel][0] + step), this.spare.evaluation.density),
      ),
    );
    return above > below ? 1 : -1;
  }

  /** The variance of the scores for a unit of curvature, which is what a gain must be measured against. */
  dispersion(): number {
    const { weights, count } = this.design;
    const { scores, curvature } = this.evaluation;
    const ratio = dot(scores[0], scores[0]) / Math.abs(sumOf(curvature[0][0]));
    return Math.max(typeof weights === "number" ? weights : sumOf(weights) / count, Number.isFinite(ratio) ? ratio : 0);
  }

  /**
   * Sends the rows that a step still moves all the way. That is separation if the likelihood is no lower there, and
   * if the other rows cannot pin the step's direction down, which shows as a fall in rank.
   */
  reachLimit(channel: number, move: Float64Array): boolean {
    const { count, weights, channels } = this.design;
    const { limits } = this;
    const informs = this.informative(channel);
    const [values, directions] = [this.values[channel].slice(), limits.directions[channel].slice()];
    const least = LEAST_DRIFT * channels[channel].scale.unit;
    const drifts = (row: number): boolean => informs[row] === 1 && Math.abs(move[row]) > least;
    for (let row = 0; row < count; row++) {
      if (!drifts(row)) continue;
      directions[row] = Math.sign(move[row]);
      values[row] = limitAt(limits, channel, move[row]);
    }
    const density = this.likelihood.density(this.values.with(channel, values));
    const isUsed = limits.isUsed.slice();
    let gain = 0;
    for (let row = 0; row < count; row++) {
      if (!drifts(row)) continue;
      gain += density[row] - this.evaluation.density[row];
      if (isCertain(density[row], atRow(weights, row))) isUsed[row] = 0;
    }
    if (!(gain >= 0 && gain < Infinity)) return false;

    const reached = { ...limits, directions: limits.directions.with(channel, directions), isUsed };
    const left = channels.map((_, at) => this.informative(at, reached));
    const bases = left.map((rows, at) => this.basisOn(at, rows));
    if (this.rankOf(channel, bases[channel], left[channel]) >= this.rankOf(channel, this.bases[channel], informs)) {
      return false;
    }
    [this.limits, this.silence, this.bases, this.values[channel]] = [reached, silencer(reached), bases, values];
    this.evaluate();
    return true;
  }
}
