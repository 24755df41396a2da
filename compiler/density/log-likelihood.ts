// A family's log density as a node.
import type { FamilySpec } from "../../grammar/spec.ts";
import type { Graph } from "../graph/graph.ts";
import type { Node } from "../graph/node.ts";
import { symbolicLaw } from "./family-expression.ts";

/** `bindings` hold `y`, the family's parameters and its data arguments. */
export function logLikelihood(g: Graph, family: FamilySpec, bindings: ReadonlyMap<string, Node>): Node {
  const y = bindings.get("y") as Node;
  const { categories } = family;
  // Halfway between categories, rounding cannot move a row across.
  const response = categories
    ? g.total([1, ...categories.slice(1).map((next, at) => g.less((categories[at] + next) / 2, y))])
    : y;
  const constant = (value: number): Node => g.constant(value);
  return g.real(symbolicLaw({ algebra: g, constant, whole: family, bindings, response }).logDensity(response));
}
