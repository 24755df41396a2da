// Tests ranks for uniformity by how far their ECDF strays, with bands that hold at all points at once
// (Säilynoja, Bürkner and Vehtari 2022).
import { cumsum } from "d3-array";
import { numbers } from "../../core/numbers.ts";

/** The least and greatest count of ranks up to each rank but the last. */
export interface Band {
  readonly lower: readonly number[];
  readonly upper: readonly number[];
}

/** Smaller probabilities are lost in rounding. */
export const SMALLEST_P = 1e-12;

export class RankTest {
  private readonly runs: number;
  private readonly ranks: number;
  private readonly logFactorials: Float64Array;
  /** By point and count: twice the smaller tail of the count's binomial distribution. */
  private readonly tails: Float64Array[];

  /** Each of `runs` ranks is a whole number from 0 to `ranks` − 1. */
  constructor(runs: number, ranks: number) {
    this.runs = runs;
    this.ranks = ranks;
    this.logFactorials = new Float64Array(runs + 1).map((_, n) => numbers.lgamma(n + 1));
    this.tails = Array.from({ length: ranks - 1 }, (_, point) => {
      const masses = new Float64Array(runs + 1).map((_zero, count) => this.mass(count, runs, (point + 1) / ranks));
      const above = cumsum(masses.toReversed()).reverse();
      return cumsum(masses).map((below, count) => 2 * Math.min(below, above[count]));
    });
  }

  private mass(count: number, among: number, p: number): number {
    const { logFactorials: logs } = this;
    return Math.exp(
      logs[among] - logs[count] - logs[among - count] + count * Math.log(p) + (among - count) * Math.log1p(-p),
    );
  }

  /** How many of the ranks are at most 0, 1 and so on, but for the last. */
  countsUpTo(observed: readonly number[]): number[] {
    return this.tails.map((_, point) => observed.reduce((count, rank) => count + (rank <= point ? 1 : 0), 0));
  }

  /** The counts whose tails all exceed `least`. */
  private bandAbove(least: number): Band {
    // Mirrored points have equal tails, apart from rounding.
    const exceeds = (tail: number): boolean => tail > least * (1 + 1e-9);
    return {
      lower: this.tails.map((tails) => tails.findIndex(exceeds)),
      upper: this.tails.map((tails) => tails.findLastIndex(exceeds)),
    };
  }

  /** Exact: from one point to the next, the count grows by a binomial share of the runs that are left. */
  private chanceOfLeaving({ lower, upper }: Band): number {
    if (lower.includes(-1)) return 1;
    let [chances, first] = [Float64Array.of(1), 0];
    for (let point = 0; point < lower.length; point++) {
      const next = new Float64Array(upper[point] - lower[point] + 1);
      for (let at = 0; at < chances.length; at++) {
        const count = first + at;
        for (let reached = Math.max(count, lower[point]); reached <= upper[point]; reached++) {
          next[reached - lower[point]] +=
            chances[at] * this.mass(reached - count, this.runs - count, 1 / (this.ranks - point));
        }
      }
      [chances, first] = [next, lower[point]];
    }
    return 1 - chances.reduce((sum, chance) => sum + chance, 0);
  }

  /** The probability that uniform ranks would stray as far at some point. */
  pValue(counts: readonly number[]): number {
    const least = Math.min(...counts.map((count, point) => this.tails[point][count]));
    // The union bound is near enough where the exact sum has no digits left.
    if (least < 1e-10) return Math.max(least * counts.length, SMALLEST_P);
    return Math.max(this.chanceOfLeaving(this.bandAbove(least)), least);
  }

  /** The narrowest band that uniform ranks leave with a probability of at most `level`. */
  band(level: number): Band {
    let [safe, narrow] = [level / this.ranks, level];
    for (let step = 0; step < 12; step++) {
      const middle = Math.sqrt(safe * narrow);
      if (this.chanceOfLeaving(this.bandAbove(middle)) <= level) safe = middle;
      else narrow = middle;
    }
    return this.bandAbove(safe);
  }
}
