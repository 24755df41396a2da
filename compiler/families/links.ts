// Link functions: how a linear predictor becomes a family's parameter.
import type { Algebra } from "../../core/algebra.ts";

export interface Link {
  /** The range of the parameter. */
  readonly lower: number;
  readonly upper: number;
  readonly inverse: <T>(a: Algebra<T>, predictor: T) => T;
}

export const LINKS = {
  identity: { lower: -Infinity, upper: Infinity, inverse: (_, eta) => eta },
  log: { lower: 0, upper: Infinity, inverse: (a, eta) => a.exp(eta) },
  softplus: { lower: 0, upper: Infinity, inverse: (a, eta) => a.softplus(eta) },
  logit: { lower: 0, upper: 1, inverse: (a, eta) => a.logistic(eta) },
  probit: { lower: 0, upper: 1, inverse: (a, eta) => a.normalCdf(eta) },
  cloglog: { lower: 0, upper: 1, inverse: (a, eta) => a.neg(a.expm1(a.neg(a.exp(eta)))) },
} satisfies Record<string, Link>;

export type LinkName = keyof typeof LINKS;
