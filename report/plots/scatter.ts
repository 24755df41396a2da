// Dots for any number of points.
import { dot } from "./paths.ts";
import type { Canvas } from "./plot.tsx";
import { WIDE_WIDTH } from "./theme.ts";

/** One dot for each small cell that holds a point, so a million make no larger a plot than a few thousand. */
export function scatter(
  xs: ArrayLike<number>,
  ys: ArrayLike<number>,
  isShown: (y: number) => boolean,
  { x, y }: Canvas,
  cellSize = 2,
): string[] {
  const taken = new Set<number>();
  const dots: string[] = [];
  for (let at = 0; at < ys.length; at++) {
    if (!isShown(ys[at])) continue;
    const across = Math.round(x(xs[at]));
    const down = Math.round(y(ys[at]));
    const cell = Math.floor(down / cellSize) * WIDE_WIDTH + Math.floor(across / cellSize);
    if (taken.has(cell)) continue;
    taken.add(cell);
    dots.push(dot(across, down));
  }
  return dots;
}
