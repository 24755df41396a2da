// One model's coefficient table, and how to read it.
import type { JSX } from "preact";
import type { Fit } from "../../analysis/fit.ts";
import { summaryOf } from "../../analysis/named-draws.ts";
import { formatRatio, formatSummary, isConstant } from "../format.ts";
import { type Column, Table } from "../layout.tsx";
import { howToReadSlopes } from "../link-scale.ts";
import { parameterGroups, type ShownParameter } from "../parameters.ts";

function rowOf(fit: Fit, { name, hasRatio }: ShownParameter) {
  const summary = summaryOf(fit, name);
  const text = formatSummary(summary);
  const ratio = hasRatio ? formatRatio(summary) : undefined;
  const constant = isConstant(summary);
  return {
    ...text,
    name,
    interval: constant ? "held constant" : `${text.lower} to ${text.upper}`,
    ratio: ratio && (constant ? ratio.median : `${ratio.median} (${ratio.lower} to ${ratio.upper})`),
  };
}

type Row = ReturnType<typeof rowOf>;

const ESTIMATES: readonly Column<Row>[] = [
  { heading: "Parameter", cell: ({ name }) => <span class="name">{name}</span> },
  { heading: "Estimate", cell: (row) => row.estimate },
  { heading: "SD", cell: (row) => row.se },
  { heading: "95% interval", cell: (row) => row.interval },
];
const RATIO: Column<Row> = { heading: "Ratio (95% interval)", cell: (row) => row.ratio };
const DIAGNOSTICS: readonly Column<Row>[] = [
  { heading: "R-hat", cell: (row) => row.rhat },
  { heading: "Bulk ESS", cell: (row) => row.ess_bulk },
  { heading: "Tail ESS", cell: (row) => row.ess_tail },
  { heading: "MC error", cell: (row) => row.mcse_mean },
];

export function Coefficients({ fit }: { fit: Fit }): JSX.Element {
  const { model } = fit;
  const groups = parameterGroups(model)
    .filter(({ rows }) => rows.length > 0)
    .map(({ heading, rows }) => ({ heading, rows: rows.map((parameter) => rowOf(fit, parameter)) }));
  const hasRatios = groups.some(({ rows }) => rows.some(({ ratio }) => ratio));
  const hasGroups = model.predictors.some(({ blocks }) => blocks.length > 0);
  return (
    <>
      {model.predictors.map((predictor) => (
        <p>{howToReadSlopes(model, predictor)}</p>
      ))}
      {hasGroups && (
        <p>
          Population effects are those of a typical group, one whose deviations are 0. A group SD says how far the
          groups' own values spread around them, on the same scale.
        </p>
      )}
      <Table
        caption={
          <>
            The posterior of model {model.name}. The estimate is its mean, and the interval holds its central 95%.
            {hasRatios && " A ratio is the median of exp(slope)."} R-hat is near 1 when the chains agree. ESS is the
            number of independent draws that these are worth, for the centre (bulk) and for the interval's ends (tail).
            The Monte Carlo (MC) error is about how far another seed would move the estimate.
          </>
        }
        columns={[...ESTIMATES, ...(hasRatios ? [RATIO] : []), ...DIAGNOSTICS]}
        groups={groups}
      />
    </>
  );
}
