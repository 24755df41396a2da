// The coordinates in which hyperparameters are searched for, and where a search starts.
import { isSd } from "../../compiler/gp/covariance.ts";
import { addScaled, dot } from "../../core/linear-algebra.ts";
import type { Random } from "../../core/random.ts";
import type { GpProblem } from "./fit.ts";
import { type MeanFit, projectOut } from "./mean.ts";

/** As multiples of a parameter's typical value. Beyond them a covariance is singular to rounding error. */
const LEAST_NOISE = 4e-8;
const MOST_AMPLITUDE = 1e5;
const MOST_RELEVANCE = 1e6;

export interface Axis {
  /** Among the parameters. */
  readonly position: number;
  readonly isRelevance: boolean;
  readonly typical: number;
  readonly least: number;
  readonly most: number;
}

/**
 * A variance is its typical value times sinh²(t), bent smoothly into its bounds. Unlike a logarithm, this reaches 0 at a
 * finite point, where the likelihood has an ordinary peak: an idle input is dropped in a few steps, and can come back.
 */
export interface SearchSpace {
  readonly axes: readonly Axis[];
  /** Of the variances and the coefficients: the values held constant, and NaN for the others. */
  readonly held: Float64Array;
  readonly coefficients: Float64Array;
}

/** Least squares on the ordinary terms whose coefficients are free, which are listed by position. */
export function ordinaryFit({ rows, response, covariance }: GpProblem): MeanFit & { free: number[] } {
  const rest = response.slice();
  if (rows.offset) addScaled(rest, -1, rows.offset);
  const free: number[] = [];
  for (const [at, { prior }] of covariance.coefficients.entries()) {
    if (prior.kind === "constant") addScaled(rest, -prior.value, rows.design[at].values);
    else free.push(at);
  }
  const columns = free.map((at) => rows.design[at].values.slice());
  return { ...projectOut(rest, columns), free };
}

/** Of what the ordinary terms leave, half is shared among the products and a quarter is noise. Rows are r² ≈ 1 apart. */
export function typicalVariances(problem: GpProblem): Float64Array {
  const { covariance, rows } = problem;
  const { parameters, factors, products } = covariance;
  const { residuals } = ordinaryFit(problem);
  const variance = dot(residuals, residuals) / rows.count || 1;
  const typical = new Float64Array(parameters.length).fill(variance / 4);
  const sizes = factors.map(
    ({ inputs }) =>
      inputs.reduce((sum, at) => sum + dot(rows.inputs[at].values, rows.inputs[at].values), 0) / rows.count || 1,
  );
  for (const [at, { relevances }] of factors.entries()) for (const own of relevances) typical[own] = 0.5 / sizes[at];
  for (const { amplitude, factors: own } of products) {
    const size = own.reduce((size, at) => (factors[at].kernel === "inner" ? size * sizes[at] : size), 1);
    if (amplitude !== undefined) typical[amplitude] = variance / (2 * products.length * size);
  }
  return typical;
}

export function spaceOf(problem: GpProblem): SearchSpace {
  const { parameters, coefficients } = problem.covariance;
  const typical = typicalVariances(problem);
  return {
    axes: parameters.flatMap(({ prior, role }, position) => {
      const isRelevance = role === "relevance";
      const least = role === "noise" ? LEAST_NOISE * typical[position] : 0;
      const most = isRelevance ? MOST_RELEVANCE : MOST_AMPLITUDE * typical[position];
      return prior.kind === "constant" ? [] : { position, isRelevance, typical: typical[position], least, most };
    }),
    held: Float64Array.from(parameters, (parameter) =>
      parameter.prior.kind === "constant" ? parameter.prior.value ** (isSd(parameter) ? 2 : 1) : Number.NaN,
    ),
    coefficients: Float64Array.from(coefficients, ({ prior }) =>
      prior.kind === "constant" ? prior.value : Number.NaN,
    ),
  };
}

/** It also writes each variance's derivative in its coordinate to `slopes`. */
export function variancesAt({ axes, held }: SearchSpace, point: Float64Array, slopes?: Float64Array): Float64Array {
  const variances = held.slice();
  for (const [at, { position, typical, least, most }] of axes.entries()) {
    const raw = typical * Math.sinh(point[at]) ** 2;
    const bend = 1 / (1 + raw / most);
    variances[position] = least + raw * bend;
    if (slopes) slopes[at] = typical * Math.sinh(2 * point[at]) * bend * bend;
  }
  return variances;
}

/** Where a variance is `share` times its typical value. */
export const coordinateOf = (share: number): number => Math.asinh(Math.sqrt(share));

/** The point at which each variance is exp(logShare) times its typical value. */
export const pointAt = ({ axes }: SearchSpace, logShare: (axis: Axis, at: number) => number): Float64Array =>
  Float64Array.from(axes, (axis, at) => coordinateOf(Math.exp(logShare(axis, at))));

/** The relevances move together, between smooth and rough functions, and also each by itself. */
export function randomPoint(space: SearchSpace, random: Random): Float64Array {
  const roughness = 0.7 * random.normal() - 0.3;
  return pointAt(space, ({ isRelevance }) => (isRelevance ? roughness : 0) + random.normal());
}
