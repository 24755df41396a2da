// Every input of one ranking, with all that is known of it.
import type { JSX } from "preact";
import { type Driver, LEADERS, type Ranking } from "../../analysis/gp/ranking.ts";
import { formatImportance, formatRelevance, formatShare } from "../gp-text.ts";
import { type Column, Table } from "../layout.tsx";
import { Name } from "../name.tsx";

const between = (lower: number, upper: number): string => `${formatRelevance(lower)} to ${formatRelevance(upper)}`;

/** A column is left out when no input has its values. */
const COLUMNS: readonly Column<Driver>[] = [
  {
    heading: "Importance ± SD",
    cell: ({ importance }) => importance && formatImportance(importance),
    values: ({ importance }) => importance && { importance: importance.mean, importance_sd: importance.sd },
  },
  {
    heading: "γ",
    cell: ({ relevance }) => formatRelevance(relevance),
    values: ({ relevance }) => (Number.isNaN(relevance) ? undefined : { gamma: relevance }),
  },
  {
    heading: "95% interval",
    cell: ({ interval }) => interval && between(...interval),
    values: ({ interval }) => interval && { gamma_lower: interval[0], gamma_upper: interval[1] },
  },
  {
    heading: "γ in refits: median (10% to 90%)",
    cell: ({ stability: own }) => own && `${formatRelevance(own.median)} (${between(own.low, own.high)})`,
    values: ({ stability: own }) => own && { gamma_median: own.median, gamma_10: own.low, gamma_90: own.high },
  },
  {
    heading: `In the top ${LEADERS} by γ`,
    cell: ({ stability }) => stability && formatShare(stability.leading),
    values: ({ stability }) => stability && { share_leading: stability.leading },
  },
];

export function DriverTable({ ranking: { model, subset, drivers } }: { ranking: Ranking }): JSX.Element {
  return (
    <Table<Driver>
      caption={`The inputs of model ${model} in the subset ${subset}, the leading one first.`}
      columns={[
        { heading: "Input", cell: ({ input }) => <Name text={input} /> },
        ...COLUMNS.filter(({ values }) => drivers.some((driver) => values?.(driver))),
      ]}
      groups={[{ rows: drivers }]}
    />
  );
}
