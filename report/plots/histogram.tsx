// A statistic's values in the simulations, with its value in the data.
import type { JSX } from "preact";
import type { PredictiveStatistic } from "../../analysis/predictive-statistics.ts";
import { type Domain, domainAround } from "./axes.ts";
import { rounded, vertical } from "./paths.ts";
import { Plot } from "./plot.tsx";
import { Stroke } from "./stroke.tsx";
import { BLUE, INK } from "./theme.ts";

const BAR = "#9dc1e3";
const BINS_PER_RANGE = 16;
/** No bar is thinner than this share of the axis. */
const THINNEST = 1 / 90;
/** Positive values that span more than this factor are drawn by their logarithm. */
const WIDEST_PLAIN_RANGE = 1000;

interface HistogramProps {
  readonly title: string;
  readonly label: string;
  readonly statistic: PredictiveStatistic;
  /** All that share the axis. */
  readonly among?: readonly PredictiveStatistic[];
}

export function Histogram({ title, label, statistic, among = [statistic] }: HistogramProps): JSX.Element {
  const ends = among.flatMap(({ observed, simulated }) => [observed, simulated.lower, simulated.upper]);
  const isLogarithmic =
    Math.min(...ends) >= 0 && statistic.observed > 0 && Math.max(...ends) > WIDEST_PLAIN_RANGE * statistic.observed;
  const place = (value: number): number => (isLogarithmic ? Math.log10(value) : value);
  const domain = domainAround(among.flatMap(({ observed, values }) => [observed, ...values].map(place)));
  const { start, width, counts } = binned(statistic.values.map(place), domain);
  return (
    <Plot
      title={title}
      x={{ label: isLogarithmic ? `log₁₀ of ${label}` : label, domain }}
      y={{ label: "Simulations", domain: [0, 1.05 * Math.max(1, ...counts)], wholeNumbers: true }}
      height={100}
      legend={[
        { text: "Observed", colour: INK, mark: "line" },
        { text: "Simulated", colour: BAR, mark: "bar" },
      ]}
    >
      {({ x, y, top, bottom }) => {
        const edge = (bin: number): number => rounded(x(start + bin * width));
        const steps = counts.map((count, bin) => `V${rounded(y(count))}H${edge(bin + 1)}`);
        return (
          <>
            <path d={`M${edge(0)} ${bottom}${steps.join("")}V${bottom}z`} fill={BAR} stroke={BLUE} stroke-width={0.5} />
            <Stroke path={vertical(x(place(statistic.observed)), top, bottom)} colour={INK} width={2} />
          </>
        );
      }}
    </Plot>
  );
}

/** Values on a lattice, as counts and shares are, get bins of whole steps. Infinite ones fall in the outer bins. */
function binned(values: Float64Array, [from, to]: Domain): { start: number; width: number; counts: number[] } {
  const sorted = values.map((value) => Math.min(to, Math.max(from, value))).sort();
  if (sorted.length === 0) return { start: from, width: 0, counts: [] };
  const [least, most] = [sorted[0], sorted[sorted.length - 1]];
  const wanted = Math.max((most - least) / BINS_PER_RANGE, (to - from) * THINNEST);
  const gaps = sorted.map((value, at) => value - sorted[at - 1]).filter((gap) => gap > 1e-6 * wanted);
  const step = gaps.length > 0 ? Math.min(...gaps, (to - from) / 6) : wanted;
  const width = step * Math.ceil(wanted / step);
  const start = least - step / 2;
  const counts = new Array<number>(Math.floor((most - start) / width) + 1).fill(0);
  for (const value of sorted) counts[Math.floor((value - start) / width)]++;
  return { start, width, counts };
}
