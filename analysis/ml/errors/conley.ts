// The covariance of the scores when rows are dependent nearby in one period (Conley 1999) and at short lags in one
// unit (Newey and West 1987). The same pass over the pairs gives the standard errors at other cutoffs.
import { gather } from "../../../core/gather.ts";
import { addScaled, quadratic } from "../../../core/linear-algebra.ts";
import type { ErrorsSpec } from "../../../grammar/sections/errors.ts";
import { crossProducts, dots } from "../row-loops.ts";
import { Neighbours, type Places } from "./neighbours.ts";
import { sortRows } from "./sort-rows.ts";

type Choices = Omit<Extract<ErrorsSpec, { type: "conley" }>, "span">;

/** The profile has this many steps up to the cutoff, and as many again beyond it. */
const STEPS_TO_CUTOFF = 20;
const STEPS = 2 * STEPS_TO_CUTOFF;

export interface ConleySums {
  readonly meat: Float64Array[];
  readonly pairs: number;
  /** The profile's cutoffs, and at each the variance of each combination. A cutoff of 0 has no profile. */
  readonly km: Float64Array;
  readonly variances: readonly Float64Array[];
}

/** meat += S′T + T′S, where T holds for each row the weighted sum of its partners' scores. */
function addPairs(meat: Float64Array[], scores: readonly Float64Array[], partnerSums: readonly Float64Array[]): void {
  for (const [first, own] of scores.entries()) {
    for (const [second, sum] of dots(own, partnerSums).entries()) {
      meat[first][second] += sum;
      meat[second][first] += sum;
    }
  }
}

function addLags(meat: Float64Array[], scores: readonly Float64Array[], places: Places, choices: Choices): void {
  const { lags, timeKernel } = choices;
  const order = sortRows(places.unit, sortRows(places.time));
  const [unit, time] = [gather(places.unit, order), gather(places.time, order)];
  const fall = timeKernel === "bartlett" ? 1 / (lags + 1) : 0;
  const sorted = scores.map((values) => gather(values, order));
  const sums = sorted.map((values) => {
    const own = new Float64Array(values.length);
    for (let row = 0; row < own.length; row++) {
      for (let other = row - 1; other >= 0 && unit[other] === unit[row] && time[row] - time[other] <= lags; other--) {
        own[row] += (1 - fall * (time[row] - time[other])) * values[other];
      }
    }
    return own;
  });
  addPairs(meat, sorted, sums);
}

/** The products of one combination's scores over pairs, by step of distance: as they are, and times the distance. */
class Profile {
  private readonly values: Float64Array;
  private readonly products = new Float64Array(STEPS + 1);
  private readonly moments = new Float64Array(STEPS + 1);
  private readonly withoutSpace: number;

  constructor(combination: Float64Array, scores: readonly Float64Array[], meat: readonly Float64Array[]) {
    this.values = new Float64Array(scores[0].length);
    for (const [at, own] of scores.entries()) addScaled(this.values, combination[at], own);
    this.withoutSpace = quadratic(meat, combination);
  }

  add(row: number, count: number, partners: Int32Array, km: Float64Array, steps: Uint8Array): void {
    const { values, products, moments } = this;
    for (let at = 0; at < count; at++) {
      const product = values[row] * values[partners[at]];
      products[steps[at]] += product;
      moments[steps[at]] += product * km[at];
    }
  }

  variances(cutoffs: Float64Array, isBartlett: boolean): Float64Array {
    let [products, moments] = [0, 0];
    return cutoffs.map((cutoff, step) => {
      products += this.products[step];
      moments += this.moments[step];
      return this.withoutSpace + 2 * (products - (isBartlett && cutoff > 0 ? moments / cutoff : 0));
    });
  }
}

function weightedSum(values: Float64Array, count: number, rows: Int32Array, weights: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < count; at++) sum += weights[at] * values[rows[at]];
  return sum;
}

/** `scores` are by coordinate and row. Each of `combinations` of the coordinates gets a profile. */
export function conleySums(
  scores: readonly Float64Array[],
  places: Places,
  choices: Choices,
  combinations: readonly Float64Array[],
): ConleySums {
  const { km: cutoff, lags, spaceKernel } = choices;
  const meat = crossProducts(scores);
  if (lags > 0) addLags(meat, scores, places, choices);

  const cutoffs = Float64Array.from({ length: cutoff > 0 ? STEPS + 1 : 0 }, (_, at) => cutoff * (at / STEPS_TO_CUTOFF));
  const neighbours = new Neighbours(places, cutoffs.at(-1) ?? 0);
  const rows = neighbours.order.length;
  const sorted = scores.map((values) => gather(values, neighbours.order));
  const sums = sorted.map(() => new Float64Array(rows));
  const profiles = cutoff > 0 ? combinations.map((combination) => new Profile(combination, sorted, meat)) : [];
  const [near, weights, steps] = [new Int32Array(rows), new Float64Array(rows), new Uint8Array(rows)];
  const fall = spaceKernel === "bartlett" && cutoff > 0 ? 1 / cutoff : 0;
  let pairs = 0;
  neighbours.visit((row, count, partners, km) => {
    let within = 0;
    for (let at = 0; at < count; at++) {
      steps[at] = Math.ceil(STEPS_TO_CUTOFF * (km[at] / cutoff));
      if (km[at] > cutoff) continue;
      near[within] = partners[at];
      weights[within++] = 1 - fall * km[at];
    }
    pairs += within;
    for (let at = 0; at < sums.length; at++) sums[at][row] = weightedSum(sorted[at], within, near, weights);
    for (const profile of profiles) profile.add(row, count, partners, km, steps);
  });
  addPairs(meat, sorted, sums);
  const variances = profiles.map((profile) => profile.variances(cutoffs, spaceKernel === "bartlett"));
  return { meat, pairs, km: cutoffs, variances };
}
