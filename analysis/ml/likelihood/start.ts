// Starting values for any family, found by trying candidates on a sample of the rows.
import { gather } from "../../../core/gather.ts";
import type { Channel, Design } from "../design.ts";
import { type ByRow, sumOf } from "../row-loops.ts";
import { type Likelihood, TILE } from "./likelihood.ts";

/** A more usual candidate wins unless it is worse by this much, so that no search starts on a plateau. */
const MARGIN = 2;
const SWEEPS = 2;
/** Keeps the logarithm of a zero count finite, as a share of the mean or of one event. */
const ZERO_STAND_IN = 0.1;

/** The usual ones first. The first nine suit a probability. */
const STEPS = [0, ...[1, 2, 3, 4, 6, 8, 11, 14, 17, 20, 24, 28, 32, 40, 48, 56].flatMap((size) => [size, -size])];

export const withOffset = ({ offset }: Channel, level: number): ByRow => offset?.map((value) => value + level) ?? level;

export class Trial {
  private readonly design: Design;
  private readonly likelihood: Likelihood;
  private readonly rows: Int32Array;
  private readonly response: Float64Array;
  private readonly density: Float64Array;
  private readonly weight: number;

  constructor(design: Design, likelihood: Likelihood, size = TILE) {
    const { count, weights, model } = design;
    const length = Math.min(size, count);
    this.design = design;
    this.rows = Int32Array.from({ length }, (_, at) => Math.floor((at * count) / length));
    this.likelihood = likelihood.onRows(this.rows);
    this.response = gather(model.response.values, this.rows);
    this.density = new Float64Array(length);
    this.weight = typeof weights === "number" ? weights : sumOf(weights) / count;
  }

  private sampled(values: ByRow): ByRow {
    return typeof values === "number" ? values : gather(values, this.rows);
  }

  /** The log likelihood of the sample, from its own values in each channel. */
  private height(sampled: readonly ByRow[]): number {
    const height = sumOf(this.likelihood.density(sampled, this.density)) / this.weight;
    return height < Infinity ? height : -Infinity;
  }

  private candidates({ transform: { link }, scale: { location, unit } }: Channel): number[] {
    if (link === "identity" || link === "softplus") {
      const { response } = this;
      const means = [response, response.map(Math.log)].map((values) => sumOf(values) / values.length);
      return [location, 0, ...[0.1, -0.1, 1, -1].map((step) => location + step * unit), ...means];
    }
    return link === "log" ? STEPS.map((step) => location + step) : STEPS.slice(0, 9);
  }

  /** The level of each of the `free` channels, with the others at `values`. */
  levels(values: readonly ByRow[], free: readonly number[]): Map<number, number> {
    const sampled = values.map((own) => this.sampled(own));
    const levels = new Map<number, number>();
    for (let sweep = 0; sweep < Math.min(SWEEPS, free.length); sweep++) {
      for (const at of free) {
        const channel = this.design.channels[at];
        const own = { ...channel, offset: channel.offset && gather(channel.offset, this.rows) };
        const candidates = this.candidates(channel);
        const heights = candidates.map((level) => this.height(sampled.with(at, withOffset(own, level))));
        const best = Math.max(...heights);
        const level = candidates[heights.findIndex((height) => height >= best - MARGIN)];
        levels.set(at, level);
        sampled[at] = withOffset(own, level);
      }
    }
    return levels;
  }

  /** The response, or its logarithm, if the first channel predicts it better there than at `values`. */
  target(values: readonly ByRow[]): Float64Array | undefined {
    const { values: response } = this.design.model.response;
    const shift = response.includes(0) ? ZERO_STAND_IN * Math.min(1, sumOf(response) / response.length) : 0;
    const logOf = (own: Float64Array): Float64Array => {
      const logs = new Float64Array(own.length);
      for (let row = 0; row < own.length; row++) logs[row] = Math.log(own[row] + shift);
      return logs;
    };
    const sampled = values.map((own) => this.sampled(own));
    const [plain, same, logged] = [sampled[0], this.response, logOf(this.response)].map((first) =>
      this.height(sampled.with(0, first)),
    );
    if (plain >= Math.max(same, logged)) return undefined;
    const target = same > logged ? response.slice() : logOf(response);
    return Number.isFinite(sumOf(target)) ? target : undefined;
  }
}
