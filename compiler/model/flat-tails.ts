// Refuses a flat prior on a family's parameter where the likelihood does not vanish as the parameter grows.
import { numbers } from "../../core/numbers.ts";
import { refuse, type Span } from "../../core/problem.ts";
import { distributionOf } from "../families/distribution.ts";
import { valueNames } from "../families/evaluate.ts";
import { inverseLink } from "../families/links.ts";
import type { Model, Parameter } from "./model.ts";
import { spreadOf } from "./spread.ts";

/** In units of the largest datum: far enough to show a limit, and near enough for differences of lgamma to survive. */
const LARGE = [1e6, 1e8];
/** Past the peak of a parameter in any units. */
const HUGE = [1e50, 1e100];

/** Any allowed value serves, since only the trend in another parameter matters. */
function someValue({ prior, lower, upper }: Parameter): number {
  if (prior.kind === "constant") return prior.value;
  if (Number.isFinite(lower)) return Number.isFinite(upper) ? (lower + upper) / 2 : lower + 1;
  return Math.min(1, upper - 1);
}

/** As a function of one scalar, with each predictor where it is expected to lie. */
function logLikelihoodIn(moved: Parameter, model: Model): (value: number) => number {
  const { family, response, data, predictors, scalars } = model;
  const columns = [...data.values()];
  const names = [...data.keys(), ...predictors.map(({ parameter }) => parameter), ...scalars.map(({ name }) => name)];
  const order = valueNames(family).map((name) => names.indexOf(name));
  const { logDensity } = distributionOf(model);
  return (value) => {
    const held = scalars.map((scalar) => (scalar === moved ? value : someValue(scalar)));
    return response.values.reduce((sum, y, row) => {
      const predicted = predictors.map((predictor) =>
        inverseLink(numbers, predictor, predictor.scale.location + (predictor.offset?.values[row] ?? 0)),
      );
      const known = [...columns.map(({ values }) => values[row]), ...predicted, ...held];
      return (
        sum +
        logDensity(
          y,
          order.map((at) => known[at]),
        )
      );
    }, 0);
  };
}

export function checkFlatTails(scalar: Parameter, model: Model, span: Span): void {
  if (scalar.prior.kind !== "flat") return;
  const logLikelihood = logLikelihoodIn(scalar, model);
  const spreads = [model.response, ...model.data.values()].map(({ values }) => spreadOf(values));
  const size = Math.max(1, ...spreads.flatMap(({ least, greatest }) => [-least, greatest]));
  for (const bound of [scalar.upper, scalar.lower].filter((bound) => !Number.isFinite(bound))) {
    const side = Math.sign(bound);
    /** The likelihood behaves like the parameter to this power, which has a finite integral only below −1. */
    const power = ([from, to]: number[]): number =>
      (logLikelihood(side * to) - logLikelihood(side * from)) / Math.log(to / from);
    const isLevel = Math.abs(power(LARGE.map((value) => value * size))) < 1;
    if (isLevel || power(HUGE) >= -1) {
      refuse(
        span,
        `The likelihood does not fall off as ${scalar.name} ${side > 0 ? "grows" : "decreases"}, so under a flat prior ${scalar.name} has no posterior.`,
        `Give it a proper prior such as ${scalar.lower < 0 ? "normal(0, 10)" : "gamma(2, 0.1)"}.`,
      );
    }
  }
}
