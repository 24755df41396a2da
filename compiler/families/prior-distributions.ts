// The distributions that a prior may name, with Stan's names and argument order.
import type { Algebra } from "../../core/algebra.ts";

export interface Distribution {
  /** A `positive` argument must exceed 0. */
  readonly args: readonly (readonly [name: string, range: "real" | "positive"])[];
  readonly support: (...args: number[]) => readonly [lower: number, upper: number];
  /** Up to a constant, which is also why truncation needs no term. */
  readonly logKernel: <T>(a: Algebra<T>, x: T, ...args: number[]) => T;
}

const LOCATION_SCALE = [
  ["mu", "real"],
  ["sigma", "positive"],
] as const;
const ALPHA_BETA = [
  ["alpha", "positive"],
  ["beta", "positive"],
] as const;
const realLine = (): [number, number] => [-Infinity, Infinity];
const halfLine = (): [number, number] => [0, Infinity];

const standardised = <T>(a: Algebra<T>, x: T, mu: number, sigma: number): T => a.mul(a.sub(x, mu), 1 / sigma);
const normal = <T>(a: Algebra<T>, x: T, mu: number, sigma: number): T =>
  a.mul(-0.5, a.pow(standardised(a, x, mu, sigma), 2));
const student = <T>(a: Algebra<T>, x: T, nu: number, mu: number, sigma: number): T =>
  a.mul(-(nu + 1) / 2, a.log1p(a.mul(a.pow(standardised(a, x, mu, sigma), 2), 1 / nu)));

export const DISTRIBUTIONS = {
  normal: { args: LOCATION_SCALE, support: realLine, logKernel: normal },
  std_normal: { args: [], support: realLine, logKernel: (a, x) => normal(a, x, 0, 1) },
  student_t: { args: [["nu", "positive"], ...LOCATION_SCALE], support: realLine, logKernel: student },
  cauchy: { args: LOCATION_SCALE, support: realLine, logKernel: (a, x, mu, sigma) => student(a, x, 1, mu, sigma) },
  double_exponential: {
    args: LOCATION_SCALE,
    support: realLine,
    logKernel: (a, x, mu, sigma) => a.neg(a.abs(standardised(a, x, mu, sigma))),
  },
  logistic: {
    args: LOCATION_SCALE,
    support: realLine,
    logKernel: (a, x, mu, sigma) =>
      a.sub(standardised(a, x, mu, sigma), a.mul(2, a.softplus(standardised(a, x, mu, sigma)))),
  },
  lognormal: {
    args: LOCATION_SCALE,
    support: halfLine,
    logKernel: (a, x, mu, sigma) => a.sub(normal(a, a.log(x), mu, sigma), a.log(x)),
  },
  exponential: { args: [["beta", "positive"]], support: halfLine, logKernel: (a, x, rate) => a.mul(x, -rate) },
  gamma: {
    args: ALPHA_BETA,
    support: halfLine,
    logKernel: (a, x, alpha, beta) => a.sub(a.mul(alpha - 1, a.log(x)), a.mul(beta, x)),
  },
  inv_gamma: {
    args: ALPHA_BETA,
    support: halfLine,
    logKernel: (a, x, alpha, beta) => a.sub(a.mul(-alpha - 1, a.log(x)), a.div(beta, x)),
  },
  weibull: {
    args: [
      ["alpha", "positive"],
      ["sigma", "positive"],
    ],
    support: halfLine,
    logKernel: (a, x, alpha, sigma) => a.sub(a.mul(alpha - 1, a.log(x)), a.pow(a.mul(x, 1 / sigma), alpha)),
  },
  beta: {
    args: ALPHA_BETA,
    support: () => [0, 1],
    logKernel: (a, x, alpha, beta) => a.add(a.mul(alpha - 1, a.log(x)), a.mul(beta - 1, a.log(a.sub(1, x)))),
  },
  uniform: {
    args: [
      ["alpha", "real"],
      ["beta", "real"],
    ],
    support: (lower, upper) => [lower, upper],
    logKernel: (a, x) => a.mul(x, 0),
  },
} satisfies Record<string, Distribution>;

export type DistributionName = keyof typeof DISTRIBUTIONS;
