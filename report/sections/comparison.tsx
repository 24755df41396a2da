// The coefficients of several models side by side.

import type { ComponentChildren, JSX } from "preact";
import type { Fit } from "../../analysis/fit.ts";
import { sampledView } from "../../analysis/gp/sampled.ts";
import { summaryOf } from "../../analysis/named-draws.ts";
import { formatCount, formatSummary, isConstant } from "../format.ts";
import { gpEstimates } from "../gp-text.ts";
import { Badge, type RowGroup, Table } from "../layout.tsx";
import { formatMlEstimate } from "../ml-text.ts";
import { Name } from "../name.tsx";
import { parameterGroups } from "../parameters.ts";
import { SEVERITY_WORDS } from "./verdict.tsx";

interface Row {
  readonly name: string;
  readonly cell: (fit: Fit) => ComponentChildren;
}

/** More columns would not fit on paper, so further models go in further tables. */
const MOST_MODELS_PER_TABLE = 5;

const ABOUT: readonly Row[] = [
  { name: "Response", cell: ({ model }) => model.response.label },
  { name: "Family", cell: ({ model }) => model.family.name.value },
  { name: "Link", cell: ({ model }) => model.predictors[0].link },
  { name: "Rows", cell: ({ model }) => formatCount(model.rows.count) },
  {
    name: "Convergence",
    cell: ({ verdict: { severity } }) => <Badge severity={severity}>{SEVERITY_WORDS[severity]}</Badge>,
  },
];

export function Comparison({ fits }: { fits: readonly Fit[] }): JSX.Element {
  const differ = (property: (fit: Fit) => string): boolean => new Set(fits.map(property)).size > 1;
  const tableCount = Math.ceil(fits.length / MOST_MODELS_PER_TABLE);
  const perTable = Math.ceil(fits.length / tableCount);
  return (
    <section id="comparison">
      <h2>Models side by side</h2>
      {differ(({ model }) => `${model.predictors[0].link} ${model.response.label}`) && (
        <p>
          <b>These models are not all on one scale.</b> Compare the size of a coefficient only between models with the
          same response and the same link.
        </p>
      )}
      {differ(({ model }) => model.rows.numbers.join()) && (
        <p>
          <b>These models do not all use the same rows,</b> so a difference between them may come from the rows and not
          from the model.
        </p>
      )}
      {Array.from({ length: tableCount }, (_, table) => (
        <SideBySide fits={fits.slice(table * perTable, (table + 1) * perTable)} />
      ))}
    </section>
  );
}

function SideBySide({ fits }: { fits: readonly Fit[] }): JSX.Element {
  const perModel = fits.map(({ model }) => parameterGroups(model));
  const estimates = perModel[0].map(({ heading }, position): RowGroup<Row> => {
    const names = new Set(perModel.flatMap((groups) => groups[position].rows.map(({ name }) => name)));
    return { heading, rows: [...names].map((name) => ({ name, cell: (fit) => estimate(fit, name) })) };
  });
  return (
    <Table<Row>
      caption="Estimates, each above its 95% interval. A cell is empty where the model has no such parameter."
      columns={[
        { heading: "Parameter", cell: ({ name }) => <Name text={name} /> },
        ...fits.map((fit) => ({ heading: fit.model.name, cell: (row: Row) => row.cell(fit) })),
      ]}
      groups={[...estimates.filter(({ rows }) => rows.length > 0), { heading: "The model", rows: ABOUT }]}
    />
  );
}

function estimate(fit: Fit, name: string): ComponentChildren {
  if (!fit.summaries.has(name)) return undefined;
  if (fit.kind === "gp") {
    const sampled = sampledView(fit);
    if (sampled) return estimate(sampled, name);
    const row = gpEstimates(fit)
      .flatMap(({ rows }) => rows)
      .find((own) => own.name === name);
    return [row?.estimate, " ", <small>{row?.interval}</small>];
  }
  const text = fit.kind === "ml" ? formatMlEstimate(summaryOf(fit, name)) : formatSummary(summaryOf(fit, name));
  const remark = fit.kind === "ml" ? fit.remarks.get(name) : isConstant(summaryOf(fit, name)) && "held constant";
  return [text.estimate, " ", <small>{remark || `${text.lower} to ${text.upper}`}</small>];
}
