// Scores an observed value against a forecast that is given as a sample.
import { bisectLeft, bisectRight } from "d3-array";
import { SampleSorter, sampleQuantile } from "../prediction/sample-quantile.ts";
import type { RowScore } from "./tally.ts";

export class SortedSample {
  private readonly sorter = new SampleSorter();
  private sorted: Float64Array = new Float64Array(0);
  /** The sums of the first 0, 1, 2… values, less the median. */
  private sums = new Float64Array(0);
  private centre = 0;
  private halfMeanDistance = 0;

  /** Replaces the sample. */
  take(values: Float64Array): this {
    const count = values.length;
    if (this.sums.length !== count + 1) this.sums = new Float64Array(count + 1);
    const { sums } = this;
    const sorted = this.sorter.sort(values);
    const centre = sorted[count >> 1];
    let weighted = 0;
    for (let at = 0; at < count; at++) {
      sums[at + 1] = sums[at] + (sorted[at] - centre);
      weighted += (2 * at + 1 - count) * (sorted[at] - centre);
    }
    this.sorted = sorted;
    this.centre = centre;
    // Leaving out each value's distance from itself makes the score unbiased at any sample size.
    this.halfMeanDistance = count > 1 ? weighted / (count * (count - 1)) : 0;
    return this;
  }

  /** The CRPS is E|X − y| − ½ E|X − X′| (Gneiting and Raftery 2007). */
  score(y: number, logScore: number): RowScore {
    const { sorted, sums } = this;
    const count = sorted.length;
    const below = bisectLeft(sorted, y);
    const distance = ((2 * below - count) * (y - this.centre) + sums[count] - 2 * sums[below]) / count;
    return {
      logScore,
      crps: distance - this.halfMeanDistance,
      lower: sampleQuantile(sorted, 0.025),
      upper: sampleQuantile(sorted, 0.975),
      below: below / count,
      upTo: bisectRight(sorted, y) / count,
    };
  }
}
