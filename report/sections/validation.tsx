// How well each model forecasts rows that it was not fitted to, beside simple baselines.
import type { ComponentChildren, JSX } from "preact";
import { scoredRows, talliesOf } from "../../analysis/validation/summary.ts";
import type { Metric } from "../../analysis/validation/tally.ts";
import type { SchemeKind, ValidationRun } from "../../analysis/validation/validation.ts";
import { counted, formatCount } from "../format.ts";
import { type Column, Figure, flagged, Message, Table } from "../layout.tsx";
import { Exported } from "../manuscript/collector.tsx";
import { CoveragePlot, FoldPlot } from "../plots/validation.tsx";
import {
  byScheme,
  foldsWon,
  formatScore,
  LOW_COVERAGE,
  type ScoreRow,
  type ScoreTable,
  scoreTables,
  shortfallsOf,
} from "../validation-text.ts";

const AS_IN_TRAINING =
  "A held-out row's group and period usually stay in the training rows, so this tests filling gaps, and not forecasting or new groups.";
const PURPOSES: Record<SchemeKind, string> = {
  kfold: `Each row is held out once, at random. ${AS_IN_TRAINING}`,
  splits: `Each split holds out a random share of the rows. ${AS_IN_TRAINING}`,
  units:
    "Whole groups are held out, so a model gains nothing by recognising one. This tests predictions for a new group.",
  periods:
    "Blocks of consecutive periods are held out. The training rows include later periods, so this is easier than forecasting.",
  forward: "Each refit sees only the past, and forecasts the periods that follow. Their predictors are taken as known.",
};

export function ValidationSection({ runs }: { runs: readonly ValidationRun[] }): JSX.Element {
  const hasSubsets = new Set(runs.map(({ subset }) => subset)).size > 1;
  return (
    <section id="validation">
      <h2>Validation by refitting</h2>
      <p>
        Each model was fitted again without some rows, and then forecast them. Every mean, scale and level was learned
        from the training rows alone. The log score (higher is better) and the continuous ranked probability score
        (CRPS, in the response's units, lower is better) judge the whole predictive distribution. The other figures
        judge its mean: r² is the squared correlation with the outcome, 1 − SSE/SST also counts bias, and the mean error
        is predicted minus observed.
      </p>
      <p>
        A useful model beats the baselines. The naive forecast is the distribution of the training outcomes, of all rows
        or of the row's own unit. The linear one is ridge regression on the model's columns, without groups or a link,
        and its penalty is chosen within the training rows.
      </p>
      {byScheme(runs).map(([title, own]) => (
        <Exported as={`validation ${own[0].scheme}`}>
          <h3>{title}</h3>
          <p>{PURPOSES[own[0].scheme]}</p>
          {own
            .flatMap((run) => shortfallsOf(run, hasSubsets))
            .map((text) => (
              <p>
                <b>
                  <Message text={text} />
                </b>
              </p>
            ))}
          {scoreTables(own).map((table) => (
            <Scores title={title} table={table} hasSubsets={hasSubsets} />
          ))}
          {own
            .filter((run) => run.isWhole && run.notes.length > 0 && scoredRows(run) > 0)
            .map(({ model, notes }) => (
              <p class="aside">
                {model}: {notes.join(" ")}
              </p>
            ))}
          <Plots runs={own.filter((run) => run.isWhole && talliesOf(run, "naive").length > 0)} />
        </Exported>
      ))}
    </section>
  );
}

function scoreColumn(heading: string, metric: Metric, hasSpread: boolean): Column<ScoreRow> {
  return {
    heading,
    cell({ scores, forecaster }): ComponentChildren {
      const [value, spread] = formatScore(metric, scores[metric], hasSpread);
      const isLow = metric.endsWith("coverage_95") && forecaster === "model" && scores[metric].value < LOW_COVERAGE;
      return [flagged(value, isLow), spread && [" ", <small>{spread}</small>]];
    },
    values: ({ scores }) => ({
      [metric]: scores[metric].value,
      ...(hasSpread && { [`${metric}_sd`]: scores[metric].sd }),
    }),
  };
}

function Scores({ title, table, hasSubsets }: { title: string; table: ScoreTable; hasSubsets: boolean }): JSX.Element {
  const [{ response, isDiscrete, scheme }] = table.runs;
  const hasSpread = scheme === "splits";
  const score = (heading: string, metric: Metric) => scoreColumn(heading, metric, hasSpread);
  const isUneven = table.subsets.some(({ rows }) => new Set(rows.map(({ run }) => scoredRows(run))).size > 1);
  return (
    <Table<ScoreRow>
      caption={[
        `${title}: forecasts of ${response}, scored ${hasSpread ? "in each split, as the mean ± SD over the splits" : "over all held-out rows"}.`,
        `The log score is a mean log ${isDiscrete ? "probability" : "density"}. Coverage is that of the central 95% interval.`,
        isDiscrete &&
          "An interval of whole values holds more than its level, so the adjusted figure counts an outcome at its edge only in part.",
        "The last column counts the folds in which the model has a lower CRPS than the naive forecast.",
        isUneven && "The models were not all scored on the same rows: compare each with its own baselines.",
      ]
        .filter(Boolean)
        .join(" ")}
      columns={[
        { heading: "Forecast", cell: ({ name, forecaster }) => (forecaster === "model" ? <b>{name}</b> : name) },
        ...(isUneven ? [{ heading: "Rows", cell: ({ run }: ScoreRow) => formatCount(scoredRows(run)) }] : []),
        score("Log score", "log_score"),
        score("CRPS", "crps"),
        score("Coverage", "coverage_95"),
        ...(isDiscrete ? [score("Adjusted", "adjusted_coverage_95")] : []),
        score("r²", "r2"),
        score("1 − SSE/SST", "explained"),
        score("Mean error", "mean_error"),
        score("RMSE", "rmse"),
        { heading: "Beats naive", cell: ({ forecaster, run }) => (forecaster === "model" ? foldsWon(run) : undefined) },
      ]}
      groups={table.subsets.map(({ name, size, rows }) => ({
        heading: hasSubsets ? `${name} (${counted(size, "row")})` : undefined,
        rows,
      }))}
    />
  );
}

function Plots({ runs }: { runs: readonly ValidationRun[] }): JSX.Element | null {
  if (runs.length === 0) return null;
  return (
    <Figure
      wide
      caption={`For each model, the share of held-out outcomes inside its central intervals${runs.some(({ isDiscrete }) => isDiscrete) ? ", adjusted for whole values" : ""}, and its CRPS in each fold. Points below the dashed line mean intervals that are too narrow.`}
    >
      {runs.map((run) => [<CoveragePlot run={run} />, <FoldPlot run={run} />])}
    </Figure>
  );
}
