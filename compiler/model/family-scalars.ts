// A family's parameters that have no predictor, with their priors, and where one with bounds is expected to lie.
import { numbers } from "../../core/numbers.ts";
import { refuse } from "../../core/problem.ts";
import { findPeak } from "../../core/unbounded.ts";
import { inverseLink } from "../families/links.ts";
import { DISTRIBUTIONS, type Distribution } from "../families/prior-distributions.ts";
import { rangeOf, type Transform } from "../families/range.ts";
import type { Context } from "./context.ts";
import { type Scale, scalarPrior } from "./default-priors.ts";
import type { Parameter, Predictor, Prior } from "./model.ts";
import { supportOf } from "./read-prior.ts";

/** The intercept that thresholds stand for. Their own priors hold it in place. */
export const LEVEL_OF_THRESHOLDS: Parameter = {
  name: "level of the thresholds",
  prior: { kind: "flat", isDefault: true },
  lower: -Infinity,
  upper: Infinity,
};

export function familyScalars(
  predictors: readonly Predictor[],
  { family, method, observed, priors }: Context,
): Parameter[] {
  const free = family.parameters.filter(({ name }) => !predictors.some(({ parameter }) => parameter === name.value));
  return free.map((declared) => {
    const { value: name, span } = declared.name;
    const vector = family.vectors?.find(({ elements }) => elements.includes(name));
    const classes = vector ? [vector.isThresholds ? "Intercept" : vector.name] : [];
    const range = rangeOf(declared);
    const slot = { name, classes, range, span: declared.prior?.span ?? span };
    const parameter = priors.parameter(slot, () => scalarPrior(declared, observed));
    const isNarrowed = parameter.lower > range.lower || parameter.upper < range.upper;
    if (vector?.isOrdered && method === "hmc" && (isNarrowed || parameter.prior.kind === "constant")) {
      refuse(
        priors.spanOf(name) ?? priors.spanOf(classes[0]) ?? slot.span,
        `${name} is kept in order with its neighbours, so its prior must cover its whole range.`,
        "Use a prior without bounds of its own, such as normal(0, 5).",
      );
    }
    return parameter;
  });
}

/** Where the default prior is highest on the scale of the link. */
export function boundedScale(transform: Transform, prior: Prior): Scale {
  if (prior.kind !== "distribution") return { location: 0, unit: 1 };
  const { logKernel }: Distribution = DISTRIBUTIONS[prior.name];
  const [from, to] = supportOf(prior);
  const valueAt = (position: number): number => inverseLink(numbers, transform, position);
  const { at } = findPeak((position) => {
    const value = valueAt(position);
    const slope = Math.abs(valueAt(position + 0.01) - valueAt(position - 0.01));
    return value > from && value < to ? logKernel(numbers, value, ...prior.args) + Math.log(slope) : -Infinity;
  });
  return { location: at, unit: 1 };
}
