// Summaries of the last few values of a series, in time that does not grow with the window.

type Merge = (a: number, b: number) => number;
type Term = (value: number, anchor: number) => number;

/**
 * Merges the terms of each full window of `width` values, for a series without gaps whose first period is `start`.
 * A window holds exactly one anchor, a period that is a multiple of its width, and is merged outward from there (van
 * Herk 1992). Nothing is ever subtracted, so one huge value spoils no other window, and a window's rounding does not
 * depend on where the series starts.
 */
function overWindows(series: Float64Array, start: number, width: number, term: Term, merge: Merge): Float64Array {
  const results = new Float64Array(series.length).fill(Number.NaN);
  if (width > series.length) return results;
  const before = new Float64Array(width);
  for (let anchor = ((-start % width) + width) % width; anchor < series.length; anchor += width) {
    const centre = series[anchor];
    for (let back = 1; back < width && back <= anchor; back++) {
      const value = term(series[anchor - back], centre);
      before[back] = back === 1 ? value : merge(before[back - 1], value);
    }
    let after = 0;
    for (let end = anchor; end < anchor + width && end < series.length; end++) {
      after = end === anchor ? term(centre, centre) : merge(after, term(series[end], centre));
      const back = anchor + width - 1 - end;
      if (back <= anchor) results[end] = back === 0 ? after : merge(before[back], after);
    }
  }
  return results;
}

const add: Merge = (a, b) => a + b;
const itself: Term = (value) => value;

/** For each value of a series without gaps, the summary of the window that ends with it. NaN spreads to its windows. */
export type Window = (series: Float64Array, start: number, width: number) => Float64Array;

const sums: Window = (series, start, width) => overWindows(series, start, width, itself, add);

/** Departures from the anchor, which is one of the window's values, lose no digits to a large mean. */
const deviations: Window = (series, start, width) => {
  const first = overWindows(series, start, width, (value, anchor) => value - anchor, add);
  const second = overWindows(series, start, width, (value, anchor) => (value - anchor) ** 2, add);
  return second.map((squares, at) => Math.sqrt(Math.max(0, squares - first[at] ** 2 / width) / (width - 1)));
};

export const WINDOWS: ReadonlyMap<string, Window> = new Map<string, Window>([
  ["rolling_sum", sums],
  ["rolling_mean", (series, start, width) => sums(series, start, width).map((sum) => sum / width)],
  ["rolling_sd", deviations],
  ["rolling_min", (series, start, width) => overWindows(series, start, width, itself, Math.min)],
  ["rolling_max", (series, start, width) => overWindows(series, start, width, itself, Math.max)],
]);
