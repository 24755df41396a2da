// Which model predicts best, and which could not be compared.
import type { JSX } from "preact";
import type { ElpdComparison, ElpdRanking, ElpdScore } from "../../analysis/comparison/elpd.ts";
import { elpdMeaning } from "../elpd-text.ts";
import { counted, formatCount, formatToPlace, sentences } from "../format.ts";
import { type Column, flagged, Message, Table } from "../layout.tsx";
import { Name } from "../name.tsx";

const ADJUSTMENTS = { "unit bins": "Unit bins", jacobian: "With the Jacobian" };

const numberColumn = (heading: string, key: "elpd" | "elpdSe" | "difference" | "differenceSe"): Column<ElpdScore> => ({
  heading,
  cell: (score) => formatToPlace(score[key], -1),
  values: (score) => ({ [heading]: score[key] }),
});

export function ElpdDifferences({ rankings, refusals }: ElpdComparison): JSX.Element {
  return (
    <>
      <h3>Predictive accuracy</h3>
      {rankings.map((ranking) => (
        <Ranking {...ranking} />
      ))}
      {refusals.map(({ finding, advice }) => (
        <p>
          <b>{finding}</b> <Message text={advice} />
        </p>
      ))}
    </>
  );
}

function Ranking(ranking: ElpdRanking): JSX.Element {
  const { outcome, rows, scores } = ranking;
  const has = (adjustment: ElpdScore["adjustment"]): boolean => scores.some((score) => score.adjustment === adjustment);
  const refitted: Column<ElpdScore> = {
    heading: "Rows refitted",
    cell: ({ refittedRows }) => formatCount(refittedRows),
  };
  return (
    <>
      <p>
        <b>{elpdMeaning(ranking)}</b> Each row is predicted from all the others, its neighbours in time and space among
        them, so this does not test forecasts.
      </p>
      <Table<ElpdScore>
        caption={sentences(
          `The leave-one-out expected log predictive density (ELPD) of ${outcome}, over ${counted(rows, "row")}. Higher is better.`,
          "The error of a difference comes from the paired rows.",
          has("unit bins") &&
            "A density is no probability, so a continuous family is scored by its probability of lying within ½ of each count.",
          has("jacobian") && `A model of a transformed response is scored on the scale of ${outcome}.`,
        )}
        columns={[
          { heading: "Model", cell: ({ model }) => <Name text={model} /> },
          numberColumn("Difference", "difference"),
          numberColumn("SE of difference", "differenceSe"),
          numberColumn("ELPD", "elpd"),
          numberColumn("SE", "elpdSe"),
          {
            heading: "Rows with a high Pareto k",
            cell: ({ unreliableRows }) => flagged(formatCount(unreliableRows), unreliableRows > 0),
          },
          ...(scores.some(({ refittedRows }) => refittedRows > 0) ? [refitted] : []),
          {
            heading: "Score",
            cell: ({ adjustment }) => (adjustment ? ADJUSTMENTS[adjustment] : "As fitted"),
            isText: true,
          },
        ]}
        groups={[{ rows: scores }]}
      />
    </>
  );
}
