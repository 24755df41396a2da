// R-hat and the effective sample size of one series held in several chains (Vehtari et al. 2021, section 3).
import { Autocovariance } from "./autocovariance.ts";
import { meanOf, varianceOf } from "./moments.ts";

export class Mixing {
  /** Chain after chain. Fill it, call `measure`, then ask for either figure. */
  readonly series: Float64Array;
  private readonly length: number;
  private readonly means: Float64Array;
  private readonly autocovariance: Autocovariance;
  /** The mean variance within chains, and the estimate of the whole variance that adds the variance between them. */
  private within = Number.NaN;
  private pooled = Number.NaN;

  constructor(chains: number, length: number) {
    this.series = new Float64Array(chains * length);
    this.length = length;
    this.means = new Float64Array(chains);
    this.autocovariance = new Autocovariance(this.series, this.means, length);
  }

  measure(): this {
    const { series, length, means, autocovariance } = this;
    for (let chain = 0; chain < means.length; chain++) means[chain] = meanOf(series, chain * length, length);
    autocovariance.forget();
    this.within = (autocovariance.at(0) * length) / (length - 1);
    this.pooled = autocovariance.at(0) + varianceOf(means);
    return this;
  }

  /** NaN for a constant series, and infinite for chains that are each stuck at a value of their own. */
  rhat(): number {
    return Math.sqrt(this.pooled / this.within);
  }

  /** NaN for a constant series or chains shorter than three. */
  effectiveSize(): number {
    if (this.length < 3 || !(this.pooled > 0)) return Number.NaN;
    const draws = this.series.length;
    // Antithetic chains can beat independent draws, but the estimate of by how much is unstable, so it is capped.
    return draws / Math.max(this.autocorrelationTime(), 1 / Math.log10(draws));
  }

  private correlationAt(lag: number): number {
    return 1 - (this.within - this.autocovariance.at(lag)) / this.pooled;
  }

  /** Geyer's (1992) initial monotone sequence: sums of adjacent correlations, kept while positive and made to fall. */
  private autocorrelationTime(): number {
    let lag = 0;
    let even = 1;
    let pair = even + this.correlationAt(1);
    let ceiling = pair;
    let total = 0;
    while (pair > 0 && lag < this.length - 5) {
      ceiling = Math.min(ceiling, pair);
      total += ceiling;
      lag += 2;
      even = this.correlationAt(lag);
      pair = even + this.correlationAt(lag + 1);
    }
    // Without one usable pair there is no estimate, and R's posterior then counts half of the draws.
    if (lag === 0) return 2;
    // Half of the next even term averages the truncations at an odd and an even lag, which steadies antithetic chains.
    return 2 * total - 1 + (pair >= 0 ? even : Math.max(even, 0));
  }
}
