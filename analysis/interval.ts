// The mean and central 95% interval of a sample, fast enough to take for each of thousands of group levels.
import { meanOf } from "./moments.ts";
import { quantile } from "./quantile.ts";

export interface Interval {
  readonly mean: number;
  readonly lower: number;
  readonly upper: number;
}

const TAIL = 0.025;
const PILOT_SIZE = 96;
/** About a tenth of the pilot at each end: nearly always beyond the 2.5% tail, and still few values to sort. */
const PILOT_RANK = 9;

/** Reused between calls: an array per level would keep the garbage collector busy. */
let tails = new Float64Array(0);

export function intervalOf(values: Float64Array): Interval {
  const count = values.length;
  const sorted = bothTails(values, Math.ceil(TAIL * count) + 2).sort();
  return {
    mean: meanOf(values, 0, count),
    lower: quantile(sorted, TAIL, count),
    upper: quantile(sorted, 1 - TAIL, count),
  };
}

/** A copy that holds at least the `needed` lowest and highest values, and as few others as a pilot sample allows. */
function bothTails(values: Float64Array, needed: number): Float64Array {
  const stride = Math.floor(values.length / PILOT_SIZE);
  if (stride < 4) return values.slice();
  const pilot = new Float64Array(PILOT_SIZE);
  for (let i = 0; i < PILOT_SIZE; i++) pilot[i] = values[i * stride];
  pilot.sort();
  const low = pilot[PILOT_RANK];
  const high = pilot[PILOT_SIZE - 1 - PILOT_RANK];
  if (tails.length < values.length) tails = new Float64Array(values.length);
  let lows = 0;
  let highs = 0;
  for (let i = 0; i < values.length; i++) {
    if (values[i] <= low) tails[lows++ + highs] = values[i];
    else if (values[i] >= high) tails[lows + highs++] = values[i];
  }
  return lows >= needed && highs >= needed ? tails.subarray(0, lows + highs) : values.slice();
}
