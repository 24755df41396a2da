// The sentences of a methods section on how a model was estimated by maximum likelihood.
import { EARTH_RADIUS_KM } from "../../analysis/ml/errors/neighbours.ts";
import type { MlFit } from "../../analysis/ml/fit.ts";
import { REMARKS } from "../../analysis/ml/summaries.ts";
import { counted, formatCount, formatExact, listed, sentences } from "../format.ts";
import { describeAbsorbed, describeIntervals, estimatorName, kernelName } from "../ml-text.ts";

function errorSentence({ errors, model, isLeastSquares }: MlFit): string {
  switch (errors.type) {
    case "iid":
      return isLeastSquares
        ? `Standard errors assume independent errors ${model.weights ? "with a variance inversely proportional to the weight" : "of equal variance"}.`
        : "Standard errors come from the observed information, and assume independent rows.";
    case "robust":
      return "Standard errors are robust to heteroskedasticity (HC1).";
    case "cluster": {
      const by = listed(errors.by.map(({ name, count }) => `${name} (${counted(count, "cluster")})`));
      const nested = errors.nested.length > 0 ? ", which leaves out the effects nested in the clusters" : "";
      return `Standard errors are clustered by ${by}, with the small-sample factor G/(G − 1) × (n − 1)/(n − K) for G = ${formatCount(errors.df + 1)} and K = ${formatCount(errors.rank)}${nested}.`;
    }
    case "conley": {
      const { km, lags, spaceKernel, timeKernel } = errors;
      const time = `, and for serial correlation within ${model.panel?.unitName} up to ${counted(lags, "period")} (Newey and West 1987; ${kernelName(timeKernel)} kernel)`;
      return `Standard errors allow for spatial correlation within a period up to ${formatExact(km)} km (Conley 1999; ${kernelName(spaceKernel)} kernel, great-circle distances on a sphere of radius ${formatExact(EARTH_RADIUS_KM, 4)} km)${lags > 0 ? time : ""}, with no small-sample factor.`;
    }
  }
}

export function mlMethods(fit: MlFit): string {
  const { model, stats, separated, absorbed, errors, remarks } = fit;
  const about = (remark: string, sentence: (names: string) => string): string | false => {
    const names = [...remarks].filter(([, own]) => own === remark).map(([name]) => name);
    return names.length > 0 && sentence(listed(names));
  };
  const levels = separated.levels.map(({ term, labels }) => `${counted(labels.length, "level")} of ${term}`);
  return sentences(
    `It was estimated by ${estimatorName(fit)} on ${counted(stats.n, "row")}${model.weights ? `, with the weights ${model.weights.label}` : ""}.`,
    absorbed.length > 0 &&
      `Fixed effects were absorbed (${describeAbsorbed(fit)}), leaving ${formatCount(stats.df_residual)} residual degrees of freedom.`,
    separated.rows.length > 0 &&
      `Because of separation, ${counted(separated.rows.length, "further row")} ${separated.rows.length === 1 ? "was" : "were"} predicted with certainty and left out${levels.length > 0 ? `, which removed ${listed(levels)}` : ""}.`,
    about(REMARKS.collinear, (names) => `Collinearity left ${names} without an estimate.`),
    about(REMARKS.infinite, (names) => `No finite estimate exists for ${names}.`),
    about(REMARKS.bound, (names) => `The maximum lies at the boundary of ${names}.`),
    errorSentence(fit),
    Boolean(errors.repairs) &&
      "The estimated covariance matrix was not positive definite: its negative eigenvalues were raised to at least the heteroskedasticity-robust variance, and no standard error is below its robust value.",
    `Confidence intervals (95%) and two-sided p-values use ${describeIntervals(errors)}.`,
  );
}
