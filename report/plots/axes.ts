// What a plot says about an axis, and the scale and tick marks that follow from it.
import { range, tickStep } from "d3-array";
import { scalePow } from "d3-scale";
import { formatToPlace } from "../format.ts";
import { shorten, textWidth } from "./labels.ts";

export type Scale = (value: number) => number;
export type Domain = readonly [from: number, to: number];

export interface Tick {
  readonly value: number;
  readonly text: string;
}

export interface Axis {
  readonly label: string;
  readonly domain: Domain;
  /** Round numbers unless given. */
  readonly ticks?: readonly Tick[];
  readonly wholeNumbers?: boolean;
  readonly squareRoot?: boolean;
}

const TICK_GAP = 12;
const WIDEST_CATEGORY = 80;

/** Values beyond the domain, and NaN, are drawn at its edge, so that no mark leaves its plot. */
export function scaleOf(axis: Axis, from: number, to: number): Scale {
  return scalePow(axis.domain, [from, to])
    .exponent(axis.squareRoot ? 0.5 : 1)
    .clamp(true)
    .unknown(from);
}

/** The finite values' range with a little room, and some width even when they are all equal. */
export function domainAround(values: Iterable<number>): Domain {
  let least = Infinity;
  let most = -Infinity;
  for (const value of values) {
    if (value < least && value > -Infinity) least = value;
    if (value > most && value < Infinity) most = value;
  }
  if (least > most) return [0, 1];
  const room = 0.04 * (most - least) || 0.1 * Math.abs(most) || 1;
  return [least - room, most + room];
}

export const covers = ([from, to]: Domain, value: number): boolean => value > from && value < to;

export function roundTicks({ domain: [from, to], wholeNumbers }: Axis, count: number): Tick[] {
  const step = Math.max(wholeNumbers ? 1 : 0, tickStep(from, to, count));
  const place = Math.floor(Math.log10(step) + 1e-9);
  return range(Math.ceil(from / step), Math.floor(to / step) + 1).map((multiple) => ({
    value: multiple * step,
    text: multiple === 0 ? "0" : formatToPlace(multiple * step, place),
  }));
}

/** Round numbers along a horizontal axis: as many as fit side by side. */
export function fittingTicks(axis: Axis, length: number): Tick[] {
  const choices = [6, 4, 3].map((count) => roundTicks(axis, count));
  const fits = (ticks: Tick[]): boolean =>
    ticks.every(({ text }) => (textWidth(text) + TICK_GAP) * ticks.length <= length);
  return choices.find(fits) ?? roundTicks(axis, 2);
}

/** Evenly spaced labels of categories that stand at 0, 1, 2 and so on. */
export function categoryTicks(count: number, labelAt: (position: number) => string, length: number): Tick[] {
  const text = (position: number): string => shorten(labelAt(position), WIDEST_CATEGORY);
  const widest = Math.max(textWidth(text(0)), textWidth(text(count - 1)));
  const stride = Math.ceil(count / Math.min(7, Math.floor(length / (widest + 2 * TICK_GAP))));
  // Beyond half a dozen, strides in whole dozens keep the labels of monthly levels on one month.
  return range(0, count, stride > 6 ? 12 * Math.ceil(stride / 12) : stride).map((value) => ({
    value,
    text: text(value),
  }));
}
