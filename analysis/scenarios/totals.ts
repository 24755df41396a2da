// Adds up a world's predictions within groups, draw by draw.
import type { Outcome } from "../prediction/row-forecast.ts";
import type { World } from "./worlds.ts";

/** The total of some rows. */
export interface Total {
  rows: number;
  estimate: number;
  /** One for each draw. */
  readonly expected: Float64Array;
  readonly simulated: Float64Array;
}

export interface Totals {
  /** By the group's number. A group with no predicted row has none. */
  readonly groups: readonly (Total | undefined)[];
  /** By position among the world's `rows`. */
  readonly isPredicted: Uint8Array;
  /** How many rows were not predicted, by the reason. */
  readonly reasons: ReadonlyMap<string, number>;
}

const emptyTotal = (draws: number): Total => ({
  rows: 0,
  estimate: 0,
  expected: new Float64Array(draws),
  simulated: new Float64Array(draws),
});

function addTo(sums: Float64Array, values: Float64Array, weight: number): void {
  for (let draw = 0; draw < sums.length; draw++) sums[draw] += weight * values[draw];
}

/** Outcomes of rows that the world does not add up, or that `isCounted` rules out, are passed over. */
export function addUp(
  { replayed, rows, group }: World,
  outcomes: Iterable<Outcome>,
  onRow: () => void,
  isCounted?: Uint8Array,
): Totals {
  const { records } = replayed.table;
  const positions = new Int32Array(records.reduce((last, record) => Math.max(last, record), 0) + 1).fill(-1);
  for (let at = 0; at < rows.length; at++) if (!isCounted || isCounted[at]) positions[records[rows[at]]] = at;
  const groups: (Total | undefined)[] = [];
  const isPredicted = new Uint8Array(rows.length);
  const reasons = new Map<string, number>();
  for (const outcome of outcomes) {
    const at = positions[outcome.record];
    if (at < 0) continue;
    onRow();
    if ("reason" in outcome) {
      reasons.set(outcome.reason, (reasons.get(outcome.reason) ?? 0) + 1);
      continue;
    }
    isPredicted[at] = 1;
    const total = groups[group[at]] ?? emptyTotal(outcome.means.length);
    groups[group[at]] = total;
    total.rows++;
    total.estimate += outcome.expected;
    addTo(total.expected, outcome.means, 1);
    addTo(total.simulated, outcome.simulated, 1);
  }
  return { groups, isPredicted, reasons };
}

/** The sum of the chosen groups, each scaled to the number of rows that `sizes` gives it. */
export function scaledSum({ groups }: Totals, sizes: ReadonlyMap<number, number>): Total {
  let sum: Total | undefined;
  for (const [group, rows] of sizes) {
    const total = groups[group] as Total;
    const weight = rows / total.rows;
    sum ??= emptyTotal(total.expected.length);
    sum.rows += rows;
    sum.estimate += weight * total.estimate;
    addTo(sum.expected, total.expected, weight);
    addTo(sum.simulated, total.simulated, weight);
  }
  return sum as Total;
}
