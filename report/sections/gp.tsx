// The parts of a model's page that show an exact Gaussian process.
import type { JSX } from "preact";
import type { GpFit } from "../../analysis/gp/fit.ts";
import { sampledView } from "../../analysis/gp/sampled.ts";
import { formatToPlace } from "../format.ts";
import { describeSearch, type GpRow, gpEstimates } from "../gp-text.ts";
import { Facts, Table } from "../layout.tsx";
import { Name } from "../name.tsx";
import { Coefficients } from "./coefficients.tsx";
import { Densities, Traces } from "./draws.tsx";
import type { Section } from "./model.tsx";

const HOW_TO_READ =
  "An amplitude, such as gp_nu, is the variance that its kernel adds, and sigma is the SD of the noise. A relevance γ " +
  "says how quickly the function bends along a standardised input: near 0, that kernel ignores the input.";

export function gpSections(fit: GpFit): Section[] {
  const sampled = sampledView(fit);
  if (!sampled) return [["Estimates", <Estimates fit={fit} />]];
  return [
    [
      "Coefficients",
      <>
        <p>{HOW_TO_READ} The function itself is integrated out.</p>
        <Coefficients fit={sampled} />
      </>,
    ],
    ["Posterior densities", <Densities fit={sampled} />],
    ["Traces", <Traces fit={sampled} />],
  ];
}

function Estimates({ fit }: { fit: GpFit }): JSX.Element {
  const { model, search, logMarginalLikelihood = Number.NaN } = fit;
  return (
    <>
      <p>{HOW_TO_READ}</p>
      {search && <p>{describeSearch(search, model.rows.count)}</p>}
      <Facts
        facts={[
          ["Log marginal likelihood", formatToPlace(logMarginalLikelihood, -2)],
          ...(search
            ? [["Optima reached", search.optima.map((height) => formatToPlace(height, -1)).join(", ")] as const]
            : []),
        ]}
      />
      <Table<GpRow>
        caption={`The estimates of model ${model.name}, at the highest marginal likelihood found. The coefficients' errors take the hyperparameters as known. For intervals on those too, use method: hmc.`}
        columns={[
          { heading: "Parameter", cell: ({ name }) => <Name text={name} /> },
          { heading: "Estimate", cell: (row) => row.estimate, values: ({ summary: { estimate } }) => ({ estimate }) },
          { heading: "SE", cell: (row) => row.se, values: ({ summary: { se } }) => ({ se }) },
          {
            heading: "95% interval",
            cell: (row) => row.interval,
            values: ({ summary: { lower, upper } }) => ({ lower, upper }),
          },
        ]}
        groups={gpEstimates(fit)}
      />
    </>
  );
}
