// What the level map needs for unpooled effects: a normal stand-in for their prior, and then the prior itself.
import { DISTRIBUTIONS, type Distribution } from "../families/prior-distributions.ts";
import type { Graph } from "../graph/graph.ts";
import type { Node } from "../graph/node.ts";
import { argumentOf, typicalMagnitude } from "../model/default-priors.ts";
import type { FixedEffect, Parameter } from "../model/model.ts";
import { spreadOf } from "../model/spread.ts";

/** In units of a large effect: wide enough for the data to decide alone. */
const WIDTH_OF_FLAT = 100;

/** Roughly the prior's centre and spread. Any values give the same posterior. */
export function normalStandIn({ each, values }: FixedEffect, unit: number): { location: number; scale: number } {
  const { prior, lower, upper } = each;
  if (prior.kind !== "distribution") {
    const { mean, sd } = spreadOf(values);
    return { location: 0, scale: (WIDTH_OF_FLAT * unit) / (Math.hypot(mean, sd) || 1) };
  }
  if (Number.isFinite(upper)) return { location: (lower + upper) / 2, scale: (upper - lower) / Math.sqrt(12) };
  if (Number.isFinite(lower)) return { location: typicalMagnitude(prior), scale: typicalMagnitude(prior) };
  return { location: argumentOf(prior, "mu") ?? 0, scale: argumentOf(prior, "sigma") ?? 1 };
}

/**
 * From an unbounded value, whose conditional SD is about `spread`, to one within the prior's bounds. It is nearly the
 * identity from a few SDs inside them. The log density holds the prior and this step's Jacobian.
 */
export function underPrior(g: Graph, each: Parameter, free: Node, spread: Node): { value: Node; logDensity: Node } {
  const { prior, lower, upper } = each;
  if (prior.kind !== "distribution") return { value: free, logDensity: g.constant(0) };
  const { logKernel }: Distribution = DISTRIBUTIONS[prior.name];
  if (lower === -Infinity) return { value: free, logDensity: logKernel(g, free, ...prior.args) };

  const above = g.div(g.sub(free, lower), spread);
  let [rise, logJacobian] = [g.softplus(above), g.neg(g.softplus(g.neg(above)))];
  if (upper < Infinity) {
    // The slope is logistic(above) − logistic(beyond), written as a product so that it never cancels.
    const width = g.div(upper - lower, spread);
    const beyond = g.sub(above, width);
    rise = g.sub(rise, g.softplus(beyond));
    logJacobian = g.add(g.sub(logJacobian, g.softplus(beyond)), g.log(g.neg(g.expm1(g.neg(width)))));
  }
  const value = g.add(lower, g.mul(spread, rise));
  return { value, logDensity: g.add(logKernel(g, value, ...prior.args), logJacobian) };
}
