// How much the priors matter to the posterior, and what they say about the response by themselves.
import type { JSX } from "preact";
import type { Checks, Sensitivity } from "../../analysis/checks/checks.ts";
import { NOTABLE_SENSITIVITY } from "../../analysis/checks/sensitivity.ts";
import type { PredictiveStatistic } from "../../analysis/predictive-statistics.ts";
import type { Model } from "../../compiler/model/model.ts";
import { sensitivityMeaning } from "../check-meanings.ts";
import { formatToPlace, listed, sentences } from "../format.ts";
import { type Column, Figure, flagged, Table } from "../layout.tsx";
import { Name } from "../name.tsx";
import { Histogram } from "../plots/histogram.tsx";
import { headingOf, phraseOf, StatisticTable } from "./statistics.tsx";

const LEAST_LISTED = 6;
const MOST_LISTED = 30;
/** Priors that allow responses this many times the size of the data's are vaguer than anyone believes. */
const ABSURD_FACTOR = 1000;

const DIAGNOSES = { conflict: "Priors and data pull apart", "weak likelihood": "Set by the priors" };

const numberColumn = (heading: string, key: "prior" | "likelihood" | "shift", place: number): Column<Sensitivity> => ({
  heading,
  cell: (entry) => flagged(formatToPlace(entry[key], place), key === "prior" && entry.diagnosis !== undefined),
  values: (entry) => ({ [heading]: entry[key] }),
});

export function PriorChecks({ model, checks }: { model: Model; checks: Checks }): JSX.Element {
  const { sensitivity = [], priorStatistics } = checks;
  const notable = sensitivity.filter(({ diagnosis }) => diagnosis).length;
  const rows = sensitivity
    .toSorted((a, b) => b.prior - a.prior)
    .slice(0, Math.min(MOST_LISTED, Math.max(LEAST_LISTED, notable)));
  return (
    <>
      <p>
        Power-scaling measures how fast each posterior moves as all priors, or the likelihood, are given more weight.{" "}
        <b>{sensitivityMeaning(sensitivity)}</b>
      </p>
      <Table<Sensitivity>
        caption={`The parameters most sensitive to the priors. From ${NOTABLE_SENSITIVITY} on a sensitivity is notable, which is no fault in a prior that is meant to inform. The shift is how far the mean would move if the priors counted twice, in posterior SDs.`}
        columns={[
          { heading: "Parameter", cell: ({ name }) => <Name text={name} /> },
          numberColumn("To the priors", "prior", -3),
          numberColumn("To the likelihood", "likelihood", -3),
          numberColumn("Shift", "shift", -2),
          {
            heading: "Reading",
            cell: ({ diagnosis }) => (diagnosis ? DIAGNOSES[diagnosis] : "Insensitive"),
            isText: true,
          },
        ]}
        groups={[{ rows }]}
      />
      {priorStatistics && <PriorPredictive model={model} statistics={priorStatistics} />}
    </>
  );
}

function PriorPredictive({
  model,
  statistics,
}: {
  model: Model;
  statistics: readonly PredictiveStatistic[];
}): JSX.Element {
  const missed = statistics.filter(({ miss }) => miss).map(phraseOf);
  const isVague = statistics.some(
    ({ name, observed, simulated }) => name === "sd" && simulated.upper > ABSURD_FACTOR * observed,
  );
  const { label } = model.response;
  return (
    <>
      <h4>Simulations from the priors alone</h4>
      <p>
        Before it sees {label}, a model should find data like these possible, and absurd ones rare.{" "}
        <b>
          {sentences(
            missed.length === 0
              ? "The priors allow for every observed statistic."
              : `The priors find the observed ${listed(missed)} unlikely.`,
            isVague &&
              "They also allow over a thousand times the observed spread, so narrower ones would be nearer to what is known.",
          )}
        </b>
      </p>
      <StatisticTable
        caption={`Statistics of ${label}, observed and simulated from the priors.`}
        statistics={statistics}
      />
      <Figure caption="Each statistic in the simulations from the priors, with its observed value.">
        {statistics
          .filter(({ name, expression }) => expression || ["zeros", "mean", "sd"].includes(name))
          .map((statistic) => (
            <Histogram title={headingOf(statistic)} label={phraseOf(statistic)} statistic={statistic} />
          ))}
      </Figure>
    </>
  );
}
