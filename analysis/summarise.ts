// One parameter's posterior summary and convergence diagnostics, as defined by Vehtari et al. (2021).
import type { Summary } from "./fit.ts";
import { Mixing } from "./mixing.ts";
import { meanOf, squaresAbout } from "./moments.ts";
import { nestedRhat } from "./nested-rhat.ts";
import { foldSorted, scoreTable, writeScores } from "./normal-scores.ts";
import { quantile } from "./quantile.ts";
import { Sorter } from "./sorter.ts";

/** Owns the workspace for draws of one shape: make one, and use it for every parameter. */
export class Summariser {
  private readonly chains: number;
  private readonly perChain: number;
  private readonly superchains: number | undefined;
  /** Diagnostics treat each half of a chain as a chain, which leaves out the middle draw of an odd length. */
  private readonly halves: Float64Array;
  private readonly squares: Float64Array;
  private readonly distances: Float64Array;
  private readonly foldedOrder: Int32Array;
  private readonly scores: Float64Array;
  private readonly sorter: Sorter;
  private readonly mixing: Mixing;

  /** Given `superchains`, R-hat is the nested one. */
  constructor(chains: number, perChain: number, superchains?: number) {
    const halfLength = perChain >> 1;
    const splitCount = 2 * chains * halfLength;
    this.chains = chains;
    this.perChain = perChain;
    this.superchains = superchains;
    this.halves = new Float64Array(splitCount);
    this.squares = new Float64Array(chains * perChain);
    this.distances = new Float64Array(splitCount);
    this.foldedOrder = new Int32Array(splitCount);
    this.scores = scoreTable(splitCount);
    this.sorter = new Sorter(chains * perChain);
    this.mixing = new Mixing(2 * chains, halfLength);
  }

  /**
   * `draws` holds chain after chain. Diagnostics are NaN if the draws are constant or one is NaN. An infinite draw
   * leaves only R-hat and bulk ESS, which use nothing but ranks.
   */
  summarise(draws: Float64Array): Summary {
    const { sorter, mixing, squares } = this;
    const count = squares.length;
    if (!sorter.sort(draws, count)) return UNKNOWN;
    const { sorted, order } = sorter;
    const median = (sorted[(count - 1) >> 1] + sorted[count >> 1]) / 2;
    const lower = quantile(sorted, 0.025);
    const upper = quantile(sorted, 0.975);
    const infinities = infinitePart(sorted[0]) + infinitePart(sorted[count - 1]);
    const estimate = infinities === 0 ? meanOf(draws, 0, count) : infinities;
    writeSquaredDeviations(draws, estimate, squares);
    const meanSquare = meanOf(squares, 0, count);
    const se = Math.sqrt((meanSquare * count) / (count - 1));
    if (sorted[0] === sorted[count - 1] || this.perChain < 4) return { ...UNKNOWN, estimate, se, median, lower, upper };

    const mcse_mean = se / Math.sqrt(this.effectiveSizeOf(draws));
    // The delta method, from the Monte Carlo variance of the mean square.
    const varianceOfMeanSquare = squaresAbout(meanSquare, squares, 0, count) / count / this.effectiveSizeOf(squares);
    const mcse_sd = Math.sqrt(varianceOfMeanSquare / meanSquare) / 2;

    const lowTail = quantile(sorted, 0.05);
    const highTail = quantile(sorted, 0.95);
    if (this.halves.length < count) sorter.sort(this.split(draws, this.halves), this.halves.length);
    const ess_tail =
      infinities === 0 ? Math.min(this.effectiveSizeAtMost(lowTail), this.effectiveSizeAtMost(highTail)) : Number.NaN;

    writeScores(sorted, order, this.scores, mixing.series);
    const bulkRhat = mixing.measure().rhat();
    const ess_bulk = mixing.effectiveSize();
    const rhat = this.superchains
      ? nestedRhat(draws, this.chains, this.superchains)
      : Math.max(bulkRhat, this.foldedRhat(median));
    return { estimate, se, median, lower, upper, rhat, ess_bulk, ess_tail, mcse_mean, mcse_sd };
  }

  /** The sorter must hold the halves. */
  private foldedRhat(median: number): number {
    foldSorted(this.sorter.sorted, this.sorter.order, median, this.distances, this.foldedOrder);
    writeScores(this.distances, this.foldedOrder, this.scores, this.mixing.series);
    return this.mixing.measure().rhat();
  }

  private split(draws: Float64Array, halves: Float64Array): Float64Array {
    const { chains, perChain } = this;
    const length = perChain >> 1;
    for (let chain = 0; chain < chains; chain++) {
      const end = (chain + 1) * perChain;
      halves.set(draws.subarray(end - perChain, end - perChain + length), 2 * chain * length);
      halves.set(draws.subarray(end - length, end), (2 * chain + 1) * length);
    }
    return halves;
  }

  private effectiveSizeOf(draws: Float64Array): number {
    this.split(draws, this.mixing.series);
    return this.mixing.measure().effectiveSize();
  }

  /** Of the indicator that a draw is at most `bound`. The sorter must hold the halves. */
  private effectiveSizeAtMost(bound: number): number {
    writeIndicator(this.sorter.sorted, this.sorter.order, bound, this.mixing.series);
    return this.mixing.measure().effectiveSize();
  }
}

const UNKNOWN: Summary = {
  estimate: Number.NaN,
  se: Number.NaN,
  median: Number.NaN,
  lower: Number.NaN,
  upper: Number.NaN,
  rhat: Number.NaN,
  ess_bulk: Number.NaN,
  ess_tail: Number.NaN,
  mcse_mean: Number.NaN,
  mcse_sd: Number.NaN,
};

const infinitePart = (x: number): number => (Number.isFinite(x) ? 0 : x);

function writeSquaredDeviations(draws: Float64Array, mean: number, squares: Float64Array): void {
  for (let draw = 0; draw < squares.length; draw++) squares[draw] = (draws[draw] - mean) * (draws[draw] - mean);
}

/** Starts from the value that most draws have, and visits only the others. */
function writeIndicator(sorted: Float64Array, order: Int32Array, bound: number, indicator: Float64Array): void {
  const count = indicator.length;
  const isRare = bound < sorted[count >> 1];
  indicator.fill(isRare ? 0 : 1);
  if (isRare) for (let rank = 0; sorted[rank] <= bound; rank++) indicator[order[rank]] = 1;
  else for (let rank = count - 1; sorted[rank] > bound; rank--) indicator[order[rank]] = 0;
}
