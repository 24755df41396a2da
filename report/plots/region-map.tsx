// One effect by region, as colour on a map.
import { range } from "d3-array";
import { scaleLinear } from "d3-scale";
import type { JSX } from "preact";
import type { RegionMap } from "../../analysis/comparison/region-map.ts";
import type { Interval } from "../../analysis/interval.ts";
import { formatEstimate, formatSignificant, spreadOf } from "../format.ts";
import { rounded } from "./paths.ts";
import { Canvas } from "./plot.tsx";
import { BLUE, INK, MUTED, ORANGE, PANEL_WIDTH } from "./theme.ts";

const NO_ESTIMATE = "#b9bec7";
const TOP = 22;
const KEY = { steps: 21, step: 10, height: 9, room: 46 };

interface MapProps {
  readonly title: string;
  readonly label: string;
  readonly map: RegionMap;
  readonly effects: ReadonlyMap<string, Interval>;
  /** The value that is white. A region whose interval excludes it is outlined. */
  readonly centre: number;
}

export function EffectMap({ title, label, map, effects, centre }: MapProps): JSX.Element {
  const regions = map.regions.map(({ name, level }, at) => {
    const effect = level === undefined ? undefined : effects.get(level);
    const isClear = effect !== undefined && (effect.lower > centre || effect.upper < centre);
    return { name: level ?? name, effect, isClear, ...map.outlines[at] };
  });
  const reach =
    regions.reduce((most, { effect }) => Math.max(most, Math.abs((effect?.mean ?? centre) - centre)), 0) || 1;
  const colour = scaleLinear([-reach, 0, reach], [BLUE, "#ffffff", ORANGE]);
  const height = TOP + map.height + KEY.room;
  const keyLeft = (PANEL_WIDTH - KEY.steps * KEY.step) / 2;
  return (
    <Canvas title={title} width={PANEL_WIDTH} height={height}>
      <g transform={`translate(${(PANEL_WIDTH - map.width) / 2} ${TOP})`} fill-rule="evenodd" stroke-linejoin="round">
        {regions
          .sort((a, b) => Number(a.isClear) - Number(b.isClear))
          .map(({ name, effect, isClear, path, dot }) => (
            <g
              fill={effect ? colour(effect.mean - centre) : NO_ESTIMATE}
              stroke={isClear ? INK : MUTED}
              stroke-width={isClear ? 1.6 : 0.4}
            >
              <title>{`${name}: ${effect ? intervalText(effect) : "no estimate"}`}</title>
              {path && <path d={path} />}
              {dot && effect && <circle cx={rounded(dot[0])} cy={rounded(dot[1])} r={3} />}
            </g>
          ))}
      </g>
      <g transform={`translate(${keyLeft} ${TOP + map.height + 4})`} text-anchor="middle">
        {range(KEY.steps).map((step) => (
          <rect
            x={step * KEY.step}
            width={KEY.step + 0.3}
            height={KEY.height}
            fill={colour(reach * ((2 * step) / (KEY.steps - 1) - 1))}
          />
        ))}
        {[-1, 0, 1].map((side) => (
          <text x={((side + 1) * KEY.steps * KEY.step) / 2} y={KEY.height + 13}>
            {formatSignificant(
              centre + side * reach,
              2 + Math.max(0, Math.floor(Math.log10(Math.abs(centre) / reach))),
            )}
          </text>
        ))}
        <text x={(KEY.steps * KEY.step) / 2} y={KEY.height + 28} fill={MUTED}>
          {label}
        </text>
      </g>
    </Canvas>
  );
}

export function intervalText(interval: Interval): string {
  const text = (value: number): string => formatEstimate(value, spreadOf(interval));
  return `${text(interval.mean)} (${text(interval.lower)} to ${text(interval.upper)})`;
}
