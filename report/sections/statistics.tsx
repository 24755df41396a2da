// Statistics of the response, observed beside simulated, in words and as a table.
import type { JSX } from "preact";
import type { PredictiveStatistic, StatisticName } from "../../analysis/predictive-statistics.ts";
import { percent } from "../check-meanings.ts";
import { formatEstimate, formatExact, listed, NO_VALUE, spreadOf } from "../format.ts";
import { flagged, Table } from "../layout.tsx";
import { Name } from "../name.tsx";

type Wording = Readonly<Record<"heading" | "phrase" | "high" | "low", string>>;

const plain = (phrase: string, heading: string): Wording => ({
  heading,
  phrase,
  high: `too high a ${phrase}`,
  low: `too low a ${phrase}`,
});

const WORDINGS: Record<StatisticName, Wording> = {
  zeros: { heading: "Share of zeros", phrase: "share of zeros", high: "too many zeros", low: "too few zeros" },
  mean: plain("mean", "Mean"),
  sd: { heading: "SD", phrase: "SD", high: "too much spread", low: "too little spread" },
  minimum: plain("minimum", "Minimum"),
  maximum: plain("maximum", "Maximum"),
};

const wordingOf = ({ name, expression }: PredictiveStatistic): Wording =>
  expression ? { ...plain(`value of ${name}`, name), phrase: name } : WORDINGS[name as StatisticName];

export const headingOf = (statistic: PredictiveStatistic): string => wordingOf(statistic).heading;
export const phraseOf = (statistic: PredictiveStatistic): string => wordingOf(statistic).phrase;

/** The share of zeros, and what the user wrote. */
export const isPlotted = ({ name, expression }: PredictiveStatistic): boolean =>
  name === "zeros" || expression !== undefined;

export const ROUNDING_RULE =
  "A continuous distribution never gives exactly 0, so its simulations are rounded to the nearest whole number: a zero is a value from −0.5 to 0.5.";

export function conclusion(statistics: readonly PredictiveStatistic[]): string {
  const matched = statistics.filter(({ miss, values }) => !miss && values.length > 0).map(phraseOf);
  const missed = statistics.flatMap((statistic) => (statistic.miss ? [wordingOf(statistic)[statistic.miss]] : []));
  const reproduces = `The model reproduces the observed ${listed(matched)}`;
  if (missed.length === 0) return `${reproduces}.`;
  return `${matched.length > 0 ? `${reproduces}, but its` : "The model's"} simulations have ${listed(missed)}.`;
}

function valueText({ name, observed, simulated, values }: PredictiveStatistic, value: number): string {
  if (name === "zeros") return percent(value);
  const isCount = Number.isInteger(observed) && values.every(Number.isInteger) && Math.abs(value) < 1e6;
  if (isCount) return formatExact(Math.round(value));
  // Simulations can range over orders of magnitude, which must not round the observed value away.
  return formatEstimate(
    value,
    Math.min(spreadOf(simulated), Math.max(Math.abs(value), Math.abs(observed)) || Infinity),
  );
}

function rangeText(statistic: PredictiveStatistic): string {
  const { lower, upper } = statistic.simulated;
  return statistic.values.length === 0 ? NO_VALUE : `${valueText(statistic, lower)} to ${valueText(statistic, upper)}`;
}

export function StatisticTable(props: { caption: string; statistics: readonly PredictiveStatistic[] }): JSX.Element {
  const counts = props.statistics.map(({ values }) => values.length);
  const note =
    new Set(counts).size > 1 ? " A simulation in which a statistic has no value is left out of its row." : "";
  return (
    <Table<PredictiveStatistic>
      caption={`${props.caption} The last column is the share of simulations above the observed value; near 0% or 100% is a misfit.${note}`}
      columns={[
        {
          heading: "Statistic",
          cell: (statistic) =>
            statistic.expression ? <Name text={`${statistic.name}: ${statistic.expression}`} /> : headingOf(statistic),
        },
        {
          heading: "Observed",
          cell: (statistic) => valueText(statistic, statistic.observed),
          values: ({ observed }) => ({ Observed: observed }),
        },
        {
          heading: "95% of simulations",
          cell: rangeText,
          values: ({ simulated }) => ({ "Simulated 2.5%": simulated.lower, "Simulated 97.5%": simulated.upper }),
        },
        {
          heading: "Above",
          cell: ({ shareAbove, miss }) => flagged(percent(shareAbove, 0), miss !== undefined),
          values: ({ shareAbove }) => ({ "Share above": shareAbove }),
        },
      ]}
      groups={[{ rows: props.statistics }]}
    />
  );
}
