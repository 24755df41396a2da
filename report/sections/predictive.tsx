// The predictive check: does the fitted model produce data like those observed?
import type { JSX } from "preact";
import type { Checks } from "../../analysis/checks/checks.ts";
import type { Fit } from "../../analysis/fit.ts";
import { calibrationBins, categoryBins, countBins } from "../../analysis/predictive-bins.ts";
import { isDiscrete, observedResponse } from "../../analysis/predictive-statistics.ts";
import type { Model } from "../../compiler/model/model.ts";
import { counted, formatCount } from "../format.ts";
import { Figure } from "../layout.tsx";
import { DensityOverlay } from "../plots/density.tsx";
import { Calibration, CountFrequencies } from "../plots/discrete-checks.tsx";
import { Histogram } from "../plots/histogram.tsx";
import { conclusion, headingOf, isPlotted, phraseOf, ROUNDING_RULE, StatisticTable } from "./statistics.tsx";

const CURVES_DRAWN = 25;

export function PredictiveCheck({ fit, checks }: { fit: Fit; checks: Checks }): JSX.Element {
  const { model, replicates } = fit;
  if (!replicates) {
    return (
      <p>There is no predictive check, because the model simulates true values, and the data hold censored ones.</p>
    );
  }
  const { simulated } = replicates;
  const { statistics, isRounded } = checks;
  const observed = observedResponse(model, replicates);
  const rows =
    observed.length < model.rows.count ? `a random ${formatCount(observed.length)} of its rows` : "the same rows";
  const plotted = statistics.filter(isPlotted);
  const cannotBeZero = !(isRounded || isDiscrete(model.family.support) || model.family.hasZero);
  return (
    <>
      <p>
        The fitted model simulated {model.response.label} {counted(simulated.length, "time")} for {rows}
        {fit.kind === "ml" && ", at its estimates"}. If it suits the data, the simulations look like what was observed.{" "}
        <b>{conclusion(statistics)}</b>
        {isRounded && ` ${ROUNDING_RULE}`}
        {cannotBeZero &&
          statistics.some(({ name }) => name === "zeros") &&
          " The data are not whole numbers, so simulations are not rounded, and a continuous distribution never gives exactly 0."}
      </p>
      <div class="beside">
        <Distribution model={model} observed={observed} simulated={simulated} />
        <StatisticTable
          caption={`Statistics of ${model.response.label}, observed and simulated. Nearly any model reproduces the mean, so the others say more.`}
          statistics={statistics}
        />
      </div>
      {plotted.length > 0 && (
        <Figure caption="Each statistic in the simulations. Where the model suits the data, the observed value lies among them.">
          {plotted.map((statistic) => (
            <Histogram title={headingOf(statistic)} label={phraseOf(statistic)} statistic={statistic} />
          ))}
        </Figure>
      )}
    </>
  );
}

function Distribution(props: {
  model: Model;
  observed: Float64Array;
  simulated: readonly Float64Array[];
}): JSX.Element {
  const { model, observed, simulated } = props;
  const response = model.response.label;
  const { support, categories } = model.family;
  if (support === "count" || categories) {
    return (
      <Figure
        wide
        caption="How many rows have each count, or each range of counts (a wider range holds more). A dot outside its bar is a count that the model makes too common or too rare. By chance, about one dot in twenty is outside."
      >
        <CountFrequencies
          response={response}
          bins={categories ? categoryBins(observed, simulated, categories) : countBins(observed, simulated)}
        />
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
