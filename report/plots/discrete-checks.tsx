// Predictive checks of discrete responses: the frequency of each count, and the calibration of a probability.
import type { JSX } from "preact";
import type { CalibrationBin, Comparison, CountBin } from "../../analysis/predictive-bins.ts";
import { formatCount, formatExact } from "../format.ts";
import { type Axis, roundTicks, type Scale, type Tick } from "./axes.ts";
import { dot, polyline, rounded, vertical } from "./paths.ts";
import { type LegendEntry, Plot } from "./plot.tsx";
import { Stroke } from "./stroke.tsx";
import { INK, MUTED, PALE_BLUE, WIDE_WIDTH } from "./theme.ts";

const LEGEND: readonly LegendEntry[] = [
  { text: "Observed", colour: INK, mark: "dot" },
  { text: "95% of simulations", colour: PALE_BLUE, mark: "bar" },
];

const highestOf = (bins: readonly Comparison[]): number =>
  Math.max(...bins.map(({ observed, simulated }) => Math.max(observed, simulated.upper)));

function Comparisons(props: {
  bins: readonly Comparison[];
  at: (bin: number) => number;
  y: Scale;
  width: number;
}): JSX.Element {
  const { bins, at, y, width } = props;
  return (
    <>
      <Stroke
        // The extra unit at each end keeps an interval of no width visible.
        path={bins.map(({ simulated }, bin) => vertical(at(bin), y(simulated.lower) + 1, y(simulated.upper) - 1))}
        colour={PALE_BLUE}
        width={width}
      />
      <Stroke path={bins.map(({ observed }, bin) => dot(at(bin), y(observed)))} colour={INK} width={5.5} round />
    </>
  );
}

function binLabel({ least, most }: CountBin): string {
  if (most === Infinity) return `${formatCount(least)}+`;
  return least === most ? formatExact(least) : `${formatCount(least)}–${formatCount(most)}`;
}

/** A square-root scale stretches its low end, which then has room for a tick or two more. */
function squareRootTicks(axis: Axis): Tick[] {
  const [zero, ...upper] = roundTicks(axis, 4);
  const lower = roundTicks({ ...axis, domain: [0, upper[0].value] }, 5).slice(1, -1);
  return [zero, ...lower.slice(0, 1), ...upper];
}

export function CountFrequencies({ response, bins }: { response: string; bins: readonly CountBin[] }): JSX.Element {
  const rows: Axis = {
    label: "Rows (square-root scale)",
    domain: [0, 1.08 * highestOf(bins)],
    squareRoot: true,
    wholeNumbers: true,
  };
  const ticks = bins.map((bin, value) => ({ value, text: binLabel(bin) }));
  return (
    <Plot
      title={`How often each value of ${response} occurs`}
      x={{ label: response, domain: [-0.6, bins.length - 0.4], ticks }}
      y={{ ...rows, ticks: squareRootTicks(rows) }}
      width={WIDE_WIDTH}
      height={170}
      legend={LEGEND}
      slanted={ticks.some(({ text }) => text.length > 3)}
    >
      {({ x, y }) => <Comparisons bins={bins} at={x} y={y} width={rounded(Math.min(24, 0.7 * (x(1) - x(0))))} />}
    </Plot>
  );
}

export function Calibration({ response, bins }: { response: string; bins: readonly CalibrationBin[] }): JSX.Element {
  const highest = 1.05 * highestOf(bins) || 1;
  // On a square-root scale, the many sets with a rare event do not pile up in the corner.
  const axis = (label: string): Axis => {
    const shares: Axis = { label: `${label} (square-root scale)`, domain: [0, highest], squareRoot: true };
    return { ...shares, ticks: squareRootTicks(shares) };
  };
  return (
    <Plot
      title={`Calibration for ${response}`}
      x={axis("Fitted probability of a 1")}
      y={axis("Share of ones")}
      width={WIDE_WIDTH}
      height={190}
      legend={LEGEND}
    >
      {({ x, y }) => (
        <>
          <Stroke path={polyline([0, highest].map((share) => [x(share), y(share)]))} colour={MUTED} dashed />
          <Comparisons bins={bins} at={(bin) => x(bins[bin].probability)} y={y} width={8} />
        </>
      )}
    </Plot>
  );
}
