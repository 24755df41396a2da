// Density curves: one parameter's posterior, and an observed response among its simulations.
import { max } from "d3-array";
import type { JSX } from "preact";
import {
  type DensityWindow,
  densityWindow,
  estimateDensity,
  pointAt,
  type Range,
} from "../../analysis/density-estimate.ts";
import type { Summary } from "../../analysis/fit.ts";
import { intervalOf } from "../../analysis/interval.ts";
import { formatSummary } from "../format.ts";
import { type Axis, covers } from "./axes.ts";
import { type Point, polyline, vertical } from "./paths.ts";
import { type Canvas, Plot } from "./plot.tsx";
import { Stroke } from "./stroke.tsx";
import { BLUE, INK, MUTED, PALE_BLUE, WIDE_WIDTH } from "./theme.ts";

const curve = (heights: Float64Array, window: DensityWindow, { x, y }: Canvas): Point[] =>
  Array.from(heights, (height, step) => [x(pointAt(window, step)), y(height)]);

const densityAxis = (curves: readonly Float64Array[]): Axis => ({
  label: "Density",
  domain: [0, 1.05 * (max(curves, (heights) => Math.max(...heights)) || 1)],
});

/** The point of a curve above `x`. */
function pointAbove(points: readonly Point[], x: number): Point {
  const found = points.findIndex(([other]) => other >= x);
  const next = found < 0 ? points.length - 1 : Math.max(1, found);
  const [[x0, y0], [x1, y1]] = [points[next - 1], points[next]];
  return [x, y0 + (y1 - y0) * ((x - x0) / (x1 - x0) || 0)];
}

interface PosteriorProps {
  readonly name: string;
  readonly draws: Float64Array;
  readonly summary: Summary;
  readonly bounds: Range;
}

export function PosteriorDensity({ name, draws, summary, bounds }: PosteriorProps): JSX.Element {
  const window = densityWindow(draws, summary, bounds);
  const heights = estimateDensity(draws, window);
  const domain = [window.from, window.to] as const;
  const text = formatSummary(summary);
  return (
    <Plot
      title={name}
      x={{ label: "Value", domain }}
      y={densityAxis([heights])}
      height={96}
      legend={[
        { text: `Mean ${text.estimate}`, colour: BLUE, mark: "line" },
        { text: `${text.lower} to ${text.upper}`, colour: PALE_BLUE, mark: "bar" },
      ]}
    >
      {(canvas) => {
        const { x, top, bottom } = canvas;
        const points = curve(heights, window, canvas);
        const [from, to, mean] = [x(summary.lower), x(summary.upper), x(summary.estimate)];
        const inside = points.filter(([at]) => at > from && at < to);
        return (
          <>
            <path
              d={polyline([[from, bottom], pointAbove(points, from), ...inside, pointAbove(points, to), [to, bottom]])}
              fill={PALE_BLUE}
            />
            {covers(domain, 0) && <Stroke path={vertical(x(0), top, bottom)} colour={MUTED} dashed />}
            {covers(domain, summary.estimate) && (
              <Stroke path={vertical(mean, pointAbove(points, mean)[1], bottom)} colour={BLUE} width={2} />
            )}
            <Stroke path={polyline(points)} colour={INK} width={1.2} />
          </>
        );
      }}
    </Plot>
  );
}

interface OverlayProps {
  readonly response: string;
  readonly observed: Float64Array;
  readonly simulated: readonly Float64Array[];
  readonly bounds: Range;
}

export function DensityOverlay({ response, observed, simulated, bounds }: OverlayProps): JSX.Element {
  // The window takes in a simulation too, or a model that puts its mass in the wrong place would go unseen.
  const intervals = [observed, simulated[0]].map(intervalOf);
  const ends = intervals.flatMap(({ lower, upper }) => [lower, upper]).filter(Number.isFinite);
  const window = densityWindow(observed, { lower: Math.min(...ends), upper: Math.max(...ends) }, bounds);
  const actual = estimateDensity(observed, window);
  const replicated = simulated.map((values) => estimateDensity(values, window));
  return (
    <Plot
      title={`Distribution of ${response}`}
      x={{ label: response, domain: [window.from, window.to] }}
      y={densityAxis([actual, ...replicated])}
      width={WIDE_WIDTH}
      height={170}
      legend={[
        { text: "Observed", colour: INK, mark: "line" },
        { text: "Simulated", colour: PALE_BLUE, mark: "line" },
      ]}
    >
      {(canvas) => (
        <>
          <Stroke
            path={replicated.map((heights) => polyline(curve(heights, window, canvas)))}
            colour={BLUE}
            width={0.7}
            opacity={0.35}
          />
          <Stroke path={polyline(curve(actual, window, canvas))} colour={INK} width={2} />
        </>
      )}
    </Plot>
  );
}
