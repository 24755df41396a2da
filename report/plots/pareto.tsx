// Each row's Pareto k against its place in the file.
import type { JSX } from "preact";
import type { Loo } from "../../analysis/fit.ts";
import type { Rows } from "../../compiler/model/model.ts";
import { domainAround } from "./axes.ts";
import { dot, horizontal } from "./paths.ts";
import { type Canvas, Plot } from "./plot.tsx";
import { Stroke } from "./stroke.tsx";
import { BLUE, ORANGE, WIDE_WIDTH } from "./theme.ts";

const CELL = 2;

/** One dot for each small cell that holds a row, so a million rows make no larger a plot than a few thousand. */
function occupiedCells(rows: Rows, paretoK: Float64Array, isShown: (k: number) => boolean, { x, y }: Canvas): string[] {
  const taken = new Set<number>();
  const dots: string[] = [];
  for (let row = 0; row < paretoK.length; row++) {
    if (!isShown(paretoK[row])) continue;
    const across = Math.round(x(rows.numbers[row]));
    const down = Math.round(y(paretoK[row]));
    const cell = Math.floor(down / CELL) * WIDE_WIDTH + Math.floor(across / CELL);
    if (taken.has(cell)) continue;
    taken.add(cell);
    dots.push(dot(across, down));
  }
  return dots;
}

export function ParetoPlot({ rows, loo: { paretoK, paretoLimit } }: { rows: Rows; loo: Loo }): JSX.Element {
  const [lowest, highest] = domainAround(paretoK);
  return (
    <Plot
      title="Pareto k of each row"
      x={{ label: `Place in the file (${rows.unit} number)`, domain: domainAround(rows.numbers), wholeNumbers: true }}
      y={{ label: "Pareto k", domain: [Math.min(lowest, 0), Math.max(highest, paretoLimit + 0.1)] }}
      width={WIDE_WIDTH}
      height={170}
    >
      {(canvas) => (
        <>
          <Stroke
            path={occupiedCells(rows, paretoK, (k) => k <= paretoLimit, canvas)}
            colour={BLUE}
            width={rows.count > 500 ? 2 : 3.5}
            opacity={0.7}
            round
          />
          <Stroke path={horizontal(canvas.y(paretoLimit), canvas.left, canvas.right)} colour={ORANGE} dashed />
          <Stroke
            path={occupiedCells(rows, paretoK, (k) => k > paretoLimit, canvas)}
            colour={ORANGE}
            width={4.5}
            round
          />
        </>
      )}
    </Plot>
  );
}
