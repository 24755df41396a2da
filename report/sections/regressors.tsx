// How far the regressors can be told apart: overall, after the fixed effects, and within each unit.
import { extent, range } from "d3-array";
import type { JSX } from "preact";
import type { RegressorPair, Regressors } from "../../analysis/checks/checks.ts";
import { STRONG_CORRELATION } from "../../analysis/checks/regressors.ts";
import { correlationMeaning, levelCorrelationMeaning, percent } from "../check-meanings.ts";
import { counted, formatSignificant, formatToPlace, listed, NO_VALUE, sentences } from "../format.ts";
import { type Column, flagged, Table } from "../layout.tsx";
import { Name } from "../name.tsx";

const MOST_PAIRS = 10;
const MOST_PAIRS_BY_LEVEL = 6;
const MOST_LEVELS = 60;

const pairName = ({ labels }: RegressorPair): string => labels.join(", ");

const correlationColumn = <Row,>(heading: string, value: (row: Row) => number): Column<Row> => ({
  heading,
  cell: (row) => flagged(formatToPlace(value(row), -2), Math.abs(value(row)) >= STRONG_CORRELATION),
  values: (row) => ({ [heading]: value(row) }),
});

function rangeText({ byLevel }: RegressorPair): string {
  const [least, most] = extent(byLevel);
  return least === undefined ? NO_VALUE : `${formatToPlace(least, -2)} to ${formatToPlace(most, -2)}`;
}

export function RegressorCheck({ regressors }: { regressors: Regressors }): JSX.Element {
  const { pairs, columns, absorbed, grouping, lost, leftOut } = regressors;
  const hasFixed = absorbed.length > 0;
  return (
    <>
      <p>
        {sentences(
          correlationMeaning(regressors),
          levelCorrelationMeaning(regressors),
          lost.length > 0 && `Nothing is left of ${listed(lost)} after ${hasFixed ? "the fixed effects" : "centring"}.`,
          leftOut > 0 && `The last ${counted(leftOut, "regressor")} of the formula are not checked.`,
        )}
      </p>
      <div class="beside">
        <Table<RegressorPair>
          caption={sentences(
            pairs.length > MOST_PAIRS
              ? `The ${MOST_PAIRS} strongest correlations between regressors.`
              : "Correlations between regressors.",
            hasFixed && `The slopes rest on what is left after ${listed(absorbed)}.`,
          )}
          columns={[
            { heading: "Pair", cell: (pair) => <Name text={pairName(pair)} /> },
            correlationColumn("All rows", ({ raw }) => raw),
            ...(hasFixed ? [correlationColumn<RegressorPair>("After fixed effects", ({ within }) => within)] : []),
            ...(grouping ? [{ heading: `Within a ${grouping.name}`, cell: rangeText }] : []),
          ]}
          groups={[{ rows: pairs.slice(0, MOST_PAIRS) }]}
        />
        <Table<Regressors["columns"][number]>
          caption="The variance inflation factor (VIF) is how many times the variance of a slope grows because of the other regressors listed."
          columns={[
            { heading: "Regressor", cell: ({ label }) => <Name text={label} /> },
            {
              heading: "VIF",
              cell: ({ inflation }) => formatSignificant(inflation, 3),
              values: ({ inflation }) => ({ VIF: inflation }),
            },
            ...(hasFixed
              ? [
                  {
                    heading: "Variance left by fixed effects",
                    cell: ({ shareLeft }: { shareLeft: number }) => percent(shareLeft),
                  },
                ]
              : []),
          ]}
          groups={[{ rows: columns }]}
        />
      </div>
      {grouping && <ByLevel pairs={pairs} {...grouping} />}
    </>
  );
}

function ByLevel(props: {
  pairs: readonly RegressorPair[];
  name: string;
  levels: readonly string[];
}): JSX.Element | null {
  const { name, levels } = props;
  const strength = (values: Iterable<number>): number =>
    [...values].reduce((most, value) => Math.max(most, Math.abs(value) || 0), 0);
  const pairs = props.pairs
    .filter(({ byLevel }) => byLevel.some(Number.isFinite))
    .sort((a, b) => strength(b.byLevel) - strength(a.byLevel))
    .slice(0, MOST_PAIRS_BY_LEVEL);
  if (pairs.length === 0) return null;
  const strengths = levels.map((_, level) => strength(pairs.map(({ byLevel }) => byLevel[level])));
  const rows = range(levels.length).filter((level) => strengths[level] > 0);
  const isWhole = rows.length <= MOST_LEVELS;
  return (
    <details>
      <summary>Correlations by {name}</summary>
      <Table<number>
        caption={`Correlations within each ${name}${isWhole ? "" : `, for the ${MOST_LEVELS} where they are strongest`}.`}
        columns={[
          { heading: name, cell: (level) => <Name text={levels[level]} /> },
          ...pairs.map((pair) => correlationColumn<number>(pairName(pair), (level) => pair.byLevel[level])),
        ]}
        groups={[{ rows: isWhole ? rows : rows.sort((a, b) => strengths[b] - strengths[a]).slice(0, MOST_LEVELS) }]}
      />
    </details>
  );
}
