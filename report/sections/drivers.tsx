// Which inputs of a Gaussian process drive its response: rankings by subset, effect curves, predictions and totals.
import { groups } from "d3-array";
import type { JSX } from "preact";
import { type Drivers, LEADERS, type Ranking, type Totals } from "../../analysis/gp/ranking.ts";
import { counted, formatCount, formatExact, sentences } from "../format.ts";
import { formatRelevance, formatShare } from "../gp-text.ts";
import { Figure, Table } from "../layout.tsx";
import { Exported } from "../manuscript/collector.tsx";
import { domainAround } from "../plots/axes.ts";
import { AgainstObserved, type Bar, Bars, DriverCurve } from "../plots/drivers.tsx";
import { WIDE_WIDTH } from "../plots/theme.ts";
import { DriverTable } from "./driver-table.tsx";

const MOST_BARS = 15;
const MOST_TOTALS = 40;

type Rankings = { readonly rankings: readonly Ranking[] };

const titleOf = ({ subset, rows }: Ranking): string => `${subset} (${counted(rows, "row")})`;

export function DriversSection({ drivers: { rankings, totals } }: { drivers: Drivers }): JSX.Element {
  return (
    <section id="drivers">
      <h2>Drivers</h2>
      <p>
        These rankings say what the predictions lean on, which need not be a cause. Inputs that are correlated share
        their rank or take each other's, and one that is constant within a country may only stand for the country.
      </p>
      {totals && <GroupTotals totals={totals} />}
      {groups(rankings, ({ model }) => model).map(([model, own]) => (
        <Exported as={`${model} drivers`}>
          <h3>Model {model}</h3>
          <Importance rankings={own} />
          <Relevance rankings={own} />
          {own.map((ranking) => (
            <Curves ranking={ranking} />
          ))}
          <Predicted rankings={own} />
          {own.map((ranking) => (
            <details>
              <summary>Every input, for {titleOf(ranking)}</summary>
              <DriverTable ranking={ranking} />
            </details>
          ))}
        </Exported>
      ))}
    </section>
  );
}

function GroupTotals({ totals: { of, by, groups: all } }: { totals: Totals }): JSX.Element {
  const bars = all
    .slice(0, MOST_TOTALS)
    .map(({ label, total, rows }) => ({ name: label, value: total, remark: formatCount(rows) }));
  const caption = `The total of ${of} by ${by}, with the number of rows behind each.`;
  return (
    <>
      <Figure
        wide
        caption={sentences(
          caption,
          all.length > bars.length && `These are the largest ${bars.length} of ${formatCount(all.length)}.`,
        )}
      >
        <Bars
          title={`${of} by ${by}`}
          valueLabel={`Total ${of}`}
          nameLabel={by}
          remarkHeading="Rows"
          bars={bars}
          width={WIDE_WIDTH}
        />
      </Figure>
      <details>
        <summary>The totals as a table</summary>
        <Table<Totals["groups"][number]>
          caption={caption}
          columns={[
            { heading: by, cell: ({ label }) => label },
            { heading: "Rows", cell: ({ rows }) => formatCount(rows), values: ({ rows }) => ({ rows }) },
            { heading: "Total", cell: ({ total }) => formatExact(total), values: ({ total }) => ({ total }) },
          ]}
          groups={[{ rows: all }]}
        />
      </details>
    </>
  );
}

