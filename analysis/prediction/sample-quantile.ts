// Sorts simulated outcomes, and takes quantiles that are values of the sample, so that a count's quantile is a count.
import { Sorter } from "../sorter.ts";

/** Both tails are counted from their own end. A further draw then falls between two quantiles as often as it should. */
export function sampleQuantile(sorted: Float64Array, probability: number): number {
  const rank = Math.max(1, Math.round(Math.min(probability, 1 - probability) * (sorted.length + 1)));
  return sorted[probability <= 0.5 ? rank - 1 : sorted.length - rank];
}

/** Whole numbers below this are sorted by counting, since spreading them over buckets cannot part their ties. */
const COUNTED = 256;

export class SampleSorter {
  private readonly counts = new Int32Array(COUNTED);
  private sorted = new Float64Array(0);
  private sorter: Sorter | undefined;

  /** A sorted copy, valid until the next call. It is all NaN if one value is. */
  sort(values: Float64Array): Float64Array {
    const { counts } = this;
    const { length } = values;
    if (this.sorted.length !== length) [this.sorted, this.sorter] = [new Float64Array(length), undefined];
    counts.fill(0);
    let at = 0;
    for (; at < length && values[at] === (values[at] & (COUNTED - 1)); at++) counts[values[at]]++;
    if (at === length) {
      for (let value = 0, end = 0; end < length; end += counts[value++])
        this.sorted.fill(value, end, end + counts[value]);
      return this.sorted;
    }
    if (values.every(Number.isInteger)) {
      this.sorted.set(values);
      return this.sorted.sort();
    }
    this.sorter ??= new Sorter(length);
    return this.sorter.sort(values, length) ? this.sorter.sorted : this.sorted.fill(NaN);
  }
}
