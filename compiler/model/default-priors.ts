// Default priors: proper, weakly informative, and scaled so that changing a column's units changes nothing else.
import { numbers } from "../../core/numbers.ts";
import { refuse } from "../../core/problem.ts";
import type { FamilyParameterSpec } from "../../grammar/spec.ts";
import { LINKS, type LinkName } from "../families/links.ts";
import { DISTRIBUTIONS, type Distribution, type DistributionName } from "../families/prior-distributions.ts";
import { linkNamed } from "../families/range.ts";
import type { Prior } from "./model.ts";
import type { Observed } from "./observed.ts";
import { readPrior } from "./read-prior.ts";
import { isConstant, isZero, ROUNDING_NOISE, type Spread, spreadOf } from "./spread.ts";

/** Where a linear predictor is expected to lie, and the size of a large change in it. */
export interface Scale {
  readonly location: number;
  readonly unit: number;
}

/** In units of the predictor, as in rstanarm and brms. */
const WIDTH = 2.5;

/** A column's size is at least this share of its extremes, so that a few outliers in a constant do not inflate a prior. */
const LEAST_SHARE_OF_RANGE = 1 / 20;

const twoDigits = (value: number): number => Number(value.toPrecision(2));

/** A location loses nothing by being rounded to the second digit of its scale. */
export function roundedBeside(location: number, scale: number): number {
  const step = 10 ** (Math.floor(Math.log10(scale)) - 1);
  return Number((Math.round(location / step) * step).toPrecision(15));
}

const distribution = (name: DistributionName, ...args: number[]): Prior => ({
  kind: "distribution",
  name,
  args,
  isDefault: true,
});

export const interceptPrior = ({ location, unit }: Scale): Prior =>
  distribution("student_t", 3, roundedBeside(location, WIDTH * unit), twoDigits(WIDTH * unit));

export const slopePrior = (unit: number, column: Spread): Prior =>
  distribution("normal", 0, twoDigits((WIDTH * unit) / variationOf(column)));

export const fixedEffectPrior = (unit: number): Prior => distribution("normal", 0, twoDigits(WIDTH * unit));

/** A spline's columns are scaled so that this SD is about the size of its bends. */
export const smoothSdPrior = (unit: number): Prior => distribution("student_t", 3, 0, twoDigits(WIDTH * unit));

export const autocorrelationPrior = (): Prior => distribution("uniform", -1, 1);

/** An uncentred column's size is measured from 0. */
export const groupSdPrior = (unit: number, column: Spread, isCentred: boolean): Prior =>
  distribution("student_t", 3, 0, twoDigits((WIDTH * unit) / (isCentred ? variationOf(column) : sizeOf(column))));

function variationOf(column: Spread): number {
  const range = column.greatest - column.least;
  // A balanced indicator's SD serves for all, so that a rare level's prior is no wider than a common one's.
  const varying = column.isTwoValued ? range / 2 : Math.max(column.sd, LEAST_SHARE_OF_RANGE * range);
  return isConstant(column) ? sizeOf(column) : Math.max(varying, ROUNDING_NOISE * Math.abs(column.mean));
}

function sizeOf(column: Spread): number {
  if (isZero(column)) return 1;
  const extreme = Math.max(-column.least, column.greatest);
  return column.isTwoValued ? extreme : Math.max(Math.hypot(column.mean, column.sd), LEAST_SHARE_OF_RANGE * extreme);
}

/** The default for a family's parameter that has no predictor. */
export function scalarPrior({ prior: written, link }: FamilyParameterSpec, observed: Observed): Prior {
  if (written === undefined) {
    if (LINKS[linkNamed(link)].upper === 1) return distribution("beta", 1, 1);
    // Nothing says whether it has the response's units or none, so the prior is wide enough for both.
    return distribution("student_t", 3, 0, twoDigits(WIDTH * Math.max(1, observed.spread.sd)));
  }
  const prior = readPrior(written, observed.table);
  if (prior.kind === "lkj") refuse(written.span, "lkj is a prior for correlations only.", "Choose another prior.");
  if (prior.kind !== "distribution") return { ...prior, isDefault: true };
  const scale = argumentOf(prior, "sigma");
  const args = DISTRIBUTIONS[prior.name].args.map(([name, range], position) => {
    const value = prior.args[position];
    if (written.kind === "call" && written.args[position].value.kind === "number") return value;
    if (range === "positive") return twoDigits(value);
    return name === "mu" && scale !== undefined ? roundedBeside(value, scale) : value;
  });
  return distribution(prior.name, ...args);
}

export function argumentOf(prior: Prior, name: string): number | undefined {
  if (prior.kind !== "distribution") return undefined;
  return prior.args[DISTRIBUTIONS[prior.name].args.findIndex(([argument]) => argument === name)];
}

const UNITLESS: Scale = { location: 0, unit: 1 };

/** Carries a parameter's typical value and variation over to the scale of its link. */
const ON_LINK_SCALE: Record<LinkName, (typical: number, variation: number) => Scale> = {
  identity: (typical, variation) => ({ location: typical, unit: variation > 0 ? variation : 1 }),
  log: (typical) => ({ location: Math.log(typical), unit: 1 }),
  softplus: (typical, variation) => ({
    location: typical + Math.log(-Math.expm1(-typical)),
    unit: Math.max(1, variation),
  }),
  logit: () => UNITLESS,
  probit: () => UNITLESS,
  cloglog: () => UNITLESS,
};

/** The first parameter is taken to be on the scale of the response. */
export function responseScale(link: LinkName, observed: Observed, offset?: Float64Array): Scale {
  const { values } = observed.response;
  const { mean, sd } = observed.spread;
  if (link === "identity") {
    // An offset can take most of the response's variation away, or add to it.
    const net = offset ? spreadOf(values.map((y, row) => y - offset[row])) : observed.spread;
    return ON_LINK_SCALE.identity(net.mean, isConstant(net) ? sd : net.sd);
  }
  // Half an event in all rows stands in for none.
  const typical = mean > 0 ? mean : sd > 0 ? sd : 0.5 / values.length;
  return netOf(ON_LINK_SCALE[link](typical, sd), offset);
}

/** Any other parameter is taken to be where its default prior would put it without a predictor. */
export function parameterScale(link: LinkName, prior: Prior, offset?: Float64Array): Scale {
  if (link === "identity") {
    const scale = argumentOf(prior, "sigma") ?? WIDTH;
    return netOf({ location: argumentOf(prior, "mu") ?? 0, unit: scale / WIDTH }, offset);
  }
  const typical = typicalMagnitude(prior);
  return netOf(ON_LINK_SCALE[link](typical, typical), offset);
}

const netOf = (scale: Scale, offset?: Float64Array): Scale =>
  offset ? { ...scale, location: scale.location - spreadOf(offset).mean } : scale;

/** The value whose logarithm is the most probable, to within 5%. */
export function typicalMagnitude(prior: Prior): number {
  if (prior.kind !== "distribution") return prior.kind === "constant" && prior.value > 0 ? prior.value : 1;
  const { logKernel, support }: Distribution = DISTRIBUTIONS[prior.name];
  const [lower, upper] = support(...prior.args);
  let best = { value: 1, height: -Infinity };
  for (let tenths = -500; tenths <= 500; tenths++) {
    const value = Math.exp(tenths / 10);
    const height = logKernel(numbers, value, ...prior.args) + tenths / 10;
    if (value > lower && value < upper && height > best.height) best = { value, height };
  }
  return best.value;
}
