// How well a model predicts each row from the others, and the rows for which that estimate is least reliable.

import { range } from "d3-array";
import type { JSX } from "preact";
import type { Checks, RefittedLoo } from "../../analysis/checks/checks.ts";
import type { Loo } from "../../analysis/fit.ts";
import { isDiscrete } from "../../analysis/predictive-statistics.ts";
import type { Model } from "../../compiler/model/model.ts";
import { placeOf } from "../check-meanings.ts";
import {
  counted,
  formatCount,
  formatEstimate,
  formatExact,
  formatRoundedUp,
  formatToPlace,
  sentences,
} from "../format.ts";
import { type Column, Facts, Figure, flagged, Message, Table } from "../layout.tsx";
import { Name } from "../name.tsx";
import { ParetoPlot } from "../plots/pareto.tsx";

const LEAST_ROWS_LISTED = 5;
const MOST_ROWS_LISTED = 12;

export function LeaveOneOut({ model, loo, checks }: { model: Model; loo: Loo; checks: Checks }): JSX.Element {
  const { rows, response } = model;
  const { paretoK, paretoLimit } = loo;
  const limit = formatToPlace(paretoLimit, -2);
  const isUnreliable = (k: number): boolean => !(k <= paretoLimit);
  const unreliable = paretoK.filter(isUnreliable).length;
  const worst = highestFirst(paretoK).slice(0, Math.max(LEAST_ROWS_LISTED, Math.min(MOST_ROWS_LISTED, unreliable)));
  const [kind, otherKind] = isDiscrete(model.family.support) ? ["probability", "density"] : ["density", "probability"];
  return (
    <>
      <p>
        The expected log predictive density (ELPD) scores how well the model predicts each row from all the others, as
        estimated by Pareto-smoothed importance sampling (PSIS-LOO). Here it sums the log {kind} of {response.label}{" "}
        over {counted(rows.count, "row")}. It cannot be compared with a score on other rows, of another response, or of
        a {otherKind}. Nor does it test forecasts, since a row's neighbours in time and space stay in the data.
      </p>
      {checks.normalisationFault && (
        <p class="banner warning">
          <strong>This ELPD means nothing.</strong> <Message text={checks.normalisationFault} />
        </p>
      )}
      <Facts
        facts={[
          [
            "ELPD",
            `${formatEstimate(loo.elpd, loo.elpdSe)} (standard error ${formatEstimate(loo.elpdSe, loo.elpdSe)})`,
          ],
          ["Effective parameters", formatToPlace(loo.effectiveParameters, -1)],
        ]}
      />
      <p>
        <b>
          {unreliable === 0
            ? `No row has a Pareto k above ${limit}, so the estimate is reliable.`
            : `Pareto k is above ${limit} for ${formatCount(unreliable)} of ${counted(rows.count, "row")}, so that part of the ELPD is unreliable, and probably too high.`}
        </b>
        {unreliable > 0 &&
          " Such a row sways the fit by itself. It may be an error in the data, an outlier, or one of few rows in its group."}
      </p>
      {unreliable > 0 && (
        <p>
          <Message text={refitText(checks.refitted)} />
        </p>
      )}
      <div class="beside">
        <Figure
          wide
          caption={`Pareto k measures how much the fit depends on one row. Above the dashed line, at ${limit}, that row's score cannot be trusted.`}
        >
          <ParetoPlot rows={rows} loo={loo} />
        </Figure>
        <Table<number>
          caption={`The ${counted(worst.length, "row")} with the highest Pareto k. The lower a row's ELPD, the more it surprises the model.`}
          columns={[
            { heading: "Where", cell: (row) => placeOf(rows, row) },
            { heading: response.label, cell: (row) => formatExact(response.values[row]) },
            {
              heading: "Pareto k",
              cell: (row) => flagged(formatRoundedUp(paretoK[row], -2), isUnreliable(paretoK[row])),
            },
            { heading: "ELPD", cell: (row) => formatToPlace(loo.pointwise[row], -1) },
            ...groupColumns<number>(model, (row) => row),
          ]}
          groups={[{ rows: worst }]}
        />
      </div>
    </>
  );
}

/** The few rows with the highest k. One whose k could not be computed counts as the worst. */
function highestFirst(paretoK: Float64Array): number[] {
  const badness = paretoK.map((k) => (Number.isNaN(k) ? Infinity : k));
  const cutoff = badness.toSorted().at(-MOST_ROWS_LISTED) ?? -Infinity;
  return range(badness.length)
    .filter((row) => badness[row] >= cutoff)
    .sort((a, b) => badness[b] - badness[a] || a - b);
}

export function groupColumns<Row>({ predictors }: Model, rowOf: (entry: Row) => number): Column<Row>[] {
  const groupings = new Set(predictors.flatMap(({ blocks }) => blocks.map(({ grouping }) => grouping)));
  return [...groupings].map(({ name, levels, index }) => ({
    heading: name,
    cell: (entry) => <Name text={levels[index[rowOf(entry)]]} />,
    isText: true,
  }));
}

function refitText(refitted: RefittedLoo | undefined): string {
  if (!refitted) return "With `checks: {loo_refit: true}`, such rows are scored exactly, by a fit without each.";
  const { elpd, elpdSe, rows, remaining } = refitted;
  const left = (count: number, reason: string) => count > 0 && `That leaves out ${counted(count, "row")} ${reason}.`;
  return sentences(
    `With ${counted(rows.length, "row")} scored exactly, by a fit without each, the ELPD is ${formatEstimate(elpd, elpdSe)} (standard error ${formatEstimate(elpdSe, elpdSe)}).`,
    left(remaining.beyondLimit, "beyond `max_refits`"),
    left(remaining.failed, "whose refit failed"),
    left(remaining.aloneInLevel, "alone in a level of an `fe()`, which nothing else could predict"),
  );
}
