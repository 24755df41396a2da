// Numbers as text, for the page and the terminal alike, with as many digits as their uncertainty supports.
import type { Summary } from "../analysis/fit.ts";
import { roundUp, withCommas } from "../core/digits.ts";

/** Stands for a figure that does not exist, such as the R-hat of a constant. */
export const NO_VALUE = "–";
const MINUS = "−";
const MOST_DECIMALS = 6;
const LARGEST_PLAIN = 1e9;
const NORMAL_INTERVAL_IN_SDS = 3.92;

const powerOfTen = (value: number): number => Math.floor(Math.log10(Math.abs(value)));

/** `value` rounded to a multiple of 10^`place`. */
export function formatToPlace(value: number, place: number): string {
  if (Number.isNaN(value)) return NO_VALUE;
  const sign = value < 0 ? MINUS : "";
  if (!Number.isFinite(value)) return `${sign}∞`;
  const size = Math.round(Math.abs(value) / 10 ** place) * 10 ** place;
  if (size === 0) return place < -MOST_DECIMALS ? "0" : size.toFixed(Math.max(0, -place));
  if (size < LARGEST_PLAIN && place >= -MOST_DECIMALS) return sign + withCommas(size.toFixed(Math.max(0, -place)));
  const decimals = Math.max(0, Math.min(14, powerOfTen(size) - place));
  return sign + size.toExponential(decimals).replace("+", "").replace("-", MINUS);
}

/** For diagnostics, which the verdict rounds the same way. */
export const formatRoundedUp = (value: number, place: number): string => formatToPlace(roundUp(value, place), place);

export function formatSignificant(value: number, digits: number): string {
  if (value === 0 || !Number.isFinite(value)) return formatToPlace(value, 0);
  // Rounding comes first because it can carry: 0.0996 to two digits is 0.10.
  return formatToPlace(value, powerOfTen(Number(value.toPrecision(digits))) - digits + 1);
}

/** A number known exactly, such as a value in the data: whole if it is, and otherwise up to `digits` digits. */
export function formatExact(value: number, digits = 6): string {
  if (Number.isInteger(value) && Math.abs(value) < LARGEST_PLAIN) return formatToPlace(value, 0);
  return formatSignificant(value, digits)
    .replace(/(\.\d*?)0+(?=e|$)/, "$1")
    .replace(/\.(?=e|$)/, "");
}

/** `value` down to the second significant digit of its uncertainty. */
export function formatEstimate(value: number, uncertainty: number): string {
  if (!(uncertainty > 0 && Number.isFinite(uncertainty))) return formatExact(value);
  return formatToPlace(value, powerOfTen(Number(uncertainty.toPrecision(2))) - 1);
}

/** The SD of the normal distribution with this 95% interval. Unlike the draws' own SD, a few wild draws cannot move it. */
export const spreadOf = ({ lower, upper }: { lower: number; upper: number }): number =>
  (upper - lower) / NORMAL_INTERVAL_IN_SDS;

export const formatCount = (count: number): string => formatToPlace(count, 0);

/** As in "1 row" and "2,808 rows". */
export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** As in "a, b and c". */
export const listed = (items: readonly string[]): string =>
  items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;

/** A paragraph of those sentences that apply. */
export const sentences = (...candidates: (string | false | undefined)[]): string =>
  candidates.filter(Boolean).join(" ");

export const isConstant = (summary: Summary): boolean => summary.lower === summary.upper && Number.isNaN(summary.rhat);

/** Every figure of a summary as text. The estimate and its interval end at the same digit. */
export function formatSummary(summary: Summary): Record<keyof Summary, string> {
  const constant = isConstant(summary);
  const uncertainty = constant ? 0 : Math.min(summary.se, spreadOf(summary));
  const error = (value: number): string => (constant ? NO_VALUE : formatSignificant(value, 2));
  return {
    estimate: formatEstimate(summary.estimate, uncertainty),
    se: error(summary.se),
    median: formatEstimate(summary.median, uncertainty),
    lower: formatEstimate(summary.lower, uncertainty),
    upper: formatEstimate(summary.upper, uncertainty),
    rhat: formatRoundedUp(summary.rhat, -3),
    ess_bulk: formatCount(Math.floor(summary.ess_bulk)),
    ess_tail: formatCount(Math.floor(summary.ess_tail)),
    mcse_mean: error(summary.mcse_mean),
    mcse_sd: error(summary.mcse_sd),
  };
}

/** exp(coefficient), from the median and the quantiles, which unlike the mean pass through exp unchanged. */
export function formatRatio(
  summary: Pick<Summary, "median" | "lower" | "upper">,
): Record<"median" | "lower" | "upper", string> {
  // An interval that spans a factor of ten has no last digit that suits both its ends.
  const isWide = summary.upper - summary.lower > Math.LN10;
  const uncertainty = Math.exp(summary.median) * spreadOf(summary);
  const ratio = (coefficient: number): string =>
    isWide ? formatSignificant(Math.exp(coefficient), 2) : formatEstimate(Math.exp(coefficient), uncertainty);
  return { median: ratio(summary.median), lower: ratio(summary.lower), upper: ratio(summary.upper) };
}
