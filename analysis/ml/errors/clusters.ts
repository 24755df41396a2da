// The covariance of the scores when rows are dependent within clusters, one way or two (Cameron, Gelbach and Miller 2011).
import type { Grouping } from "../../../compiler/model/model.ts";
import { addScaled } from "../../../core/linear-algebra.ts";
import { absorbedRank } from "../absorb/rank.ts";
import type { NamedTerm } from "../absorb/terms.ts";
import type { AbsorbedTerm } from "../fit.ts";
import { addProductToLevels, crossProducts } from "../row-loops.ts";
import type { Solution } from "../solution.ts";
import { sortRows } from "./sort-rows.ts";

export type Partition = Pick<AbsorbedTerm, "size" | "index">;

export const partitionOf = ({ levels, index }: Grouping): Partition => ({ size: levels.length, index });

function clusterProducts({ coordinates, scores }: Solution, { size, index }: Partition): Float64Array[] {
  const sums = coordinates.map(({ rows }) => {
    const own = new Float64Array(size);
    for (const [channel, values] of rows.entries()) if (values) addProductToLevels(own, index, scores[channel], values);
    return own;
  });
  return crossProducts(sums);
}

function intersection(first: Partition, second: Partition): Partition {
  const index = new Int32Array(first.index.length);
  const [seenIn, cells] = [new Int32Array(second.size).fill(-1), new Int32Array(second.size)];
  const order = sortRows(first.index);
  let size = 0;
  for (let at = 0; at < order.length; at++) {
    const row = order[at];
    const level = second.index[row];
    if (seenIn[level] !== first.index[row]) cells[level] = size++;
    seenIn[level] = first.index[row];
    index[row] = cells[level];
  }
  return { size, index };
}

export function clusterMeat(solution: Solution, [first, second]: readonly Partition[]): Float64Array[] {
  const meat = clusterProducts(solution, first);
  if (!second) return meat;
  const [added, countedTwice] = [second, intersection(first, second)].map((own) => clusterProducts(solution, own));
  for (const [at, row] of meat.entries()) {
    addScaled(row, 1, added[at]);
    addScaled(row, -1, countedTwice[at]);
  }
  return meat;
}

function isNestedIn({ size, index }: Partition, clusters: Partition, isUsed?: Uint8Array): boolean {
  if (index === clusters.index) return true;
  const clusterOf = new Int32Array(size).fill(-1);
  for (let row = 0; row < index.length; row++) {
    if (isUsed && !isUsed[row]) continue;
    if (clusterOf[index[row]] >= 0 && clusterOf[index[row]] !== clusters.index[row]) return false;
    clusterOf[index[row]] = clusters.index[row];
  }
  return true;
}

/** K′, which leaves out the levels of nested terms but for one intercept. As in fixest, their trends still count. */
export function unnestedRank(
  { rank, absorbedRanks, informative }: Solution,
  terms: readonly NamedTerm[],
  clusters: readonly Partition[],
): { rank: number; nested: string[] } {
  const nested = terms.filter((term) => clusters.some((own) => isNestedIn(term, own, informative[term.channel])));
  let left = rank;
  for (const channel of new Set(nested.map((term) => term.channel))) {
    const own = terms.filter((term) => term.channel === channel);
    const rankOf = (some: readonly AbsorbedTerm[]): number => absorbedRank(some, informative[channel]);
    const withoutTrends = own.map((term) => (nested.includes(term) ? { ...term, trend: undefined } : term));
    const whole = nested.some(({ trend }) => trend) ? rankOf(withoutTrends) : absorbedRanks[channel];
    left -= whole - Math.max(1, rankOf(own.filter((term) => !nested.includes(term))));
  }
  return { rank: left, nested: nested.map(({ label }) => label) };
}
