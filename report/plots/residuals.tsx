// Quantile residuals: against their expected quantiles, against the predictions, and their correlations.
import { range } from "d3-array";
import type { JSX } from "preact";
import { isOutlier, type PairCorrelation, type Residuals } from "../../analysis/checks/checks.ts";
import { predictionBinCount } from "../../analysis/checks/residual-tests.ts";
import { normalQuantile } from "../../analysis/normal-scores.ts";
import { quantile } from "../../analysis/quantile.ts";
import { type Domain, domainAround } from "./axes.ts";
import { dot, horizontal, polyline, vertical } from "./paths.ts";
import { type Canvas, Plot } from "./plot.tsx";
import { scatter } from "./scatter.ts";
import { Stroke } from "./stroke.tsx";
import { BLUE, INK, MUTED, ORANGE, PALE_BLUE, WIDE_WIDTH } from "./theme.ts";

const UNIT: Domain = [-0.02, 1.02];
const HEIGHT = 200;
const QUARTILES = [0.25, 0.5, 0.75];
/** The 95% point of √n times the Kolmogorov–Smirnov distance. */
const KOLMOGOROV_LIMIT = 1.358;

const dotWidth = (count: number): number => (count > 500 ? 2 : 3.5);
const plottingPositions = (count: number): Float64Array =>
  new Float64Array(count).map((_, rank) => (rank + 0.5) / count);

function Diagonal({ from, to, canvas: { x, y } }: { from: number; to: number; canvas: Canvas }): JSX.Element {
  return <Stroke path={polyline([from, to].map((value) => [x(value), y(value)]))} colour={MUTED} dashed />;
}

export function UniformQq({ uniforms }: Residuals): JSX.Element {
  const count = uniforms.length;
  const gap = Math.min(1, KOLMOGOROV_LIMIT / Math.sqrt(count));
  const band = [
    [0, 0],
    [gap, 0],
    [1, 1 - gap],
    [1, 1],
    [1 - gap, 1],
    [0, gap],
  ];
  return (
    <Plot
      title="Residuals against uniform quantiles"
      x={{ label: "Expected", domain: UNIT }}
      y={{ label: "Quantile residual", domain: UNIT }}
      height={HEIGHT}
      legend={[{ text: "95% band of a right model", colour: PALE_BLUE, mark: "bar" }]}
    >
      {(canvas) => (
        <>
          <path d={polyline(band.map(([across, up]) => [canvas.x(across), canvas.y(up)]))} fill={PALE_BLUE} />
          <Diagonal from={0} to={1} canvas={canvas} />
          <Stroke
            path={scatter(plottingPositions(count), uniforms.toSorted(), () => true, canvas)}
            colour={INK}
            width={dotWidth(count)}
            round
          />
        </>
      )}
    </Plot>
  );
}

export function NormalQq({ scores }: Residuals): JSX.Element {
  const expected = plottingPositions(scores.length).map(normalQuantile);
  const sorted = scores.toSorted();
  const reach = -expected[0];
  return (
    <Plot
      title="The same as normal scores"
      x={{ label: "Expected", domain: domainAround([-reach, reach]) }}
      y={{ label: "Normal score", domain: domainAround([-reach, reach, sorted[0], sorted[sorted.length - 1]]) }}
      height={HEIGHT}
      legend={[{ text: "A right model", colour: MUTED, mark: "line" }]}
    >
      {(canvas) => (
        <>
          <Diagonal from={-reach} to={reach} canvas={canvas} />
          <Stroke path={scatter(expected, sorted, () => true, canvas)} colour={INK} width={3} round />
        </>
      )}
    </Plot>
  );
}

function sortedBins({ uniforms, ranks }: Residuals): Float64Array[] {
  const bins = range(predictionBinCount(ranks.length)).map((): number[] => []);
  for (let at = 0; at < ranks.length; at++) bins[Math.floor(ranks[at] * bins.length)]?.push(uniforms[at]);
  return bins.map((bin) => Float64Array.from(bin).sort());
}

export function AgainstPredictions(residuals: Residuals): JSX.Element {
  const { uniforms, ranks } = residuals;
  const bins = sortedBins(residuals);
  return (
    <Plot
      title="Residuals against predictions"
      x={{ label: "Rank of the prediction", domain: UNIT }}
      y={{ label: "Quantile residual", domain: UNIT }}
      height={HEIGHT}
      legend={[
        { text: "Quartiles", colour: INK, mark: "line" },
        { text: "Outlier", colour: ORANGE, mark: "dot" },
      ]}
    >
      {(canvas) => {
        const { x, y, left, right } = canvas;
        const curve = (p: number): string =>
          polyline(bins.map((bin, at) => [x((at + 0.5) / bins.length), y(quantile(bin, p))]));
        return (
          <>
            <Stroke
              path={scatter(ranks, uniforms, (value) => !isOutlier(value), canvas, 4)}
              colour={BLUE}
              width={dotWidth(ranks.length)}
              opacity={0.45}
              round
            />
            <Stroke path={QUARTILES.map((p) => horizontal(y(p), left, right))} colour={MUTED} dashed />
            <Stroke path={QUARTILES.map(curve)} colour={INK} width={2} />
            <Stroke path={scatter(ranks, uniforms, isOutlier, canvas)} colour={ORANGE} width={5} round />
          </>
        );
      }}
    </Plot>
  );
}

export function Correlogram(props: { title: string; label: string; points: readonly PairCorrelation[] }): JSX.Element {
  const { title, label, points } = props;
  const chance = ({ se }: PairCorrelation): number => 1.96 * se;
  const farthest = Math.max(...points.map(({ apart }) => apart));
  return (
    <Plot
      title={title}
      x={{ label, domain: [0, 1.06 * farthest || 1], wholeNumbers: farthest > 1 }}
      y={{
        label: "Correlation",
        domain: domainAround(points.flatMap((point) => [point.correlation, -1.5 * chance(point), 1.5 * chance(point)])),
      }}
      width={WIDE_WIDTH}
      height={130}
      legend={[
        { text: "Observed", colour: INK, mark: "dot" },
        { text: "95% range without dependence", colour: PALE_BLUE, mark: "bar" },
      ]}
    >
      {({ x, y, left, right }) => (
        <>
          <Stroke
            path={points.map((point) => vertical(x(point.apart), y(-chance(point)), y(chance(point))))}
            colour={PALE_BLUE}
            width={12}
          />
          <Stroke path={horizontal(y(0), left, right)} colour={MUTED} dashed />
          <Stroke
            path={points.map(({ apart, correlation }) => dot(x(apart), y(correlation)))}
            colour={INK}
            width={5.5}
            round
          />
        </>
      )}
    </Plot>
  );
}
