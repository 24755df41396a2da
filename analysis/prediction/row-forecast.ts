// What is predicted for one row: its expected value, a simulated value for each draw, and the score of an outcome.
import type { Distribution } from "../../compiler/families/distribution.ts";
import { InputError } from "../../core/problem.ts";
import type { Random } from "../../core/random.ts";
import { meanOf } from "../moments.ts";
import type { RowParameters } from "./row-values.ts";

/** Its arrays and `logScore` are valid until the next row is asked for. */
export interface RowForecast {
  /** The row's record in its file. */
  readonly record: number;
  /** The mean over the draws, or with `isPlugIn` the mean at the point estimates. */
  readonly expected: number;
  readonly isPlugIn?: boolean;
  /** The expected value at each draw. */
  readonly means: Float64Array;
  /** One outcome for each draw. */
  readonly simulated: Float64Array;
  /** Of a Gaussian process, without and with the noise. */
  readonly exact?: { readonly latentSd: number; readonly predictiveSd: number };
  /** Whether the row lies in a level whose estimate is infinite, as when it had no event. */
  readonly isAtLimit?: boolean;
  /** The pooled groupings in which its level is new, so that its effects were drawn. */
  readonly newGroupings?: readonly string[];
  /** Whether responses of earlier periods were simulated for it. */
  readonly isStepped?: boolean;
  /** The log of the density or probability of `y`, averaged over the draws. */
  logScore(y: number): number;
}

export interface Unpredicted {
  readonly record: number;
  /** To follow "because". */
  readonly reason: string;
}

export type Outcome = RowForecast | Unpredicted;

/** Past this, a count has no neighbour in double precision, and a forecast that feeds itself has surely diverged. */
export const RUNAWAY = 2 ** 53;
/** One draw may supply this share of the sum of all, before the mean says more about that draw than about the fit. */
const LARGEST_SHARE = 0.25;

/** Whether `expected` rests on a few extreme draws, as under a log link with a poorly known SD or a lag that feeds itself. */
export function isUnstable({ means, expected, isPlugIn, exact }: RowForecast): boolean {
  if (exact || isPlugIn) return !Number.isFinite(expected);
  let [total, largest] = [0, 0];
  for (let draw = 0; draw < means.length; draw++) {
    total += Math.abs(means[draw]);
    largest = Math.max(largest, Math.abs(means[draw]));
  }
  return !(largest < RUNAWAY && largest <= LARGEST_SHARE * total);
}

export const missingReason = (missing: readonly string[]): string =>
  `there is no usable value of ${missing.join(", ")}`;

/** With fewer sets of parameters than `draws`, each serves several outcomes. */
export function rowForecaster(
  parameters: Pick<RowParameters, "count" | "valuesAt">,
  distribution: Distribution,
  draws: number,
): (row: number, record: number, random: Random) => RowForecast {
  const { count } = parameters;
  const means = new Float64Array(count);
  const simulated = new Float64Array(draws);
  const logDensities = new Float64Array(count);
  const values: number[] = [];

  function logScore(row: number, y: number): number {
    let highest = -Infinity;
    let isDefined = false;
    for (let draw = 0; draw < count; draw++) {
      parameters.valuesAt(row, draw, values);
      // A draw from a normal approximation may leave the family's range, and then supports no outcome.
      const logDensity = distribution.logDensity(y, values);
      logDensities[draw] = Number.isNaN(logDensity) ? -Infinity : logDensity;
      isDefined ||= !Number.isNaN(logDensity);
      highest = Math.max(highest, logDensities[draw]);
    }
    if (!Number.isFinite(highest)) return isDefined ? highest : Number.NaN;
    let sum = 0;
    for (let draw = 0; draw < count; draw++) sum += Math.exp(logDensities[draw] - highest);
    return highest + Math.log(sum / count);
  }

  return (row, record, random) => {
    for (let draw = 0; draw < count; draw++) {
      parameters.valuesAt(row, draw, values);
      means[draw] = distribution.mean(values);
      for (let at = draw; at < draws; at += count) simulated[at] = distribution.draw(random, values);
    }
    return { record, expected: meanOf(means, 0, count), means, simulated, logScore: (y) => logScore(row, y) };
  };
}

/** The result, or what was wrong with the input. */
export function attempt<T>(work: () => T): T | InputError {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

export const reasonFrom = ({ problem }: InputError): string => `the model cannot be applied (${problem.message})`;

export const countUnder = (counts: Map<string, number>, reason: string): void =>
  void counts.set(reason, (counts.get(reason) ?? 0) + 1);
