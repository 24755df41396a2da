// A fit by maximum likelihood in words and figures, for the page and the terminal alike.
import type { ErrorChoices, MlEstimate, MlFit } from "../analysis/ml/fit.ts";
import {
  counted,
  formatCount,
  formatEstimate,
  formatExact,
  formatSignificant,
  formatToPlace,
  listed,
  NO_VALUE,
} from "./format.ts";
import { type ParameterGroup, parameterGroups } from "./parameters.ts";

const LEAST_P_SHOWN = 0.001;

/** Every figure as text. The estimate and its interval end at the same digit. */
export function formatMlEstimate({
  estimate,
  se,
  lower,
  upper,
  statistic,
  p,
}: MlEstimate): Record<keyof MlEstimate, string> {
  const end = (value: number): string => (se > 0 ? formatEstimate(value, se) : NO_VALUE);
  return {
    estimate: formatEstimate(estimate, se),
    se: se > 0 ? formatSignificant(se, 2) : NO_VALUE,
    lower: end(lower),
    upper: end(upper),
    statistic: formatToPlace(statistic, -2),
    p: p < LEAST_P_SHOWN ? `<${LEAST_P_SHOWN}` : formatToPlace(p, -3),
  };
}

export const estimatorName = ({ isLeastSquares, model }: MlFit): string =>
  `${model.weights ? "weighted " : ""}${isLeastSquares ? "least squares" : "maximum likelihood"}`;

export const statisticName = ({ df }: ErrorChoices): string => (df === Infinity ? "z" : "t");

/** The groups of parameters that have a row in the table. */
export const estimatedGroups = ({ model, summaries }: MlFit): ParameterGroup[] =>
  parameterGroups(model)
    .map((group) => ({ ...group, rows: group.rows.filter(({ name }) => summaries.has(name)) }))
    .filter(({ rows }) => rows.length > 0);

export const kernelName = (kernel: string): string => (kernel === "bartlett" ? "Bartlett" : kernel);

/** With every choice that the numbers depend on. */
function describeErrors({ errors, model }: MlFit): string {
  const factor = formatSignificant(errors.factor, 5);
  switch (errors.type) {
    case "iid":
      return "iid, for independent rows with the variance that the family gives";
    case "robust":
      return `robust to heteroskedasticity (HC1), with the factor n/(n − K) = ${factor}`;
    case "cluster": {
      const by = listed(errors.by.map(({ name, count }) => `${name} (${counted(count, "cluster")})`));
      const nested = errors.nested.length > 0 ? `, without the levels of ${listed(errors.nested)}` : "";
      return `clustered by ${by}, with the factor G/(G − 1)·(n − 1)/(n − K′) = ${factor}, where K′ = ${formatCount(errors.rank)}${nested}`;
    }
    case "conley": {
      const { km, lags, spaceKernel, timeKernel, pairs } = errors;
      const space = `rows of one ${model.panel?.timeName} within ${formatExact(km)} km (${kernelName(spaceKernel)} kernel, ${counted(pairs, "pair")})`;
      const time = `rows of one ${model.panel?.unitName} up to ${counted(lags, "period")} apart (${kernelName(timeKernel)} kernel)`;
      return `Conley, for ${space}${lags > 0 ? `, and Newey-West, for ${time}` : ", with no lags"}; no small-sample factor`;
    }
  }
}

export function describeIntervals({ df }: ErrorChoices): string {
  return df === Infinity ? "the normal distribution" : `the t distribution with ${counted(df, "degree")} of freedom`;
}

export const errorFacts = (fit: MlFit): [name: string, text: string][] => [
  ["Standard errors", describeErrors(fit)],
  ["Intervals", `95%, from ${describeIntervals(fit.errors)}`],
];

export interface FitMeasure {
  readonly name: string;
  readonly value: number;
  readonly text: string;
}

/** How much was estimated from how many rows, and how well it fits. */
export function fitMeasures({ stats }: MlFit): FitMeasure[] {
  const measures: [name: string, value: number | undefined, place: number][] = [
    ["Rows", stats.n, 0],
    ["Rank K", stats.rank, 0],
    ["Residual df", stats.df_residual, 0],
    ["Log likelihood", stats.log_lik, -1],
    ["AIC", stats.aic, -1],
    ["R²", stats.r2, -4],
    ["Adjusted R²", stats.r2_adjusted, -4],
    ["Within R²", stats.r2_within, -4],
    ["Adjusted within R²", stats.r2_within_adjusted, -4],
  ];
  return measures.flatMap(([name, value, place]) =>
    value === undefined ? [] : [{ name, value, text: formatToPlace(value, place) }],
  );
}

export const describeAbsorbed = ({ absorbed }: MlFit): string =>
  listed(absorbed.map(({ term, levels }) => `${term} with ${counted(levels, "level")}`));
