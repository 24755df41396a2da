// The frame of every plot: a self-contained SVG with a title, labelled axes and a legend.
import type { ComponentChildren, JSX } from "preact";
import { type Axis, fittingTicks, roundTicks, type Scale, scaleOf, type Tick } from "./axes.ts";
import { shorten, textWidth } from "./labels.ts";
import { dot, horizontal, rounded, vertical } from "./paths.ts";
import { Stroke } from "./stroke.tsx";
import { FONT_FAMILY, FONT_SIZE, GRID, INK, MUTED, PANEL_WIDTH } from "./theme.ts";

export interface LegendEntry {
  readonly text: string;
  readonly colour: string;
  readonly mark: "line" | "dot" | "bar";
}

/** The area inside the axes. */
export interface Canvas {
  readonly x: Scale;
  readonly y: Scale;
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

interface PlotProps {
  readonly title: string;
  readonly x: Axis;
  readonly y: Axis;
  readonly width?: number;
  /** Of the area inside the axes. */
  readonly height: number;
  readonly legend?: readonly LegendEntry[];
  /** Room to the right of the axes, for columns of figures. */
  readonly gutter?: number;
  /** Slants the horizontal axis's tick labels, so that every one can be shown. */
  readonly slanted?: boolean;
  readonly children: (canvas: Canvas) => ComponentChildren;
}

const TITLE_SIZE = 12.5;
const LINE_HEIGHT = 16;
const WIDEST_TICK = 105;

export function Plot(props: PlotProps): JSX.Element {
  const { title, width = PANEL_WIDTH, legend = [], gutter = 14, slanted = false } = props;
  const yTicks = props.y.ticks ?? roundTicks(props.y, Math.max(3, props.height / 40));
  const left = Math.ceil(22 + Math.min(WIDEST_TICK, widestOf(yTicks)));
  const right = width - gutter;
  const xTicks = props.x.ticks ?? fittingTicks(props.x, right - left);
  const top = 26 + (legend.length > 0 ? LINE_HEIGHT : 0);
  const bottom = top + props.height;
  const height = Math.ceil(bottom + (slanted ? 32 + 0.7 * widestOf(xTicks) : 38));
  const x = scaleOf(props.x, left, right);
  const y = scaleOf(props.y, bottom, top);
  return (
    <Canvas title={title} width={width} height={height} titleRoom={width - Math.max(0, gutter - 14)}>
      <Legend entries={legend} />
      <Stroke path={yTicks.map(({ value }) => horizontal(y(value), left, right))} colour={GRID} />
      {props.children({ x, y, left, right, top, bottom })}
      <Stroke
        path={[horizontal(bottom, left, right), ...xTicks.map(({ value }) => vertical(x(value), bottom, bottom + 4))]}
        colour={MUTED}
      />
      <g text-anchor="end">
        {yTicks.map(({ value, text }) => (
          <TickLabel x={left - 5} y={rounded(y(value) + 4)} text={text} />
        ))}
      </g>
      <g text-anchor={slanted ? "end" : "middle"}>
        {xTicks.map(({ value, text }) =>
          slanted ? (
            <text transform={`translate(${rounded(x(value) + 4)} ${bottom + 13})rotate(-45)`}>{text}</text>
          ) : (
            <TickLabel x={rounded(keptInside(x(value), textWidth(text), width))} y={bottom + 16} text={text} />
          ),
        )}
      </g>
      <g text-anchor="middle" fill={MUTED}>
        <AxisLabel
          text={props.x.label}
          centre={(left + right) / 2}
          room={width}
          place={(at) => `translate(${at} ${height - 5})`}
        />
        <AxisLabel
          text={props.y.label}
          centre={(top + bottom) / 2}
          room={height}
          place={(at) => `translate(10 ${at})rotate(-90)`}
        />
      </g>
    </Canvas>
  );
}

const widestOf = (ticks: readonly Tick[]): number => Math.max(0, ...ticks.map(({ text }) => textWidth(text)));

const keptInside = (centre: number, length: number, room: number): number =>
  Math.max(length / 2, Math.min(room - length / 2, centre));

function TickLabel({ x, y, text }: { x: number; y: number; text: string }): JSX.Element {
  const shown = shorten(text, WIDEST_TICK);
  return (
    <text x={x} y={y}>
      {shown}
      {shown !== text && <title>{text}</title>}
    </text>
  );
}

function AxisLabel(props: { text: string; centre: number; room: number; place: (at: number) => string }): JSX.Element {
  const shown = shorten(props.text, props.room);
  return <text transform={props.place(rounded(keptInside(props.centre, textWidth(shown), props.room)))}>{shown}</text>;
}

function Legend({ entries }: { entries: readonly LegendEntry[] }): JSX.Element {
  const middle = 27;
  let end = 0;
  return (
    <>
      {entries.map(({ text, colour, mark }) => {
        const start = end;
        end += Math.ceil(28 + textWidth(text));
        return (
          <>
            <Stroke
              path={mark === "dot" ? dot(start + 7, middle) : horizontal(middle, start, start + 13)}
              colour={colour}
              width={{ line: 2, dot: 6, bar: 9 }[mark]}
              round={mark === "dot"}
            />
            <text x={start + 17} y={middle + 4} fill={MUTED}>
              {text}
            </text>
          </>
        );
      })}
    </>
  );
}

/** A titled SVG element that needs no style sheet. */
export function Canvas(props: {
  title: string;
  width: number;
  height: number;
  titleRoom?: number;
  children: ComponentChildren;
}): JSX.Element {
  const { title, width, height, titleRoom = width } = props;
  return (
    <svg
      xmlns="http://www.w3.org/2000/svg"
      viewBox={`0 0 ${width} ${height}`}
      width={width}
      height={height}
      role="img"
      font-family={FONT_FAMILY}
      font-size={FONT_SIZE}
      fill={INK}
    >
      <title>{title}</title>
      <text y={13} font-size={TITLE_SIZE} font-weight="bold">
        {shorten(title, titleRoom / 1.08, TITLE_SIZE)}
      </text>
      {props.children}
    </svg>
  );
}
