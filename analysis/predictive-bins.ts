// Observed against simulated responses, bin by bin: how often each count occurs, and how often a binary event does.
import { range, tickStep } from "d3-array";
import { type Interval, intervalOf } from "./interval.ts";

export interface Comparison {
  readonly observed: number;
  readonly simulated: Interval;
}

/** The number of rows with a count from `least` to `most`. The first bin starts at 0 and the last has no end. */
export interface CountBin extends Comparison {
  readonly least: number;
  readonly most: number;
}

/** The share of ones among rows with a similar fitted probability. */
export interface CalibrationBin extends Comparison {
  readonly probability: number;
}

const MOST_COUNT_BINS = 18;
/** Bin starts within each power of ten, from fine to coarse. */
const LADDERS = [[1, 1.5, 2, 3, 4, 5, 7], [1, 1.5, 2, 3, 5], [1, 2, 5], [1, 3], [1]];
const MOST_CALIBRATION_BINS = 10;
const LEAST_ROWS_PER_BIN = 10;

export function countBins(observed: Float64Array, simulated: readonly Float64Array[]): CountBin[] {
  const starts = binStarts(observed.slice().sort());
  const compare = comparer(observed, simulated, (response) => countInBins(response, starts));
  return Array.from(starts, (least, bin) => ({ least, most: (starts[bin + 1] ?? Infinity) - 1, ...compare(bin) }));
}

/** A bin for each value of an ordinal response. */
export function categoryBins(
  observed: Float64Array,
  simulated: readonly Float64Array[],
  categories: readonly number[],
): CountBin[] {
  const compare = comparer(observed, simulated, (response) => countInBins(response, Float64Array.from(categories)));
  return categories.map((value, bin) => ({ least: value, most: value, ...compare(bin) }));
}

function binStarts(sorted: Float64Array): Float64Array {
  const least = sorted[0];
  const most = sorted[sorted.length - 1];
  const median = sorted[sorted.length >> 1];
  const within = (starts: number[]): number[] => [
    0,
    ...starts.filter((start) => start > 0 && start >= least && start <= most),
  ];
  // One bin past the largest count shows whether the model expects counts that never occurred.
  if (most - least < MOST_COUNT_BINS) return Float64Array.from([...within(range(least, most + 1)), most + 1]);

  const isSkewed = median - least < (most - least) / 6;
  if (!isSkewed) {
    const step = Math.ceil(tickStep(least, most, MOST_COUNT_BINS / 1.5));
    return Float64Array.from(within(range(Math.floor(least / step) * step, most + 1, step)));
  }
  const powers = range(Math.floor(Math.log10(most)) + 1);
  const choices = LADDERS.map((ladder) =>
    within(powers.flatMap((power) => ladder.map((rung) => rung * 10 ** power)).filter(Number.isInteger)),
  );
  return Float64Array.from(choices.find((starts) => starts.length <= MOST_COUNT_BINS) ?? choices[choices.length - 1]);
}

function countInBins(response: Float64Array, starts: Float64Array): Float64Array {
  const counts = new Float64Array(starts.length);
  for (let row = 0; row < response.length; row++) {
    let bin = 0;
    while (bin + 1 < starts.length && response[row] >= starts[bin + 1]) bin++;
    counts[bin]++;
  }
  return counts;
}

/**
 * Half of the simulations rank the rows and the other half give the intervals. With the same ones for both,
 * rows that were ones by chance would collect in the top bins and the model would look overconfident.
 */
export function calibrationBins(observed: Float64Array, simulated: readonly Float64Array[]): CalibrationBin[] {
  const rowCount = observed.length;
  const ones = new Float64Array(rowCount);
  for (const response of simulated.filter((_, draw) => draw % 2 === 1)) {
    for (let row = 0; row < rowCount; row++) ones[row] += response[row];
  }
  const binCount = Math.max(1, Math.min(MOST_CALIBRATION_BINS, Math.floor(rowCount / LEAST_ROWS_PER_BIN)));
  const binOf = new Int32Array(rowCount);
  const sizes = new Int32Array(binCount);
  for (const [rank, row] of range(rowCount)
    .sort((a, b) => ones[a] - ones[b])
    .entries()) {
    binOf[row] = Math.floor((rank * binCount) / rowCount);
    sizes[binOf[row]]++;
  }
  const heldOut = simulated.filter((_, draw) => draw % 2 === 0);
  const compare = comparer(observed, heldOut, (response) => {
    const totals = new Float64Array(binCount);
    for (let row = 0; row < rowCount; row++) totals[binOf[row]] += response[row];
    return totals.map((total, bin) => total / sizes[bin]);
  });
  return range(binCount)
    .map(compare)
    .map((comparison) => ({ ...comparison, probability: comparison.simulated.mean }));
}

function comparer(
  observed: Float64Array,
  simulated: readonly Float64Array[],
  tabulate: (response: Float64Array) => Float64Array,
): (bin: number) => Comparison {
  const actual = tabulate(observed);
  const replicated = simulated.map(tabulate);
  return (bin) => ({
    observed: actual[bin],
    simulated: intervalOf(Float64Array.from(replicated, (table) => table[bin])),
  });
}
