// The quantile function of any prior within its parameter's bounds, from its density alone.
import { numbers } from "../../core/numbers.ts";
import { integrate } from "../../core/quadrature.ts";
import type { Parameter } from "../model/model.ts";
import { DISTRIBUTIONS, type Distribution } from "./prior-distributions.ts";

/** A flat prior needs two finite bounds. */
export function priorQuantile({ prior, lower, upper }: Omit<Parameter, "name">): (p: number) => number {
  if (prior.kind === "constant") return () => prior.value;
  if (prior.kind === "flat") return (p) => lower + p * (upper - lower);
  const { logKernel }: Distribution = DISTRIBUTIONS[prior.name];
  return integrate((x) => logKernel(numbers, x, ...prior.args), lower, upper).quantile;
}
