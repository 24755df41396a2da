// The posterior predictive check: does the fitted model produce data like those observed?
import type { JSX } from "preact";
import type { BayesFit } from "../../analysis/fit.ts";
import { calibrationBins, countBins } from "../../analysis/predictive-bins.ts";
import {
  isDiscrete,
  observedResponse,
  type PredictiveStatistic,
  predictiveStatistics,
  type StatisticName,
} from "../../analysis/predictive-statistics.ts";
import type { Model } from "../../compiler/model/model.ts";
import { counted, formatCount, formatEstimate, formatExact, formatToPlace, listed, spreadOf } from "../format.ts";
import { Figure, flagged, Table } from "../layout.tsx";
import { DensityOverlay } from "../plots/density.tsx";
import { Calibration, CountFrequencies } from "../plots/discrete-checks.tsx";

const CURVES_DRAWN = 25;

const STATISTICS: Record<StatisticName, { heading: string; phrase: string; high: string; low: string }> = {
  zeros: { heading: "Share of zeros", phrase: "share of zeros", high: "too many zeros", low: "too few zeros" },
  mean: { heading: "Mean", phrase: "mean", high: "too high a mean", low: "too low a mean" },
  sd: { heading: "SD", phrase: "SD", high: "too much spread", low: "too little spread" },
  minimum: { heading: "Minimum", phrase: "minimum", high: "too high a minimum", low: "too low a minimum" },
  maximum: { heading: "Maximum", phrase: "maximum", high: "too high a maximum", low: "too low a maximum" },
};

export function PredictiveCheck({ fit: { model, replicates } }: { fit: BayesFit }): JSX.Element {
  if (!replicates) {
    return (
      <p>
        There is no predictive check, because the family has no <code>draw</code> to simulate responses with.
      </p>
    );
  }
  const { simulated } = replicates;
  const observed = observedResponse(model, replicates);
  const statistics = predictiveStatistics(observed, simulated, model.family.support);
  const rows =
    observed.length < model.rows.count ? `a random ${formatCount(observed.length)} of its rows` : "the same rows";
  return (
    <>
      <p>
        The fitted model simulated {model.response.label} {counted(simulated.length, "time")} for {rows}. If it suits
        the data, the simulations look like what was observed. <b>{conclusion(statistics)}</b>
        {!isDiscrete(model.family.support) &&
          statistics.some(({ name }) => name === "zeros") &&
          " Simulated values are not rounded, and a continuous distribution never gives exactly 0."}
      </p>
      <div class="beside">
        <Distribution model={model} observed={observed} simulated={simulated} />
        <Table<PredictiveStatistic>
          caption={`Statistics of ${model.response.label}, observed and simulated. Nearly any model reproduces the mean, so the others say more. The last column is the share of simulations above the observed value; near 0% or 100% is a misfit.`}
          columns={[
            { heading: "Statistic", cell: ({ name }) => STATISTICS[name].heading },
            { heading: "Observed", cell: (statistic) => valueText(statistic, statistic.observed) },
            { heading: "95% of simulations", cell: (statistic) => rangeText(statistic) },
            {
              heading: "Above",
              cell: ({ shareAbove, miss }) => flagged(`${formatToPlace(100 * shareAbove, 0)}%`, miss !== undefined),
            },
          ]}
          groups={[{ rows: statistics }]}
        />
      </div>
    </>
  );
}

function conclusion(statistics: readonly PredictiveStatistic[]): string {
  const matched = statistics.filter(({ miss }) => !miss).map(({ name }) => STATISTICS[name].phrase);
  const missed = statistics.flatMap(({ name, miss }) => (miss ? [STATISTICS[name][miss]] : []));
  const reproduces = `The model reproduces the observed ${listed(matched)}`;
  if (missed.length === 0) return `${reproduces}.`;
  return `${matched.length > 0 ? `${reproduces}, but its` : "The model's"} simulations have ${listed(missed)}.`;
}

function valueText({ name, observed, simulated }: PredictiveStatistic, value: number): string {
  if (name === "zeros") return `${formatToPlace(100 * value, -1)}%`;
  const isCount = (name === "minimum" || name === "maximum") && Number.isInteger(observed) && spreadOf(simulated) > 1;
  if (isCount) return formatExact(Math.round(value));
  // Simulations can range over orders of magnitude, which must not round the observed value away.
  return formatEstimate(
    value,
    Math.min(spreadOf(simulated), Math.max(Math.abs(value), Math.abs(observed)) || Infinity),
  );
}

const rangeText = (statistic: PredictiveStatistic): string =>
  `${valueText(statistic, statistic.simulated.lower)} to ${valueText(statistic, statistic.simulated.upper)}`;

function Distribution(props: {
  model: Model;
  observed: Float64Array;
  simulated: readonly Float64Array[];
}): JSX.Element {
  const { model, observed, simulated } = props;
  const response = model.response.label;
  const { support } = model.family;
  if (support === "count") {
    return (
      <Figure
        wide
        caption="How many rows have each count, or each range of counts (a wider range holds more). A dot outside its bar is a count that the model makes too common or too rare. By chance, about one dot in twenty is outside."
      >
        <CountFrequencies response={response} bins={countBins(observed, simulated)} />
      </Figure>
    );
  }
  if (support === "binary") {
    return (
      <Figure
        wide
        caption="Rows are sorted by their fitted probability into sets of equal size. Each dot is the share of ones observed in a set. Where the model's probabilities are right, dots lie within their bars, along the dashed line."
      >
        <Calibration response={response} bins={calibrationBins(observed, simulated)} />
      </Figure>
    );
  }
  const stride = Math.ceil(simulated.length / CURVES_DRAWN);
  const drawn = simulated.filter((_, draw) => draw % stride === 0);
  const bounds = { lower: support === "real" ? -Infinity : 0, upper: support === "unit" ? 1 : Infinity };
  return (
    <Figure
      wide
      caption={`The observed distribution among ${counted(drawn.length, "simulated one")}, all smoothed alike. Where the dark curve leaves the pale ones, the model misses the shape of the data.`}
    >
      <DensityOverlay response={response} observed={observed} simulated={drawn} bounds={bounds} />
    </Figure>
  );
}
