// A panel's rows in order of unit and time, and the row that lies some periods away.
import type { Panel } from "../../core/panel.ts";

export interface Timeline {
  /** The rows, sorted by unit and then by time. */
  readonly order: Int32Array;
  /** Where each unit starts in `order`, and where one more would. */
  readonly starts: Int32Array;
}

type Rows = Pick<Panel, "units" | "unit" | "time">;

function sortRows({ units, unit, time }: Rows): Timeline {
  const starts = new Int32Array(units.length + 1);
  for (let row = 0; row < unit.length; row++) starts[unit[row] + 1]++;
  for (let at = 1; at < starts.length; at++) starts[at] += starts[at - 1];
  const next = starts.slice();
  const order = new Int32Array(unit.length);
  const unsorted = new Set<number>();
  for (let row = 0; row < unit.length; row++) {
    const at = next[unit[row]]++;
    order[at] = row;
    if (at > starts[unit[row]] && time[order[at - 1]] > time[row]) unsorted.add(unit[row]);
  }
  for (const one of unsorted) order.subarray(starts[one], starts[one + 1]).sort((a, b) => time[a] - time[b] || a - b);
  return { order, starts };
}

const timelines = new WeakMap<Rows, Timeline>();

export function timelineOf(panel: Rows): Timeline {
  const timeline = timelines.get(panel) ?? sortRows(panel);
  timelines.set(panel, timeline);
  return timeline;
}

/** The row of a unit in a period, or −1. */
export function rowAt({ time }: Rows, { order, starts }: Timeline, unit: number, period: number): number {
  let low = starts[unit];
  let high = starts[unit + 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (time[order[middle]] < period) low = middle + 1;
    else high = middle;
  }
  return low < starts[unit + 1] && time[order[low]] === period ? order[low] : -1;
}

/** For each row, its unit's row `periods` earlier, or −1. */
export function rowsEarlier(panel: Rows, periods: number): Int32Array {
  const { order, starts } = timelineOf(panel);
  const { time } = panel;
  const earlier = new Int32Array(order.length).fill(-1);
  for (let unit = 0; unit + 1 < starts.length; unit++) {
    const end = starts[unit + 1];
    for (let at = starts[unit], other = at; at < end; at++) {
      const wanted = time[order[at]] - periods;
      while (other < end && time[order[other]] < wanted) other++;
      if (other < end && time[order[other]] === wanted) earlier[order[at]] = order[other];
    }
  }
  return earlier;
}
