// Autocovariances averaged over chains, computed only as far as they are asked for.
import FFT from "fft.js";

const LAGS_PER_PASS = 4;
/** About here, the passes have cost as much as one Fourier transform that gives every lag. */
const MOST_DIRECT_LAGS = 96;

export class Autocovariance {
  private readonly series: Float64Array;
  private readonly means: Float64Array;
  private readonly length: number;
  private readonly lagSums: Float64Array;
  private lagsKnown = 0;
  private transform: FFT | undefined;

  /** `series` holds one chain of `length` values for each of `means`. The caller refills both, then calls `forget`. */
  constructor(series: Float64Array, means: Float64Array, length: number) {
    this.series = series;
    this.means = means;
    this.length = length;
    this.lagSums = new Float64Array(length + LAGS_PER_PASS);
  }

  forget(): void {
    this.lagsKnown = 0;
  }

  /** With the chain's length as the divisor at every lag, as Geyer (1992) advises. */
  at(lag: number): number {
    while (lag >= this.lagsKnown) {
      if (this.lagsKnown < MOST_DIRECT_LAGS) this.addPass();
      else this.transformAll();
    }
    return this.lagSums[lag] / this.series.length;
  }

  private addPass(): void {
    const { series, means, length, lagSums, lagsKnown } = this;
    for (let lag = lagsKnown; lag < lagsKnown + LAGS_PER_PASS; lag++) lagSums[lag] = 0;
    for (let chain = 0; chain < means.length; chain++) {
      addFourLags(series, chain * length, (chain + 1) * length, means[chain], lagsKnown, lagSums);
    }
    this.lagsKnown += LAGS_PER_PASS;
  }

  /** The inverse transform of the chains' summed power spectra, padded so that no lag wraps around. */
  private transformAll(): void {
    const { series, means, length, lagSums } = this;
    const size = 2 ** Math.ceil(Math.log2(2 * length));
    this.transform ??= new FFT(size);
    const padded = new Float64Array(size);
    const spectrum = new Float64Array(2 * size);
    const power = new Float64Array(size);
    for (let chain = 0; chain < means.length; chain++) {
      for (let draw = 0; draw < length; draw++) padded[draw] = series[chain * length + draw] - means[chain];
      this.transform.realTransform(spectrum, padded);
      for (let bin = 0; bin <= size / 2; bin++) power[bin] += spectrum[2 * bin] ** 2 + spectrum[2 * bin + 1] ** 2;
    }
    // A power spectrum is real and even, so its inverse transform is its forward transform over `size`.
    for (let bin = 1; bin < size / 2; bin++) power[size - bin] = power[bin];
    this.transform.realTransform(spectrum, power);
    for (let lag = 0; lag < length; lag++) lagSums[lag] = spectrum[2 * lag] / size;
    this.lagsKnown = length;
  }
}

/** Four sums in one pass cost little more than one, because their additions overlap in the processor. */
function addFourLags(
  series: Float64Array,
  start: number,
  end: number,
  mean: number,
  lag: number,
  sums: Float64Array,
): void {
  let sum0 = 0;
  let sum1 = 0;
  let sum2 = 0;
  let sum3 = 0;
  let back1 = 0;
  let back2 = 0;
  let back3 = 0;
  for (let index = start + lag; index < end; index++) {
    const value = series[index] - mean;
    const back0 = series[index - lag] - mean;
    sum0 += value * back0;
    sum1 += value * back1;
    sum2 += value * back2;
    sum3 += value * back3;
    back3 = back2;
    back2 = back1;
    back1 = back0;
  }
  sums[lag] += sum0;
  sums[lag + 1] += sum1;
  sums[lag + 2] += sum2;
  sums[lag + 3] += sum3;
}
