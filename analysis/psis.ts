// Leave-one-out cross-validation by Pareto-smoothed importance sampling (Vehtari et al. 2024), a data row at a time.
import { dot } from "../core/linear-algebra.ts";
import type { Loo } from "./fit.ts";
import { sumOf, varianceOf } from "./moments.ts";
import { ParetoFitter } from "./pareto.ts";
import { Sorter } from "./sorter.ts";

export interface RowLoo {
  /** The log predictive density of the row when it is left out, and when it is not. */
  readonly elpd: number;
  readonly lpd: number;
  /** Infinite when the largest weights are too few or too tied to fit, and are left as they were. */
  readonly paretoK: number;
}

const LEAST_TAIL = 5;
/** One draw in this many is looked at, to guess where the tail ends. */
const PROBE_STRIDE = 29;
/** A smaller weight may have lost digits to underflow, and cannot be divided by. */
const LEAST_SAFE_WEIGHT = 1e-300;

// A draw's weight is the reciprocal of its likelihood, so both eˣ and e⁻ˣ are wanted. One table look-up and the even
// and odd parts of one short series give both, to 10⁻¹⁵, several times faster than Math.exp gives either.
const STEPS_PER_UNIT = 64;
const TABLE_REACH = 16;
const GROWTH = new Float64Array(STEPS_PER_UNIT * TABLE_REACH).map((_, step) => Math.exp((step + 0.5) / STEPS_PER_UNIT));
const DECAY = GROWTH.map((growth) => 1 / growth);

/** Owns the workspace for one number of draws, which are taken as independent (a relative efficiency of 1). */
export class Psis {
  private readonly drawCount: number;
  private readonly tailLength: number;
  private readonly probes: Float64Array;
  private readonly probeRank: number;
  private readonly setAside: Float64Array;
  /** Over the draws not set aside: their likelihoods and their weights, relative to the pivot's. */
  private readonly bodySums = new Float64Array(2);
  /** Of the draws set aside, from the least likely on, relative to the largest. */
  private readonly weights: Float64Array;
  private readonly likelihoods: Float64Array;
  /** The tail's weights above the cutoff weight, ascending, and the exponential quantiles of their ranks. */
  private readonly excesses: Float64Array;
  private readonly exponentialQuantiles: Float64Array;
  private readonly sorter: Sorter;
  private readonly fitter: ParetoFitter;

  constructor(drawCount: number) {
    const wanted = Math.ceil(Math.min(0.2 * drawCount, 3 * Math.sqrt(drawCount)));
    const tailLength = wanted < LEAST_TAIL ? 0 : wanted;
    this.drawCount = drawCount;
    this.tailLength = tailLength;
    this.probes = new Float64Array(Math.ceil(drawCount / PROBE_STRIDE));
    // Two SDs past the number of probes expected in the tail, so that the pivot is seldom inside it.
    const expected = tailLength / PROBE_STRIDE;
    this.probeRank = Math.min(this.probes.length - 1, Math.ceil(expected + 2 * Math.sqrt(expected)));
    this.setAside = new Float64Array(drawCount);
    this.weights = new Float64Array(drawCount);
    this.likelihoods = new Float64Array(drawCount);
    this.excesses = new Float64Array(tailLength);
    this.exponentialQuantiles = this.excesses.map((_, rank) => -Math.log1p(-(rank + 0.5) / tailLength));
    this.sorter = new Sorter(drawCount);
    this.fitter = new ParetoFitter(tailLength);
  }

  /** From one row's log likelihood at every draw. */
  row(logLikelihood: Float64Array): RowLoo {
    const { drawCount, tailLength, sorter, setAside, bodySums, weights, likelihoods } = this;
    const { sorted } = sorter;
    // One pass sums the body and sets the least likely draws aside. If they miss part of the tail, all are set aside.
    let pivot = this.guessPivot(logLikelihood);
    let count = sumBody(logLikelihood, pivot, setAside, bodySums);
    if (count <= tailLength || !sorter.sort(setAside, count) || !(sorted[tailLength] < pivot)) {
      if (!sorter.sort(logLikelihood, drawCount)) return { elpd: Number.NaN, lpd: Number.NaN, paretoK: Number.NaN };
      count = drawCount;
      pivot = sorted[count - 1];
      bodySums.fill(0);
    }

    const least = sorted[0];
    const most = sorted[count - 1];
    if (most === Number.NEGATIVE_INFINITY) return { elpd: most, lpd: most, paretoK: Number.POSITIVE_INFINITY };
    writeWeights(sorted, count, weights);
    writeLikelihoods(sorted, weights, count, likelihoods);
    const unit = Math.max(pivot, most);
    const total = bodySums[0] * Math.exp(pivot - unit) + sumOf(likelihoods, count) * Math.exp(most - unit);
    const lpd = unit + Math.log(total / drawCount);
    if (!Number.isFinite(least)) return { elpd: least, lpd, paretoK: Number.POSITIVE_INFINITY };

    // Weight times likelihood is the same for every draw, except in the tail once it is smoothed.
    const edge = Math.max(tailLength - 1, 0);
    writeLikelihoods(sorted, weights, edge + 1, likelihoods);
    const outsideTail = (drawCount - tailLength) * weights[edge];
    const paretoK = this.smoothTail();
    const weighted = outsideTail + dot(weights, likelihoods, tailLength);
    const totalWeight = bodySums[1] * Math.exp(least - pivot) + sumOf(weights, count);
    const elpd = Number.isFinite(paretoK)
      ? sorted[edge] + Math.log(weighted / totalWeight)
      : least + Math.log(drawCount / totalWeight);
    return { elpd, lpd, paretoK };
  }

