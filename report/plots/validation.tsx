// How often held-out outcomes fell in their intervals, and how a model fared against the naive forecast in each fold.
import type { JSX } from "preact";
import { talliesOf } from "../../analysis/validation/summary.ts";
import { COVERAGE_LEVELS, METRICS, pooled } from "../../analysis/validation/tally.ts";
import type { ValidationRun } from "../../analysis/validation/validation.ts";
import { categoryTicks, domainAround } from "./axes.ts";
import { shorten } from "./labels.ts";
import { dot, type Point, polyline, vertical } from "./paths.ts";
import { Plot } from "./plot.tsx";
import { Stroke } from "./stroke.tsx";
import { BLUE, GRID, MUTED, ORANGE, WIDE_WIDTH } from "./theme.ts";

const MOST_FOLDS_NAMED = 30;
const WIDEST_FOLD_NAME = 60;

export function CoveragePlot({ run }: { run: ValidationRun }): JSX.Element {
  const { covered, count } = pooled(talliesOf(run, "model"));
  return (
    <Plot
      title={`Coverage of ${run.model}`}
      x={{ label: "Level of the interval (%)", domain: [0, 100] }}
      y={{ label: "Outcomes inside (%)", domain: [0, 100] }}
      width={WIDE_WIDTH}
      height={170}
    >
      {({ x, y }) => {
        const points = COVERAGE_LEVELS.map((level, at): Point => [x(100 * level), y((100 * covered[at]) / count)]);
        return (
          <>
            <Stroke path={polyline([0, 100].map((level) => [x(level), y(level)]))} colour={MUTED} dashed />
            <Stroke path={polyline(points)} colour={BLUE} width={1.5} />
            <Stroke path={points.map((point) => dot(...point))} colour={BLUE} width={5} round />
          </>
        );
      }}
    </Plot>
  );
}

export function FoldPlot({ run }: { run: ValidationRun }): JSX.Element {
  const folds = run.folds.flatMap(({ label, tallies: { model, naive } }) =>
    model && naive ? [{ label, model: METRICS.crps(model), naive: METRICS.crps(naive) }] : [],
  );
  const isNamed = run.scheme === "units" && folds.length <= MOST_FOLDS_NAMED;
  // A block of periods goes by its first.
  const labelAt = (at: number): string => (run.scheme === "units" ? folds[at].label : folds[at].label.split(" to ")[0]);
  const ticks = isNamed
    ? folds.map(({ label }, value) => ({ value, text: shorten(label, WIDEST_FOLD_NAME) }))
    : categoryTicks(folds.length, labelAt, WIDE_WIDTH);
  const width = folds.length > MOST_FOLDS_NAMED ? 3 : 6;
  return (
    <Plot
      title={`CRPS of ${run.model} in each fold`}
      x={{ label: "Held out", domain: [-0.5, folds.length - 0.5], ticks }}
      y={{
        label: "CRPS (lower is better)",
        domain: [0, domainAround([0, ...folds.flatMap(({ model, naive }) => [model, naive])])[1]],
      }}
      legend={[
        { text: run.model, colour: BLUE, mark: "dot" },
        { text: "naive", colour: ORANGE, mark: "dot" },
      ]}
      slanted={isNamed}
      width={WIDE_WIDTH}
      height={154}
    >
      {({ x, y }) => (
        <>
          <Stroke
            path={folds.map(({ model, naive }, at) => vertical(x(at), y(model), y(naive)))}
            colour={GRID}
            width={2}
          />
          <Stroke path={folds.map(({ naive }, at) => dot(x(at), y(naive)))} colour={ORANGE} width={width} round />
          <Stroke path={folds.map(({ model }, at) => dot(x(at), y(model)))} colour={BLUE} width={width} round />
        </>
      )}
    </Plot>
  );
}
