// The rows that the checks look at: all of them, or a seeded sample of a long table.
import type { Model } from "../../compiler/model/model.ts";
import type { Panel } from "../../core/panel.ts";
import type { Random } from "../../core/random.ts";
import { allRows, rowsWhere } from "../../data/columns.ts";

/** A panel is sampled in runs of this many periods, so that rows keep their neighbours in time and in space. */
const RUN_LENGTH = 6;
const LEAST_RUNS = 4;

/** A simple random sample of `size` from 0 to `count` − 1, in order (Knuth's algorithm S). */
export function sampleInOrder(count: number, size: number, random: Random): Int32Array {
  const chosen = new Int32Array(Math.min(count, size));
  for (let at = 0, taken = 0; taken < chosen.length; at++) {
    if (random.uniform() * (count - at) < chosen.length - taken) chosen[taken++] = at;
  }
  return chosen;
}

export function checkedRows({ rows: { count }, panel }: Model, most: number, random: Random): Int32Array {
  if (count <= most) return allRows(count);
  const tiled = panel && sampleTiles(panel, most / count, random);
  // In a very uneven panel, the chosen units and periods may hold few rows.
  if (!tiled || tiled.length < most / 2) return sampleInOrder(count, most, random);
  return sampleInOrder(tiled.length, most, random).map((at) => tiled[at]);
}

/** Whole runs of periods are left out first, and whole units only once few runs remain. */
function sampleTiles({ unit, time }: Panel, share: number, random: Random): Int32Array {
  const run = time.map((period) => Math.floor(period / RUN_LENGTH));
  const [runs, units] = [[...new Set(run)], [...new Set(unit)]];
  const choose = (all: readonly number[], size: number): Set<number> =>
    new Set(Array.from(sampleInOrder(all.length, size, random), (at) => all[at]));
  const runCount = Math.floor(share * runs.length);
  const chosenRuns = choose(runs, Math.max(LEAST_RUNS, runCount));
  const unitShare = runCount >= LEAST_RUNS ? 1 : (share * runs.length) / chosenRuns.size;
  const chosenUnits = choose(units, Math.floor(unitShare * units.length));
  return rowsWhere(unit.length, (row) => chosenRuns.has(run[row]) && chosenUnits.has(unit[row]));
}