  private guessPivot(logLikelihood: Float64Array): number {
    const { probes, sorter } = this;
    for (let probe = 0; probe < probes.length; probe++) probes[probe] = logLikelihood[probe * PROBE_STRIDE];
    return sorter.sort(probes, probes.length) ? sorter.sorted[this.probeRank] : Number.NaN;
  }

  /** Replaces the tail's weights by the quantiles of a fitted Pareto distribution, and returns its shape. */
  private smoothTail(): number {
    const { tailLength, weights, excesses, exponentialQuantiles } = this;
    if (tailLength === 0 || weights[tailLength - 1] === 1) return Number.POSITIVE_INFINITY;
    const cutoff = weights[tailLength];
    for (let rank = 0; rank < tailLength; rank++) excesses[rank] = weights[tailLength - 1 - rank] - cutoff;
    const { shape, scale } = this.fitter.fit(excesses);
    if (!Number.isFinite(shape)) return shape;
    for (let rank = 0; rank < tailLength; rank++) {
      const quantile = (scale / shape) * Math.expm1(shape * exponentialQuantiles[rank]);
      // No smoothed weight may exceed the largest raw one.
      weights[tailLength - 1 - rank] = Math.min(1, cutoff + quantile);
    }
    return shape;
  }
}

/** Sums the draws from the pivot up to the table's reach, and returns how many others it set aside. */
function sumBody(logLikelihood: Float64Array, pivot: number, setAside: Float64Array, sums: Float64Array): number {
  let count = 0;
  let likelihoods = 0;
  let weights = 0;
  for (let draw = 0; draw < logLikelihood.length; draw++) {
    const x = logLikelihood[draw] - pivot;
    if (x >= 0 && x < TABLE_REACH) {
      const step = (x * STEPS_PER_UNIT) | 0;
      const r = x - (step + 0.5) / STEPS_PER_UNIT;
      const square = r * r;
      const cosh = 1 + square * (1 / 2 + square * (1 / 24));
      const sinh = r + r * square * (1 / 6 + square * (1 / 120));
      likelihoods += GROWTH[step] * (cosh + sinh);
      weights += DECAY[step] * (cosh - sinh);
    } else setAside[count++] = logLikelihood[draw];
  }
  sums[0] = likelihoods;
  sums[1] = weights;
  return count;
}

function writeWeights(sorted: Float64Array, count: number, weights: Float64Array): void {
  for (let rank = 0; rank < count; rank++) weights[rank] = Math.exp(sorted[0] - sorted[rank]);
}

/** Of the first `count` draws, relative to the last of them. */
function writeLikelihoods(sorted: Float64Array, weights: Float64Array, count: number, likelihoods: Float64Array): void {
  const leastWeight = weights[count - 1];
  for (let rank = 0; rank < count; rank++) {
    likelihoods[rank] =
      leastWeight > LEAST_SAFE_WEIGHT ? leastWeight / weights[rank] : Math.exp(sorted[rank] - sorted[count - 1]);
  }
}

/** Joins the rows' results, each given in the order of the rows. */
export function totalLoo(pointwise: Float64Array, lpd: Float64Array, paretoK: Float64Array, drawCount: number): Loo {
  const rows = pointwise.length;
  const elpd = sumOf(pointwise, rows);
  return {
    elpd,
    elpdSe: Math.sqrt(rows * varianceOf(pointwise)),
    effectiveParameters: sumOf(lpd, rows) - elpd,
    pointwise,
    paretoK,
    paretoLimit: Math.min(1 - 1 / Math.log10(drawCount), 0.7),
  };
}
