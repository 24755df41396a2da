// Effects by group level: a labelled row for each of a few levels, or a strip of any number.
import { max, min, range } from "d3-array";
import type { JSX } from "preact";
import type { Interval } from "../../analysis/interval.ts";
import { type Axis, categoryTicks, covers, type Domain, domainAround } from "./axes.ts";
import { textWidth } from "./labels.ts";
import { dot, horizontal, rounded, vertical } from "./paths.ts";
import { type Canvas, Plot } from "./plot.tsx";
import { Stroke } from "./stroke.tsx";
import { BLUE, INK, MUTED, ORANGE, WIDE_WIDTH } from "./theme.ts";

export interface EffectProps {
  readonly title: string;
  readonly effectLabel: string;
  readonly levelLabel: string;
  /** The levels' names, and their intervals, in the order to draw them. */
  readonly names: readonly string[];
  readonly intervals: readonly Interval[];
  readonly population?: number;
}

export interface SideColumn {
  readonly heading: string;
  readonly cells: readonly string[];
}

const ROW_HEIGHT = 13.5;
export const MOST_STROKES = 300;
/** What the axis labels leave of a strip's width, at worst. */
const STRIP_LENGTH = WIDE_WIDTH - 70;

const effectDomain = ({ intervals, population = 0 }: EffectProps): Domain =>
  domainAround([population, ...intervals.flatMap(({ lower, upper }) => [lower, upper])]);

function References(props: { effect: EffectProps; domain: Domain; across: (value: number) => string }): JSX.Element {
  const { population } = props.effect;
  return (
    <>
      {covers(props.domain, 0) && <Stroke path={props.across(0)} colour={MUTED} dashed />}
      {population !== undefined && <Stroke path={props.across(population)} colour={ORANGE} width={1.2} />}
    </>
  );
}

export function LevelRows({ columns, ...effect }: EffectProps & { columns: readonly SideColumn[] }): JSX.Element {
  const { names, intervals } = effect;
  const domain = effectDomain(effect);
  const widths = columns.map(({ heading, cells }) =>
    Math.ceil(10 + Math.max(...[heading, ...cells].map((text) => textWidth(text)))),
  );
  const widthFrom = (column: number): number => widths.slice(column).reduce((sum, width) => sum + width, 0);
  return (
    <Plot
      title={effect.title}
      x={{ label: effect.effectLabel, domain }}
      y={{
        label: effect.levelLabel,
        domain: [names.length - 0.3, -0.7],
        ticks: names.map((text, value) => ({ value, text })),
      }}
      height={Math.max(3, names.length) * ROW_HEIGHT + 6}
      width={WIDE_WIDTH}
      gutter={widthFrom(0) + 2}
    >
      {({ x, y, top, bottom }) => (
        <>
          <References effect={effect} domain={domain} across={(value) => vertical(x(value), top, bottom)} />
          <Stroke
            path={intervals.map(({ lower, upper }, row) => horizontal(y(row), x(lower), x(upper)))}
            colour={BLUE}
            width={1.6}
          />
          <Stroke path={intervals.map(({ mean }, row) => dot(x(mean), y(row)))} colour={BLUE} width={6} round />
          {columns.map(({ heading, cells }, column) => (
            <g transform={`translate(${WIDE_WIDTH - 1 - widthFrom(column + 1)})`} text-anchor="end" fill={MUTED}>
              <text y={top - 2} fill={INK}>
                {heading}
              </text>
              {cells.map((cell, row) => (
                <text y={rounded(y(row) + 4)}>{cell}</text>
              ))}
            </g>
          ))}
        </>
      )}
    </Plot>
  );
}

/** With `names`, the levels stand in an order of their own. Without, they stand by rank. */
function stripAxis(label: string, count: number, names?: readonly string[]): Axis {
  const ticks = names && categoryTicks(count, (position) => names[position], STRIP_LENGTH);
  return {
    label,
    domain: [0.5, count + 0.5],
    wholeNumbers: true,
    ticks: ticks?.map(({ value, text }) => ({ value: value + 1, text })),
  };
}

/** Neighbouring levels share a stroke that covers them all, so the plot's size has a limit and no outlier is lost. */
function strokes<T>(
  items: readonly T[],
  low: (item: T) => number,
  high: (item: T) => number,
  { x, y }: Canvas,
): string[] {
  const perStroke = Math.ceil(items.length / MOST_STROKES);
  return range(0, items.length, perStroke).map((start) => {
    const shared = items.slice(start, start + perStroke);
    return vertical(x(start + (shared.length + 1) / 2), y(min(shared, low) ?? 0), y(max(shared, high) ?? 0));
  });
}

const strokeWidth = (count: number): number => rounded((0.7 * STRIP_LENGTH) / Math.min(count, MOST_STROKES));

export function LevelStrip({ ranked, ...effect }: EffectProps & { ranked: boolean }): JSX.Element {
  const { names, intervals } = effect;
  const domain = effectDomain(effect);
  const width = strokeWidth(names.length);
  const mean = (interval: Interval): number => interval.mean;
  return (
    <Plot
      title={effect.title}
      x={stripAxis(effect.levelLabel, names.length, ranked ? undefined : names)}
      y={{ label: effect.effectLabel, domain }}
      width={WIDE_WIDTH}
      height={150}
    >
      {(canvas) => (
        <>
          <Stroke
            path={strokes(
              intervals,
              ({ lower }) => lower,
              ({ upper }) => upper,
              canvas,
            )}
            colour={BLUE}
            width={width}
            opacity={0.4}
          />
          <References
            effect={effect}
            domain={domain}
            across={(value) => horizontal(canvas.y(value), canvas.left, canvas.right)}
          />
          <Stroke path={strokes(intervals, mean, mean, canvas)} colour={BLUE} width={Math.max(2, width)} round />
        </>
      )}
    </Plot>
  );
}

interface ResponseStripProps extends Pick<EffectProps, "title" | "levelLabel" | "names"> {
  readonly valueLabel: string;
  readonly values: readonly number[];
  readonly ranked: boolean;
}

/** The data behind a strip of effects, level by level in the same order. */
export function ResponseStrip({
  title,
  levelLabel,
  names,
  valueLabel,
  values,
  ranked,
}: ResponseStripProps): JSX.Element {
  return (
    <Plot
      title={title}
      x={stripAxis(levelLabel, names.length, ranked ? undefined : names)}
      y={{ label: valueLabel, domain: domainAround([0, ...values]), wholeNumbers: values.every(Number.isInteger) }}
      width={WIDE_WIDTH}
      height={150}
    >
      {(canvas) => (
        <Stroke
          path={strokes(
            values,
            (value) => Math.min(0, value),
            (value) => Math.max(0, value),
            canvas,
          )}
          colour={MUTED}
          width={strokeWidth(names.length)}
        />
      )}
    </Plot>
  );
}
