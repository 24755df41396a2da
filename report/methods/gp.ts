// Sentences for a methods section on Gaussian processes and the ranking of their inputs.
import type { GpFit } from "../../analysis/gp/fit.ts";
import { type Drivers, LEADERS } from "../../analysis/gp/ranking.ts";
import type { Model, Predictor } from "../../compiler/model/model.ts";
import { counted, listed, sentences } from "../format.ts";
import { describeSearch } from "../gp-text.ts";

type GpTerm = Predictor["gps"][number];

const KERNEL_WORDS: Record<GpTerm["factors"][number]["kernel"], string> = {
  linear: "a linear kernel",
  dot: "a linear kernel with no amplitude of its own",
  ard: "a squared-exponential kernel",
  matern32: "a Matérn 3/2 kernel",
  matern52: "a Matérn 5/2 kernel",
};

function describeTerm({ label, inputs, factors, products }: GpTerm): string {
  const parts = products.map((product) =>
    product.factors.map((at) => KERNEL_WORDS[factors[at].kernel]).join(" times "),
  );
  return sentences(
    `The term ${label} is a Gaussian process on ${counted(inputs.length, "standardised input")}, whose covariance is ${parts.length > 1 ? "the sum of " : ""}${listed(parts)}.`,
    inputs.length > 1 &&
      factors.some(({ relevances }) => relevances.length > 0) &&
      "Each input has its own length scale.",
  );
}

/** The processes of any model, exact or on a basis. */
export const processMethods = ({ predictors }: Model): string =>
  sentences(
    ...predictors.flatMap(({ gps, bases }) => [
      ...gps.map(describeTerm),
      ...bases.flatMap(({ gp, columns }) =>
        gp
          ? `${describeTerm(gp.term)} It was approximated by ${counted(columns.length, "Hilbert-space basis function")} (Riutort-Mayol et al. 2023).`
          : [],
      ),
    ]),
  );

/** How an exact process was fitted. Under `hmc`, the sampler's own sentences follow. */
export function gpMethods({ model, problem, search, draws }: GpFit): string {
  if (draws) return "The function was integrated out exactly, and its hyperparameters were sampled.";
  return sentences(
    search
      ? "The hyperparameters maximise the marginal likelihood (type-II maximum likelihood)."
      : "The hyperparameters were held constant.",
    search && describeSearch(search, model.rows.count),
    problem.covariance.coefficients.length > 0 && "Coefficients were estimated by generalised least squares.",
  );
}

export function driverMethods({ rankings }: Drivers): string {
  const isTested = rankings.some(({ drivers }) => drivers[0].importance);
  return sentences(
    isTested
      ? "Inputs were ranked by permutation importance: the rise in the RMSE of held-out rows when one input was shuffled among them, averaged over refits."
      : "Inputs were ranked by the range of their effect curves, with no rows held out.",
    rankings.some(({ drivers }) => drivers.some(({ stability }) => stability)) &&
      `The stability of each relevance γ is the share of refits in which it was among the ${LEADERS} largest.`,
    "An effect curve holds every other input at its mean, and its band is ± 1.96 posterior SDs of the expected response.",
  );
}
