// Each row's Pareto k against its place in the file.
import type { JSX } from "preact";
import type { Loo } from "../../analysis/fit.ts";
import type { Rows } from "../../compiler/model/model.ts";
import { domainAround } from "./axes.ts";
import { horizontal } from "./paths.ts";
import { Plot } from "./plot.tsx";
import { scatter } from "./scatter.ts";
import { Stroke } from "./stroke.tsx";
import { BLUE, ORANGE, WIDE_WIDTH } from "./theme.ts";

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
            path={scatter(rows.numbers, paretoK, (k) => k <= paretoLimit, canvas)}
            colour={BLUE}
            width={rows.count > 500 ? 2 : 3.5}
            opacity={0.7}
            round
          />
          <Stroke path={horizontal(canvas.y(paretoLimit), canvas.left, canvas.right)} colour={ORANGE} dashed />
          <Stroke
            path={scatter(rows.numbers, paretoK, (k) => k > paretoLimit, canvas)}
            colour={ORANGE}
            width={4.5}
            round
          />
        </>
      )}
    </Plot>
  );
}
