// Poisson masses in the saddle-point form (Loader 2000). The usual k log(rate) − rate − log k! has no digits left at 10¹⁵.
import { numbers } from "./numbers.ts";
import { HALF_LOG_TWO_PI } from "./special.ts";

/** log(1 + t) − t, without the cancellation at small t. */
export function log1pExcess(t: number): number {
  if (Math.abs(t) > 1e-3) return Math.log1p(t) - t;
  return t * t * (-1 / 2 + t * (1 / 3 + t * (-1 / 4 + t * (1 / 5 - t / 6))));
}

/** log k! − (k log k − k), for any k above 0. */
export function logFactorialExcess(k: number): number {
  if (k < 20) return numbers.lgamma(k + 1) - k * Math.log(k) + k;
  const r = 1 / (k * k);
  return HALF_LOG_TWO_PI + 0.5 * Math.log(k) + (1 / 12 - r * (1 / 360 - r * (1 / 1260 - r / 1680))) / k;
}

/** `k` need not be whole. */
export function logPoissonMass(k: number, rate: number): number {
  if (k === 0) return -rate;
  const t = (k - rate) / rate;
  const deviance =
    Math.abs(t) < 0.5 ? k * log1pExcess(t) + (k - rate) * t : k * (Math.log(k) - Math.log(rate)) - (k - rate);
  return -deviance - logFactorialExcess(k);
}
