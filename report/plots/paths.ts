// SVG path data. One path holds all marks of a kind, which keeps the page small and quick to build.
import { line } from "d3-shape";

export type Point = readonly [x: number, y: number];

/** A tenth of a unit is finer than print resolves. */
export const rounded = (coordinate: number): number => Math.round(coordinate * 10) / 10;

export const polyline = (points: readonly Point[]): string => line<Point>().digits(1)(points) ?? "";

export const horizontal = (y: number, from: number, to: number): string =>
  `M${rounded(from)} ${rounded(y)}H${rounded(to)}`;

export const vertical = (x: number, from: number, to: number): string =>
  `M${rounded(x)} ${rounded(from)}V${rounded(to)}`;

/** A line of no length, which a round cap turns into a dot. */
export const dot = (x: number, y: number): string => `M${rounded(x)} ${rounded(y)}h0`;
