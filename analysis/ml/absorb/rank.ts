// The exact rank of absorbed terms: by connected sets for two factors, and by elimination modulo a prime for more.
import { gather } from "../../../core/gather.ts";
import type { AbsorbedTerm } from "../fit.ts";
import { nonzeroRows } from "../row-loops.ts";
import { modularRank, PRIME, type SparseColumn } from "./modular-rank.ts";
import { levelsInUse, startsOf } from "./terms.ts";

/** The edges of a spanning forest, in the graph whose nodes are levels and whose edges are rows. */
function forestSize(first: AbsorbedTerm, second: AbsorbedTerm, isUsed?: Uint8Array): number {
  const parents = new Int32Array(first.size + second.size).fill(-1);
  const rootOf = (start: number): number => {
    let node = start;
    while (parents[node] >= 0) {
      const parent = parents[node];
      if (parents[parent] >= 0) parents[node] = parents[parent];
      node = parent;
    }
    return node;
  };
  let edges = 0;
  // A root holds minus the size of its set.
  for (let row = 0; row < first.index.length && edges < parents.length - 1; row++) {
    if (isUsed && !isUsed[row]) continue;
    const a = rootOf(first.index[row]);
    const b = rootOf(first.size + second.index[row]);
    if (a === b) continue;
    const larger = parents[a] < parents[b] ? a : b;
    parents[larger] = parents[a] + parents[b];
    parents[a + b - larger] = larger;
    edges++;
  }
  return edges;
}

const MOST_GRID_STEPS = 1e6;

/** The step of which all the differences are multiples but for rounding, as with years in twelfths. */
function commonStep(differences: Float64Array, largest: number): number | undefined {
  const least = largest / MOST_GRID_STEPS;
  const isMultiple = (value: number, of: number): boolean => Math.abs(value / of - Math.round(value / of)) < 1e-6;
  let step = largest;
  for (const difference of differences) {
    let rest = Math.abs(difference);
    if (isMultiple(rest, step)) continue;
    while (rest >= least) [step, rest] = [rest, Math.abs(step - rest * Math.round(step / rest))];
    step = largest / Math.round(largest / step);
    if (!isMultiple(difference, step)) return undefined;
  }
  return differences.every((difference) => isMultiple(difference, step)) ? step : undefined;
}

/** Whole numbers with the same linear relations as the trend. Its origin in each level, and its unit, do not matter. */
function wholeTrend(trend: Float64Array, index: Int32Array, size: number): Float64Array {
  const origins = new Float64Array(size);
  for (let row = 0; row < index.length; row++) origins[index[row]] = trend[row];
  const differences = trend.map((value, row) => value - origins[index[row]]);
  const largest = differences.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  if (largest === 0) return differences;
  const step = commonStep(differences, largest);
  if (step !== undefined) return differences.map((value) => Math.round(value / step));
  const extreme = trend.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const unit = 2 ** (Math.ceil(Math.log2(extreme)) - 50);
  return trend.map((value) => Math.round(value / unit));
}

/** Moves the origin so that no entry is 0, since any entry may become a pivot. */
function nonzeroResidues(whole: Float64Array): Float64Array {
  for (let shift = PRIME >> 1; ; shift++) {
    const residues = whole.map((value) => ((value % PRIME) + PRIME + shift) % PRIME);
    if (!residues.includes(0)) return residues;
  }
}

/** Of terms in one predictor, on the rows that `isUsed` marks. */
export function absorbedRank(terms: readonly AbsorbedTerm[], isUsed?: Uint8Array): number {
  if (terms.length === 0) return 0;
  if (terms.length <= 2 && terms.every(({ trend }) => !trend)) {
    return terms.length === 1 ? levelsInUse(terms[0], isUsed) : forestSize(terms[0], terms[1], isUsed);
  }
  const rows = isUsed && nonzeroRows(isUsed);
  const starts = startsOf(terms);
  const columns = terms.flatMap((term, at): SparseColumn[] => {
    const index = rows ? gather(term.index, rows) : term.index;
    const intercept = { start: starts[at], index };
    if (!term.trend) return [intercept];
    const whole = wholeTrend(rows ? gather(term.trend, rows) : term.trend, index, term.size);
    return [intercept, { start: starts[at] + term.size, index, values: nonzeroResidues(whole) }];
  });
  return modularRank(columns, starts[terms.length]);
}
