// Ranks the inputs of a process, from its fit to a subset and from its refits with rows held out.
import { spreadOf } from "../../compiler/model/spread.ts";
import { quantile } from "../quantile.ts";
import type { Curve, SplitDrivers, SubsetDrivers } from "./drivers.ts";

export interface Driver {
  readonly input: string;
  /** γ in the fit to all the subset's rows, and under `hmc` its 95% interval. NaN if no kernel gives the input one. */
  readonly relevance: number;
  readonly interval?: readonly [lower: number, upper: number];
  /** γ over the refits: its median, its 10% and 90% quantiles, and how often it was among the `LEADERS` largest. */
  readonly stability?: {
    readonly median: number;
    readonly low: number;
    readonly high: number;
    readonly leading: number;
  };
  /** The rise in held-out RMSE when the input is shuffled: its mean and SD over the refits. */
  readonly importance?: { readonly mean: number; readonly sd: number };
  /** Only for the leading inputs. */
  readonly curve?: Curve;
}

export interface Predictions {
  readonly observed: Float64Array;
  readonly predicted: Float64Array;
}

export interface Ranking {
  readonly model: string;
  readonly response: string;
  readonly subset: string;
  readonly rows: number;
  /** How rows were held out, as in "100 random splits". */
  readonly heldOut?: { readonly title: string; readonly refits: number };
  /** By importance, or without refits by the height of the effect curve. */
  readonly drivers: readonly Driver[];
  /** Each row that was held out, with the mean of its predictions. Without refits, each row as predicted from the others. */
  readonly predictions?: Predictions;
}

/** Largest first. */
export interface Totals {
  readonly of: string;
  readonly by: string;
  readonly groups: readonly { readonly label: string; readonly total: number; readonly rows: number }[];
}

export interface Drivers {
  readonly rankings: readonly Ranking[];
  readonly totals?: Totals;
}

export const LEADERS = 5;
export const USUAL_CURVES = 6;
/** An input this idle leads nothing, even when few others are active: its length scale is over 70 SDs. */
export const NEGLIGIBLE_RELEVANCE = 1e-4;

function stabilityOf(splits: readonly SplitDrivers[], input: number): Driver["stability"] {
  const sorted = Float64Array.from(splits, ({ relevance }) => relevance[input]).sort();
  if (splits.length < 2 || Number.isNaN(sorted[0])) return undefined;
  const leads = ({ relevance }: SplitDrivers): boolean =>
    relevance[input] > NEGLIGIBLE_RELEVANCE && relevance.filter((other) => other > relevance[input]).length < LEADERS;
  const [low, median, high] = [0.1, 0.5, 0.9].map((probability) => quantile(sorted, probability));
  return { median, low, high, leading: splits.filter(leads).length / splits.length };
}

function importanceOf(splits: readonly SplitDrivers[], input: number): Driver["importance"] {
  const rises = Float64Array.from(splits.flatMap(({ importance }) => importance?.[input] ?? []));
  if (rises.length === 0) return undefined;
  const { mean, sd } = spreadOf(rises);
  return { mean, sd: rises.length > 1 ? sd : Number.NaN };
}

const heightOf = (curve?: Curve): number => (curve ? Math.max(...curve.mean) - Math.min(...curve.mean) : 0);

/** `whole` is absent if the fit to all the subset's rows failed. */
export function rankDrivers(
  inputs: readonly string[],
  whole: SubsetDrivers | undefined,
  splits: readonly SplitDrivers[],
  curves: number,
): Driver[] {
  const drivers = inputs.map((input, at) => ({
    input,
    relevance: whole?.relevance[at] ?? Number.NaN,
    interval: whole?.intervals[at],
    stability: stabilityOf(splits, at),
    importance: importanceOf(splits, at),
    curve: whole?.curves[at],
  }));
  const weightOf = ({ importance, curve }: Driver): number => importance?.mean ?? heightOf(curve);
  return drivers
    .sort((a, b) => weightOf(b) - weightOf(a))
    .map((driver, rank) => ({ ...driver, curve: rank < curves ? driver.curve : undefined }));
}

export function meanPredictions(
  folds: readonly { numbers: Int32Array; observed: Float64Array; expected: Float64Array }[],
): Predictions | undefined {
  const rows = new Map<number, { observed: number; sum: number; count: number }>();
  for (const { numbers, observed, expected } of folds) {
    for (const [at, number] of numbers.entries()) {
      const { sum, count } = rows.get(number) ?? { sum: 0, count: 0 };
      rows.set(number, { observed: observed[at], sum: sum + expected[at], count: count + 1 });
    }
  }
  if (rows.size === 0) return undefined;
  return {
    observed: Float64Array.from(rows.values(), ({ observed }) => observed),
    predicted: Float64Array.from(rows.values(), ({ sum, count }) => sum / count),
  };
}
