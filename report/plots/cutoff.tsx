// One coefficient's Conley standard error against the cutoff.
import type { JSX } from "preact";
import { domainAround } from "./axes.ts";
import { dot, type Point, polyline, vertical } from "./paths.ts";
import { Plot } from "./plot.tsx";
import { Stroke } from "./stroke.tsx";
import { BLUE, ORANGE } from "./theme.ts";

interface CutoffProps {
  readonly name: string;
  readonly km: Float64Array;
  readonly se: Float64Array;
  readonly chosen: number;
}

/** The line breaks where there is no error. */
function stretchesOf(points: readonly (Point | undefined)[]): Point[][] {
  const stretches: Point[][] = [[]];
  for (const point of points) {
    if (point) stretches[stretches.length - 1].push(point);
    else stretches.push([]);
  }
  return stretches;
}

export function CutoffPlot({ name, km, se, chosen }: CutoffProps): JSX.Element {
  return (
    <Plot
      title={name}
      x={{ label: "Cutoff (km)", domain: [0, km[km.length - 1]] }}
      y={{ label: "Standard error", domain: [0, domainAround([0, ...se])[1]] }}
      height={130}
    >
      {({ x, y, top, bottom }) => {
        const points = Array.from(se, (value, at): Point | undefined =>
          value > 0 ? [x(km[at]), y(value)] : undefined,
        );
        const stretches = stretchesOf(points);
        return (
          <>
            <Stroke path={vertical(x(chosen), top, bottom)} colour={ORANGE} dashed />
            <Stroke path={stretches.map(polyline)} colour={BLUE} width={1.5} />
            <Stroke path={stretches.flat().map((point) => dot(...point))} colour={BLUE} width={3} round />
          </>
        );
      }}
    </Plot>
  );
}
