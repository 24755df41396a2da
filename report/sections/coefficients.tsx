// One model's coefficient table, and how to read it.

import type { JSX } from "preact";
import type { BayesFit } from "../../analysis/fit.ts";
import { summaryOf } from "../../analysis/named-draws.ts";
import { BULK_ESS_FAILURE, RHAT_WARNING, TAIL_ESS_WARNING } from "../../analysis/verdict.ts";
import { formatRatio, formatSummary, isConstant } from "../format.ts";
import { type Column, flagged, Table } from "../layout.tsx";
import { howToReadSlopes } from "../link-scale.ts";
import { Name } from "../name.tsx";
import { hasGroups, parameterGroups, type ShownParameter } from "../parameters.ts";
import { priorOnlyText } from "../prior-only-text.ts";

function rowOf(fit: BayesFit, { name, hasRatio }: ShownParameter) {
  const summary = summaryOf(fit, name);
  const text = formatSummary(summary);
  const ratio = hasRatio ? formatRatio(summary) : undefined;
  const constant = isConstant(summary);
  return {
    ...text,
    name,
    summary,
    interval: constant ? "held constant" : `${text.lower} to ${text.upper}`,
    ratio: ratio && (constant ? ratio.median : `${ratio.median} (${ratio.lower} to ${ratio.upper})`),
  };
}

type Row = ReturnType<typeof rowOf>;

const ESTIMATES: readonly Column<Row>[] = [
  { heading: "Parameter", cell: ({ name }) => <Name text={name} /> },
  { heading: "Estimate", cell: (row) => row.estimate, values: ({ summary: { estimate } }) => ({ estimate }) },
  { heading: "SD", cell: (row) => row.se, values: ({ summary }) => ({ sd: summary.se }) },
  {
    heading: "95% interval",
    cell: (row) => row.interval,
    values: ({ summary: { lower, upper } }) => ({ lower, upper }),
  },
];
const RATIO: Column<Row> = {
  heading: "Ratio (95% interval)",
  cell: (row) => row.ratio,
  values: ({ ratio, summary: { median, lower, upper } }) =>
    ratio ? { ratio: Math.exp(median), ratio_lower: Math.exp(lower), ratio_upper: Math.exp(upper) } : undefined,
};
const DIAGNOSTICS: readonly Column<Row>[] = [
  // The hyphen is one that cannot break.
  { heading: "R\u2011hat", cell: (row) => flagged(row.rhat, row.summary.rhat > RHAT_WARNING) },
  { heading: "Bulk ESS", cell: (row) => flagged(row.ess_bulk, row.summary.ess_bulk < BULK_ESS_FAILURE) },
  { heading: "Tail ESS", cell: (row) => flagged(row.ess_tail, row.summary.ess_tail < TAIL_ESS_WARNING) },
  { heading: "MC error", cell: (row) => row.mcse_mean },
];

export function Coefficients({ fit }: { fit: BayesFit }): JSX.Element {
  const { model } = fit;
  const groups = parameterGroups(model)
    .filter(({ rows }) => rows.length > 0)
    .map(({ heading, rows }) => ({ heading, rows: rows.map((parameter) => rowOf(fit, parameter)) }));
  const isCorrelated = model.predictors.some(({ blocks }) => blocks.some(({ correlation }) => correlation));
  const caveat = priorOnlyText(model);
  const hasRatios = groups.some(({ rows }) => rows.some(({ ratio }) => ratio));
  return (
    <>
      {model.predictors.map((predictor) => (
        <p>{howToReadSlopes(model, predictor)}</p>
      ))}
      {hasGroups(model) && (
        <p>
          Population effects are those of a typical group, one whose deviations are 0. A group SD says how far the
          groups' own values spread around them, on the same scale.
          {isCorrelated && " A correlation says whether groups that are high in one effect tend to be high in another."}
        </p>
      )}
      <Table
        caption={
          <>
            The posterior of model {model.name}. The estimate is its mean, and the interval holds its central 95%.
            {hasRatios && " A ratio is the median of exp(slope)."} R-hat is near 1 when the chains agree. ESS is the
            number of independent draws that these are worth, for the centre (bulk) and for the interval's ends (tail).
            The Monte Carlo (MC) error is about how far another seed would move the estimate.
            {caveat && ` ${caveat}`}
          </>
        }
        columns={[...ESTIMATES, ...(hasRatios ? [RATIO] : []), ...DIAGNOSTICS]}
        groups={groups}
      />
    </>
  );
}
