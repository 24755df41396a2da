// The sections of a fit by maximum likelihood: its coefficients, its standard errors, and how well it fits.
import type { JSX } from "preact";
import type { MlFit } from "../../analysis/ml/fit.ts";
import { summaryOf } from "../../analysis/named-draws.ts";
import { counted, formatCount, formatRatio, sentences } from "../format.ts";
import { type Column, Facts, Figure, Table } from "../layout.tsx";
import { howToReadSlopes } from "../link-scale.ts";
import {
  describeAbsorbed,
  errorFacts,
  estimatedGroups,
  estimatorName,
  type FitMeasure,
  fitMeasures,
  formatMlEstimate,
  statisticName,
} from "../ml-text.ts";
import { Name } from "../name.tsx";
import type { ShownParameter } from "../parameters.ts";
import { CutoffPlot } from "../plots/cutoff.tsx";

function rowOf(fit: MlFit, { name, hasRatio }: ShownParameter) {
  const summary = summaryOf(fit, name);
  const text = formatMlEstimate(summary);
  const ratio = hasRatio && summary.se > 0 ? formatRatio({ ...summary, median: summary.estimate }) : undefined;
  return {
    ...text,
    name,
    summary,
    interval: fit.remarks.get(name) ?? `${text.lower} to ${text.upper}`,
    ratio: ratio && `${ratio.median} (${ratio.lower} to ${ratio.upper})`,
  };
}

type Row = ReturnType<typeof rowOf>;

const RATIO: Column<Row> = {
  heading: "Ratio (95% interval)",
  cell: (row) => row.ratio,
  values: ({ ratio, summary: { estimate, lower, upper } }) =>
    ratio ? { ratio: Math.exp(estimate), ratio_lower: Math.exp(lower), ratio_upper: Math.exp(upper) } : undefined,
};

export function MlCoefficients({ fit }: { fit: MlFit }): JSX.Element {
  const { model, absorbed, separated } = fit;
  const groups = estimatedGroups(fit).map(({ heading, rows }) => ({
    heading,
    rows: rows.map((row) => rowOf(fit, row)),
  }));
  const hasRatios = groups.some(({ rows }) => rows.some(({ ratio }) => ratio));
  const figure = (heading: string, key: "estimate" | "se" | "statistic" | "p"): Column<Row> => ({
    heading,
    cell: (row) => row[key],
    values: ({ summary }) => ({ [key]: summary[key] }),
  });
  return (
    <>
      {model.predictors.map((predictor) => (
        <p>{howToReadSlopes(model, predictor)}</p>
      ))}
      {absorbed.length > 0 && (
        <p>
          Absorbed, and so not listed: {describeAbsorbed(fit)}. The slopes rest only on the variation that these effects
          leave.
        </p>
      )}
      {separated.rows.length > 0 && (
        <p>
          The estimates rest on {counted(fit.stats.n, "row")}. The model predicts the other{" "}
          {formatCount(separated.rows.length)} with certainty (separation), and the <a href="#verdict">verdict</a> names
          the cause.
        </p>
      )}
      <Table<Row>
        caption={sentences(
          `Estimates of model ${model.name} by ${estimatorName(fit)}, with standard errors (SE) and 95% confidence intervals.`,
          hasRatios && "A ratio is exp(slope).",
          "Each p-value is two-sided, and tests a coefficient of 0.",
        )}
        columns={[
          { heading: "Parameter", cell: ({ name }) => <Name text={name} /> },
          figure("Estimate", "estimate"),
          figure("SE", "se"),
          {
            heading: "95% interval",
            cell: (row) => row.interval,
            values: ({ summary: { lower, upper } }) => ({ lower, upper }),
          },
          ...(hasRatios ? [RATIO] : []),
          figure(statisticName(fit.errors), "statistic"),
          figure("p", "p"),
        ]}
        groups={groups}
      />
    </>
  );
}

export function StandardErrors({ fit }: { fit: MlFit }): JSX.Element {
  const { errors } = fit;
  return (
    <>
      <Facts facts={errorFacts(fit)} />
      {errors.type === "conley" && errors.profile.errors.length > 0 && (
        <Figure
          caption={sentences(
            `Standard errors of model ${fit.model.name} against the Conley cutoff, with the kernels and lags unchanged.`,
            "The dashed line marks the cutoff used. A curve that is still rising there suggests dependence over longer distances.",
            "A fall at long cutoffs is no evidence of precision, since the estimator shrinks as the cutoff covers more of the map.",
            errors.profile.errors.some(({ se }) => se.includes(Number.NaN)) &&
              "A gap is where the variance is not positive.",
          )}
        >
          {errors.profile.errors.map(({ name, se }) => (
            <CutoffPlot name={name} km={errors.profile.km} se={se} chosen={errors.km} />
          ))}
        </Figure>
      )}
    </>
  );
}

export function GoodnessOfFit({ fit }: { fit: MlFit }): JSX.Element {
  const { model, stats, separated } = fit;
  return (
    <Table<FitMeasure>
      caption={sentences(
        `The fit of model ${model.name}. K counts the independent coefficients and absorbed effects.`,
        "A lower AIC is better, between models of the same response and rows.",
        separated.rows.length > 0 &&
          "Rows that are predicted with certainty are not counted, but their effects are in the AIC, so it compares with a fit to all rows.",
        stats.r2_within !== undefined &&
          "Within R² is the share that the slopes explain of what the absorbed effects leave. Adjusted, it can be negative.",
      )}
      columns={[
        { heading: "Measure", cell: ({ name }) => name },
        { heading: "Value", cell: ({ text }) => text, values: ({ value }) => ({ value }) },
      ]}
      groups={[{ rows: fitMeasures(fit) }]}
    />
  );
}
