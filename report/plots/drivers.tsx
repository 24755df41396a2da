// The plots of a driver study: rankings, effect curves, and predictions against observations.
import type { JSX } from "preact";
import type { Curve } from "../../analysis/gp/drivers.ts";
import type { Predictions } from "../../analysis/gp/ranking.ts";
import { type Domain, domainAround } from "./axes.ts";
import { textWidth } from "./labels.ts";
import { dot, horizontal, type Point, polyline, rounded } from "./paths.ts";
import { Plot } from "./plot.tsx";
import { Stroke } from "./stroke.tsx";
import { BLUE, INK, MUTED, PALE_BLUE, PANEL_WIDTH } from "./theme.ts";

export interface Bar {
  readonly name: string;
  readonly value: number;
  readonly range?: readonly [lower: number, upper: number];
  /** Stands to the right of the axes. */
  readonly remark?: string;
}

interface BarsProps {
  readonly title: string;
  readonly valueLabel: string;
  readonly nameLabel: string;
  readonly remarkHeading?: string;
  readonly bars: readonly Bar[];
  readonly width?: number;
}

const ROW_HEIGHT = 13.5;

export function Bars({
  title,
  valueLabel,
  nameLabel,
  remarkHeading,
  bars,
  width = PANEL_WIDTH,
}: BarsProps): JSX.Element {
  const remarks = remarkHeading ? [remarkHeading, ...bars.map(({ remark = "" }) => remark)] : [];
  return (
    <Plot
      title={title}
      x={{
        label: valueLabel,
        domain: domainAround([0, ...bars.flatMap(({ value, range = [] }) => [value, ...range])]),
      }}
      y={{
        label: nameLabel,
        domain: [bars.length - 0.3, -0.7],
        ticks: bars.map(({ name }, value) => ({ value, text: name })),
      }}
      width={width}
      height={Math.max(3, bars.length) * ROW_HEIGHT + 6}
      gutter={Math.ceil(14 + Math.max(0, ...remarks.map((text) => textWidth(text))))}
    >
      {({ x, y }) => (
        <>
          <Stroke
            path={bars.flatMap(({ value }, row) => (Number.isNaN(value) ? [] : horizontal(y(row), x(0), x(value))))}
            colour={bars.some(({ range }) => range) ? PALE_BLUE : BLUE}
            width={9}
          />
          <Stroke
            path={bars.flatMap(({ range }, row) => (range ? horizontal(y(row), x(range[0]), x(range[1])) : []))}
            colour={BLUE}
            width={1.4}
          />
          <g text-anchor="end" fill={MUTED}>
            {remarks.map((text, row) => (
              <text x={width - 1} y={rounded(y(row - 1) + (row === 0 ? -2 : 4))} fill={row === 0 ? INK : undefined}>
                {text}
              </text>
            ))}
          </g>
        </>
      )}
    </Plot>
  );
}

export function DriverCurve(props: { input: string; response: string; curve: Curve; domain: Domain }): JSX.Element {
  const { points, mean, lower, upper } = props.curve;
  return (
    <Plot
      title={props.input}
      x={{ label: props.input, domain: domainAround(points) }}
      y={{ label: props.response, domain: props.domain }}
      height={120}
    >
      {({ x, y }) => {
        const along = (values: Float64Array): Point[] => Array.from(points, (point, at) => [x(point), y(values[at])]);
        return (
          <>
            <path d={`${polyline([...along(lower), ...along(upper).reverse()])}Z`} fill={PALE_BLUE} />
            <Stroke path={polyline(along(mean))} colour={BLUE} width={1.8} />
          </>
        );
      }}
    </Plot>
  );
}

export function AgainstObserved(props: { title: string; response: string; predictions: Predictions }): JSX.Element {
  const { observed, predicted } = props.predictions;
  const domain = domainAround([...observed, ...predicted]);
  return (
    <Plot
      title={props.title}
      x={{ label: `Observed ${props.response}`, domain }}
      y={{ label: "Predicted", domain }}
      height={220}
    >
      {({ x, y }) => (
        <>
          <Stroke path={polyline(domain.map((end): Point => [x(end), y(end)]))} colour={MUTED} dashed />
          <Stroke
            path={[...observed].flatMap((value, row) =>
              Number.isNaN(predicted[row]) ? [] : dot(x(value), y(predicted[row])),
            )}
            colour={BLUE}
            width={observed.length > 1000 ? 2 : 4}
            opacity={0.65}
            round
          />
        </>
      )}
    </Plot>
  );
}
