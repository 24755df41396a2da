// The distributions behind intervals and p-values. An infinite number of degrees of freedom gives the normal.
import { betaTail, gammaTail } from "../../core/incomplete.ts";
import { invertCdf } from "../../core/unbounded.ts";

export const INTERVAL_TAIL = 0.025;

export function twoSidedP(statistic: number, df: number): number {
  const squared = statistic ** 2;
  return df === Infinity ? gammaTail(0.5, squared / 2, true) : betaTail(0.5, df / 2, squared / df, true);
}

/** Half of a 95% interval, in standard errors. */
export const halfWidth = (df: number): number =>
  invertCdf((statistic) => 1 - twoSidedP(statistic, df), 1 - 2 * INTERVAL_TAIL, 0, Infinity);

/** A quantile of an estimated variance over the true one, which is χ²(df) / df. */
export const varianceRatio = (p: number, df: number): number =>
  invertCdf((ratio) => gammaTail(df / 2, (ratio * df) / 2, false), p, 0, Infinity);
