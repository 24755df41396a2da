// The figures of a Gaussian process as text, for the page and the terminal alike.
import type { Estimate } from "../analysis/fit.ts";
import type { GpFit, SearchRecord } from "../analysis/gp/fit.ts";
import { type Driver, NEGLIGIBLE_RELEVANCE } from "../analysis/gp/ranking.ts";
import { summaryOf } from "../analysis/named-draws.ts";
import type { Prior } from "../compiler/model/model.ts";
import {
  counted,
  formatCount,
  formatEstimate,
  formatExact,
  formatSignificant,
  formatToPlace,
  sentences,
} from "./format.ts";

export const GP_ESTIMATOR = "maximum marginal likelihood";

/** As a share of the noise's variance. */
const NEGLIGIBLE_AMPLITUDE = 1e-6;

export const formatRelevance = (relevance: number): string =>
  relevance > 0 && relevance < NEGLIGIBLE_RELEVANCE ? `<${NEGLIGIBLE_RELEVANCE}` : formatSignificant(relevance, 2);

export const formatShare = (share: number): string => `${Math.round(100 * share)}%`;

export const formatImportance = ({ mean, sd }: NonNullable<Driver["importance"]>): string =>
  sd > 0 ? `${formatEstimate(mean, sd)} ± ${formatSignificant(sd, 2)}` : formatSignificant(mean, 2);

export interface GpRow {
  readonly name: string;
  readonly summary: Estimate;
  readonly estimate: string;
  /** Only for a coefficient that was estimated. */
  readonly se?: string;
  readonly interval?: string;
}

/** The estimates of a fit under `ml`, the most relevant inputs first. */
export function gpEstimates(fit: GpFit): { heading: string; rows: GpRow[] }[] {
  const { coefficients, parameters } = fit.problem.covariance;
  const rowOf = ({ name, prior }: { name: string; prior?: Prior }, format: (value: number) => string): GpRow => {
    const summary = summaryOf(fit, name);
    const { estimate, se, lower, upper } = summary;
    if (prior?.kind === "constant" && !(se > 0))
      return { name, summary, estimate: formatExact(estimate), interval: "held constant" };
    if (!(se > 0)) return { name, summary, estimate: format(estimate) };
    const [middle, from, to] = [estimate, lower, upper].map((value) => formatEstimate(value, se));
    return { name, summary, estimate: middle, se: formatSignificant(se, 2), interval: `${from} to ${to}` };
  };
  const plain = (value: number): string => formatSignificant(value, 3);
  const noise = summaryOf(fit, "sigma").estimate ** 2;
  const amplitude = (value: number): string => (value < NEGLIGIBLE_AMPLITUDE * noise ? "about 0" : plain(value));
  const relevances = parameters.filter(({ role }) => role === "relevance").map((own) => rowOf(own, formatRelevance));
  return [
    {
      heading: "Population effects",
      rows: [...coefficients, ...fit.model.predictors[0].totals].map((own) => rowOf(own, plain)),
    },
    {
      heading: "Amplitudes and noise",
      rows: parameters
        .filter(({ role }) => role !== "relevance")
        .map((own) => rowOf(own, own.role === "amplitude" ? amplitude : plain)),
    },
    { heading: "Relevances", rows: relevances.sort((a, b) => b.summary.estimate - a.summary.estimate) },
  ].filter(({ rows }) => rows.length > 0);
}

export function describeSearch({ method, optima, rows }: SearchRecord, allRows: number): string {
  const [highest, lowest] = [optima[0], optima[optima.length - 1]].map((height) => formatToPlace(height, -2));
  const origin = method === "bayesian" ? ", chosen by Bayesian optimisation," : "";
  const reached =
    highest === lowest
      ? `a log marginal likelihood of ${highest}`
      : `log marginal likelihoods from ${lowest} to ${highest}`;
  return sentences(
    `Climbing by gradient from ${counted(optima.length, "start")}${origin} reached ${reached}.`,
    rows < allRows &&
      `That was on a random ${formatCount(rows)} rows, and the best was then refined on all ${formatCount(allRows)}.`,
  );
}
