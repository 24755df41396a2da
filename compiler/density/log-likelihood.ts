// A family's log density as a node.
import type { FamilySpec } from "../../grammar/spec.ts";
import type { Graph } from "../graph/graph.ts";
import type { Node } from "../graph/node.ts";
import { familyFunction } from "./family-expression.ts";

/** `bindings` hold `y`, the family's parameters and its data arguments. */
export function logLikelihood(g: Graph, family: FamilySpec, bindings: ReadonlyMap<string, Node>): Node {
  const setting = { algebra: g, constant: (value: number) => g.constant(value) };
  return g.real(familyFunction(family, family.logDensity, [...bindings.keys()], setting)([...bindings.values()]));
}
