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

export interface Range {
  readonly lower: number;
  readonly upper: number;
}

/** The link maps onto its own range, which is then moved onto the parameter's `bounds`. */
export function inverseLink<T>(
  a: Algebra<T>,
  { link, bounds }: { readonly link: LinkName; readonly bounds?: Range },
  predictor: T,
): T {
  const value = LINKS[link].inverse(a, predictor);
  if (bounds === undefined) return value;
  const { lower, upper } = bounds;
  if (lower === -Infinity) return a.sub(upper, value);
  return a.add(lower, upper === Infinity ? value : a.mul(upper - lower, value));
}

/** What a link is applied to when its parameter has bounds, as in "nu − 1". */
export function rescaledText(parameter: string, bounds?: Range): string {
  if (bounds === undefined) return parameter;
  const { lower, upper } = bounds;
  if (lower === -Infinity) return `${upper} − ${parameter}`;
  const above = lower === 0 ? parameter : `${parameter} ${lower < 0 ? "+" : "−"} ${Math.abs(lower)}`;
  return upper === Infinity ? above : `${lower === 0 ? above : `(${above})`}/${upper - lower}`;
}
