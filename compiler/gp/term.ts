// A predictor's gp() terms from their plans: standardised inputs, named parameters with priors, exact or on a basis.
import { refuse } from "../../core/problem.ts";
import type { Context } from "../model/context.ts";
import { columnOf, numbersOf } from "../model/frame.ts";
import type { Basis, Parameter, Prior } from "../model/model.ts";
import { isConstant, spreadOf } from "../model/spread.ts";
import { type Box, boxAround, buildBasis, relevanceRange } from "./basis.ts";
import { isStationary } from "./kernels.ts";
import { choosesBasis, type GpPlace } from "./method.ts";
import type { FactorPlan, GpPlan } from "./plan.ts";
import type { GpInput, GpTerm } from "./process.ts";

const POSITIVE = { lower: 0, upper: Infinity };
const UNUSED: Prior = { kind: "constant", value: 0, isDefault: true };

const rounded = (value: number): number => Number(value.toPrecision(2));
const defaultPrior = (name: "weibull" | "lognormal", ...args: number[]): Prior => ({
  kind: "distribution",
  name,
  args: args.map(rounded),
  isDefault: true,
});

/** An exponential prior on the SD that the product adds, which shrinks it toward 0 (Simpson et al. 2017). */
const amplitudePrior = (typical: number): Prior => defaultPrior("weibull", 0.5, typical);

/**
 * The more inputs, the lower the median and the longer the tail: whatever their number, about two are expected to bend
 * the function, and the others to do nearly nothing.
 */
const shrinkagePrior = (inputs: number): Prior =>
  defaultPrior("lognormal", Math.log(0.5 / inputs ** 2), 1.5 + 0.5 * Math.log(inputs));

/** 95% of it lies where the basis is accurate. */
const priorWithin = ([least, most]: readonly [number, number]): Prior =>
  defaultPrior("lognormal", Math.log(least * most) / 2, Math.log(most / least) / 3.92);

export function buildGps(
  plans: readonly GpPlan[],
  place: GpPlace,
  context: Context,
): { gps: GpTerm[]; bases: Basis[] } {
  if (plans.length === 0) return { gps: [], bases: [] };
  const prefix = place.owner ? `${place.owner}_` : "";
  const onBasis = context.encodings.learn(`${prefix}gp on a basis`, () => choosesBasis(plans, place, context));
  const built = plans.map((plan, at) => {
    const stem = `${prefix}gp${at === 0 ? "" : at + 1}`;
    const inputs = standardise(plan, stem, context);
    const box = onBasis ? context.encodings.learn(`${stem} box`, () => boxAround(plan, inputs)) : undefined;
    const term = buildTerm(plan, inputs, { stem, prefix, unit: place.unit, box }, context);
    return { term, basis: box && buildBasis(plan, term, box, { stem, unit: place.unit }, context.frame) };
  });
  return { gps: onBasis ? [] : built.map(({ term }) => term), bases: built.flatMap(({ basis }) => basis ?? []) };
}

function standardise({ variables, span }: GpPlan, stem: string, { frame, encodings, notes }: Context): GpInput[] {
  const inputs = variables.map(({ label, expression }) => {
    if (!encodings.isReplay && columnOf(frame, { expression }).kind === "text") {
      refuse(
        expression.span,
        `${label} holds text, and an input of gp() must be numbers.`,
        `Leave it out, as with all_but(${label}). Categories go beside gp(), as (1 | ${label}). If it should hold numbers, look for a stray word in it.`,
      );
    }
    const raw = numbersOf(frame, expression, "The input");
    const { mean, sd } = encodings.learn(`${stem} input ${label}`, () => {
      const spread = spreadOf(raw);
      return { mean: spread.mean, sd: isConstant(spread) ? 0 : spread.sd };
    });
    return { label, mean, sd, values: raw.map((value) => (sd === 0 ? 0 : (value - mean) / sd)) };
  });
  const constant = inputs.filter(({ sd }) => sd === 0).map(({ label }) => label);
  if (constant.length === inputs.length) {
    refuse(span, "Every input of this gp() has one value in all the rows used.", "Remove it, or check the filter.");
  }
  if (constant.length > 0 && !encodings.isReplay) {
    notes.push(`gp() ignores the inputs that have one value in all the rows used: ${constant.join(", ")}.`);
  }
  return inputs;
}

interface Naming {
  /** `gp`, and then `gp2` for a predictor's second term. */
  readonly stem: string;
  readonly prefix: string;
  readonly unit: number;
  readonly box?: Box;
}

function buildTerm(plan: GpPlan, inputs: GpInput[], { stem, prefix, unit, box }: Naming, { priors }: Context): GpTerm {
  const counts = new Map<string, number>();
  const nextName = (kind: string): string => {
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    return `${stem}_${kind}${counts.get(kind) === 1 ? "" : counts.get(kind)}`;
  };
  const parameter = (name: string, classes: string[], byDefault: () => Prior): Parameter =>
    priors.parameter({ name, classes: [...new Set(classes)], range: POSITIVE, span: plan.span }, byDefault);
  const varying = (factor: FactorPlan): number => Math.max(1, factor.inputs.filter((at) => inputs[at].sd > 0).length);

  const products = plan.products.map((positions) => {
    const own = positions.map((at) => plan.factors[at]);
    if (own.every(({ kernel }) => kernel === "dot")) return { factors: positions };
    const kind = own.some(({ kernel }) => isStationary(kernel)) ? "nu" : "linear";
    const size = own.reduce((size, factor) => (isStationary(factor.kernel) ? size : size * varying(factor)), 1);
    const amplitude = parameter(nextName(kind), [`${prefix}gp_${kind}`], () => amplitudePrior(unit ** 2 / size));
    return { amplitude, factors: positions };
  });
  const factors = plan.factors.map((factor) => {
    const { kernel } = factor;
    if (!isStationary(kernel)) return { ...factor, relevances: [] };
    const group = nextName("gamma");
    const relevances = factor.inputs.map((at) => {
      const relevance = parameter(`${group}_${inputs[at].label}`, [group, `${prefix}gp_gamma`], () =>
        box && inputs[at].sd > 0 ? priorWithin(relevanceRange(kernel, box, at)) : shrinkagePrior(varying(factor)),
      );
      return inputs[at].sd === 0 ? { ...relevance, prior: UNUSED } : relevance;
    });
    return { ...factor, relevances };
  });
  const labels = inputs.map(({ label }) => label);
  const shown = labels.length > 4 ? [labels[0], labels[1], "…", labels[labels.length - 1]] : labels;
  return { label: `gp(${shown.join(", ")})`, inputs, factors, products };
}
