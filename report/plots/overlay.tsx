// One coefficient in several models, on one axis.
import type { JSX } from "preact";
import { densityWindow, estimateDensity, pointAt } from "../../analysis/density-estimate.ts";
import type { Estimate } from "../../analysis/fit.ts";
import { covers, domainAround } from "./axes.ts";
import { shorten } from "./labels.ts";
import { dot, horizontal, type Point, polyline, rounded, vertical } from "./paths.ts";
import { Plot } from "./plot.tsx";
import { Stroke } from "./stroke.tsx";
import { MUTED, PANEL_WIDTH } from "./theme.ts";

export interface OverlaidEstimate {
  readonly model: string;
  readonly colour: string;
  readonly estimate: Estimate & { readonly median?: number };
  /** Without draws, there is only the interval. */
  readonly draws?: Float64Array;
}

const CURVES_HEIGHT = 90;
const ROW_HEIGHT = 15;
const UNBOUNDED = { lower: -Infinity, upper: Infinity };

function curveOf(draws: Float64Array, estimate: Estimate): Point[] {
  const window = densityWindow(draws, estimate, UNBOUNDED);
  return Array.from(estimateDensity(draws, window), (height, step) => [pointAt(window, step), height]);
}

/** The densities stand above a row for each model, which names it and has its interval. */
export function Overlay({ name, estimates }: { name: string; estimates: readonly OverlaidEstimate[] }): JSX.Element {
  const curves = estimates.map(({ draws, estimate }) => (draws ? curveOf(draws, estimate) : []));
  const highest = Math.max(...curves.flat().map(([, height]) => height));
  const domain = domainAround([
    ...estimates.flatMap(({ estimate }) => [estimate.lower, estimate.upper]),
    ...curves.flat().flatMap(([value, height]) => (height > 0.01 * highest ? [value] : [])),
  ]);
  const curvesHeight = highest > 0 ? CURVES_HEIGHT : 0;
  const rowAt = (row: number): number => -(row + 0.8) * ROW_HEIGHT;
  const lowest = rowAt(estimates.length - 0.3);
  const ticks = estimates.map(({ model }, row) => ({ value: rowAt(row), text: shorten(model, PANEL_WIDTH / 3.5) }));
  return (
    <Plot
      title={name}
      x={{ label: "Value", domain }}
      y={{ label: "Model", domain: [lowest, curvesHeight + 2], ticks }}
      height={rounded(curvesHeight - lowest)}
    >
      {({ x, y, top, bottom }) => (
        <>
          {covers(domain, 0) && <Stroke path={vertical(x(0), top, bottom)} colour={MUTED} dashed />}
          {estimates.map(({ colour, estimate: { lower, upper, median, estimate } }, row) => {
            const drawn = (points: readonly Point[]): string =>
              polyline(points.map(([value, height]) => [x(value), y((height / highest) * curvesHeight)]));
            const inside = curves[row].filter(([value]) => value >= lower && value <= upper);
            return (
              <>
                {inside.length > 0 && (
                  <>
                    <path
                      d={drawn([[inside[0][0], 0], ...inside, [inside[inside.length - 1][0], 0]])}
                      fill={colour}
                      fill-opacity={0.18}
                    />
                    <Stroke
                      path={drawn(curves[row].filter(([value]) => covers(domain, value)))}
                      colour={colour}
                      width={1.5}
                    />
                  </>
                )}
                <Stroke path={horizontal(y(rowAt(row)), x(lower), x(upper))} colour={colour} width={2} />
                <Stroke path={dot(x(median ?? estimate), y(rowAt(row)))} colour={colour} width={6.5} round />
              </>
            );
          })}
        </>
      )}
    </Plot>
  );
}