function Importance({ rankings }: Rankings): JSX.Element {
  const tested = rankings.filter(({ drivers }) => drivers[0].importance);
  if (tested.length === 0) {
    return (
      <p class="banner warning">
        <strong>No rows were held out,</strong> so the inputs are ordered by the height of their effect curves, which
        misses interactions. For their importance and stability, add <code>{"validate: {splits: 100}"}</code>.
      </p>
    );
  }
  const barsOf = ({ drivers }: Ranking): Bar[] =>
    drivers.slice(0, MOST_BARS).flatMap(({ input, importance }) => {
      if (!importance) return [];
      const { mean, sd } = importance;
      return { name: input, value: mean, range: sd >= 0 ? [mean - sd, mean + sd] : undefined };
    });
  return (
    <Figure
      caption={`Permutation importance: how much the RMSE of held-out rows rises when one input is shuffled among them. It counts every way in which the model uses the input. A bar is the mean over refits, and its line is ± 1 SD. Refits: ${tested[0].heldOut?.title}.`}
    >
      {tested.map((ranking) => (
        <Bars
          title={titleOf(ranking)}
          valueLabel={`Rise in RMSE of ${ranking.response}`}
          nameLabel="Input"
          bars={barsOf(ranking)}
        />
      ))}
    </Figure>
  );
}

function Relevance({ rankings }: Rankings): JSX.Element | null {
  const all = rankings.flatMap(({ drivers }) => drivers);
  if (all.every(({ relevance }) => Number.isNaN(relevance))) return null;
  const isRefitted = all.some(({ stability }) => stability);
  const isSampled = all.some(({ interval }) => interval);
  const barsOf = ({ drivers }: Ranking): Bar[] =>
    drivers
      .filter(({ relevance }) => relevance >= 0)
      .sort((a, b) => b.relevance - a.relevance)
      .slice(0, MOST_BARS)
      .map(({ input, relevance, interval, stability }) => ({
        name: input,
        value: relevance,
        range: interval ?? (stability && [stability.low, stability.high]),
        remark: stability ? formatShare(stability.leading) : formatRelevance(relevance),
      }));
  return (
    <Figure
      caption={sentences(
        "The relevance γ of the leading inputs, in the fit to all rows of each subset. It says how quickly the function bends along an input, and not how far it moves: a strong driver with a straight effect can rank last.",
        isSampled && "A bar is the posterior median, and its line the 95% interval.",
        !isSampled && isRefitted && "A line holds the middle 80% of the refits.",
        isRefitted && `On the right is the share of refits in which the input was among the ${LEADERS} most relevant.`,
      )}
    >
      {rankings.map((ranking) => (
        <Bars
          title={titleOf(ranking)}
          valueLabel="Relevance γ"
          nameLabel="Input"
          remarkHeading={isRefitted ? `Top ${LEADERS}` : "γ"}
          bars={barsOf(ranking)}
        />
      ))}
    </Figure>
  );
}

function Curves({ ranking }: { ranking: Ranking }): JSX.Element | null {
  const curves = ranking.drivers.flatMap(({ input, curve }) => (curve ? { input, curve } : []));
  if (curves.length === 0) return null;
  const domain = domainAround(curves.flatMap(({ curve }) => [...curve.lower, ...curve.upper]));
  return (
    <Figure
      caption={`The expected ${ranking.response} along each leading input, with its 95% band, for ${titleOf(ranking)}. Every other input is at its mean, so one that acts only together with another can look flat.`}
    >
      {curves.map(({ input, curve }) => (
        <DriverCurve input={input} response={ranking.response} curve={curve} domain={domain} />
      ))}
    </Figure>
  );
}

function Predicted({ rankings }: Rankings): JSX.Element | null {
  const shown = rankings.flatMap((ranking) =>
    ranking.predictions ? { ranking, predictions: ranking.predictions } : [],
  );
  if (shown.length === 0) return null;
  const how = shown[0].ranking.heldOut
    ? "A row's prediction is the mean over the refits that did not see it."
    : "Each row is predicted from all the others. Hyperparameters that were tuned on every row make that look better than new rows would.";
  return (
    <Figure caption={`Predicted against observed. ${how} On the dashed line they are equal.`}>
      {shown.map(({ ranking, predictions }) => (
        <AgainstObserved title={titleOf(ranking)} response={ranking.response} predictions={predictions} />
      ))}
    </Figure>
  );
}
