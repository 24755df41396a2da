// The table with a column for each model: its coefficients, and how it was fitted.
import type { ComponentChildren, JSX } from "preact";
import type { Fit } from "../../analysis/fit.ts";
import type { MlFit, MlStats } from "../../analysis/ml/fit.ts";
import { blocksOf } from "../../analysis/prediction/draw-source.ts";
import { isDiscrete } from "../../analysis/predictive-statistics.ts";
import { priorOnlySlopes } from "../../analysis/prior-only.ts";
import {
  counted,
  formatCount,
  formatEstimate,
  formatSignificant,
  formatToPlace,
  NO_VALUE,
  sentences,
  spreadOf,
} from "../format.ts";
import { Badge, type RowGroup, Table } from "../layout.tsx";
import { Name } from "../name.tsx";
import { parameterGroups } from "../parameters.ts";
import { SEVERITY_WORDS } from "./verdict.tsx";

interface Row {
  readonly name: string;
  readonly cell: (fit: Fit) => ComponentChildren;
  readonly values?: (fit: Fit) => Readonly<Record<string, number>> | undefined;
}

function errorsText({ errors }: MlFit): string {
  if (errors.type === "conley") {
    return `Conley, ${formatCount(errors.km)} km${errors.lags > 0 ? `, ${counted(errors.lags, "lag")}` : ""}`;
  }
  return errors.type === "cluster" ? `by ${errors.by.map(({ name }) => name).join(", ")}` : errors.type;
}

const groupingRow = (name: string, areFixed: boolean): Row => ({
  name,
  cell({ model }) {
    const names = blocksOf(model).flatMap(({ isFixed = false, grouping }) =>
      isFixed === areFixed ? [grouping.name] : [],
    );
    return names.length > 0 && <Name text={[...new Set(names)].join(", ")} />;
  },
});

function statRow(name: string, key: keyof MlStats, place: number): Row {
  const isScore = key === "aic" || key === "log_lik";
  const value = (fit: Fit): number | undefined =>
    fit.kind === "ml" && !(isScore && fit.checks?.normalisationFault) ? fit.stats[key] : undefined;
  return {
    name,
    cell(fit) {
      const number = value(fit);
      const kind = isDiscrete(fit.model.family.support) ? "probability" : "density";
      return number !== undefined && [formatToPlace(number, place), isScore && [" ", <small>{kind}</small>]];
    },
    values(fit) {
      const number = value(fit);
      return number === undefined ? undefined : { [fit.model.name]: number };
    },
  };
}

const ABOUT: readonly Row[] = [
  { name: "Response", cell: ({ model }) => model.response.label },
  { name: "Family", cell: ({ model }) => model.family.name.value },
  { name: "Link", cell: ({ model }) => model.predictors[0].link },
  groupingRow("Fixed effects", true),
  groupingRow("Pooled by", false),
  { name: "Method", cell: ({ model }) => model.method },
  { name: "Errors", cell: (fit) => fit.kind === "ml" && errorsText(fit) },
  { name: "Rows", cell: (fit) => formatCount(fit.kind === "ml" ? fit.stats.n : fit.model.rows.count) },
  statRow("R²", "r2", -3),
  statRow("Within R²", "r2_within", -3),
  statRow("Adjusted within R²", "r2_within_adjusted", -3),
  statRow("Log likelihood", "log_lik", -1),
  statRow("AIC", "aic", -1),
  {
    name: "Diagnostics",
    cell: ({ verdict: { severity } }) => <Badge severity={severity}>{SEVERITY_WORDS[severity]}</Badge>,
  },
];

/** `fits` are this table's share of `all`. */
export function SideBySide({ fits, all }: { fits: readonly Fit[]; all: readonly Fit[] }): JSX.Element {
  const byHeading = new Map<string, Set<string>>();
  for (const { heading, rows } of fits.flatMap(({ model }) => parameterGroups(model))) {
    byHeading.set(heading, new Set([...(byHeading.get(heading) ?? []), ...rows.map(({ name }) => name)]));
  }
  const estimates = [...byHeading].map(
    ([heading, names]): RowGroup<Row> => ({ heading, rows: [...names].map(estimateRow) }),
  );
  const about = ABOUT.filter(({ cell }) => fits.some(cell));
  const has = (method: string): boolean => fits.some(({ model }) => model.method === method);
  const caption = sentences(
    has("hmc") && "Posterior means, each above its 95% interval.",
    has("ml") && "Under ml: the estimate, its standard error in brackets, and its 95% confidence interval.",
    "A cell is empty where the model has no such parameter.",
    has("ml") &&
      all.filter(({ kind }) => kind === "ml").length > 1 &&
      "AICs compare only for one response on the same rows, and never a density's with a probability's. Separated rows are not counted, but are in the AIC.",
  );
  return (
    <Table<Row>
      caption={caption}
      columns={[
        { heading: "Parameter", cell: ({ name }) => <Name text={name} /> },
        ...fits.map((fit) => ({
          heading: fit.model.name,
          cell: (row: Row) => row.cell(fit),
          values: (row: Row) => row.values?.(fit),
        })),
      ]}
      groups={[...estimates.filter(({ rows }) => rows.length > 0), { heading: "The model", rows: about }]}
    />
  );
}

const estimateRow = (name: string): Row => ({
  name,
  cell: (fit) => estimateCell(fit, name),
  values({ summaries, model }) {
    const summary = summaries.get(name);
    if (!summary || priorOnlySlopes(model).includes(name)) return undefined;
    const { estimate, se, lower, upper } = summary;
    return {
      [model.name]: estimate,
      [`${model.name} se`]: se,
      [`${model.name} lower`]: lower,
      [`${model.name} upper`]: upper,
    };
  },
});

function estimateCell(fit: Fit, name: string): ComponentChildren {
  const summary = fit.summaries.get(name);
  if (!summary) return undefined;
  if (priorOnlySlopes(fit.model).includes(name)) return [NO_VALUE, " ", <small>collinear, priors only</small>];
  const { estimate, se, lower, upper } = summary;
  const text = (value: number): string =>
    Number.isNaN(se) ? formatSignificant(value, 3) : formatEstimate(value, Math.min(se, spreadOf(summary)));
  const remark = (fit.kind === "ml" && fit.remarks.get(name)) || (lower === upper ? "held constant" : "no interval");
  if (!(upper > lower)) return [text(estimate), " ", <small>{remark}</small>];
  const error = fit.model.method === "ml" ? ` (${text(se)})` : "";
  return [text(estimate) + error, " ", <small>{`${text(lower)} to ${text(upper)}`}</small>];
}
