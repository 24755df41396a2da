// Reads a value as a sum of fixed columns times coefficients, where it is one.
import type { Graph } from "./graph.ts";
import { type Index, isFixed, type Node, SCALAR } from "./node.ts";
import { pairsOf } from "./rewrite.ts";

/** column × coefficient, where the coefficient is a scalar or lies on the levels of `index`. */
export interface LinearTerm {
  readonly column: Node;
  readonly coefficient: Node;
  readonly index?: Index;
}

function termOf(column: Node, coefficient: Node): LinearTerm | undefined {
  if (!isFixed(column)) return undefined;
  if (coefficient.op === "gather") return { column, coefficient: coefficient.args[0], index: coefficient.index };
  return coefficient.axis === SCALAR ? { column, coefficient } : undefined;
}

export function linearTerms(g: Graph, node: Node): LinearTerm[] | undefined {
  if (node.axis === SCALAR) return [{ column: g.constant(1), coefficient: node }];
  if (node.op === "dot") {
    const terms = pairsOf(node.args).map(([column, coefficient]) => termOf(column, coefficient));
    return terms.every((term) => term !== undefined) ? terms : undefined;
  }
  if (isFixed(node)) return [{ column: node, coefficient: g.constant(1) }];
  if (node.op !== "add" && node.op !== "sub") return undefined;
  const [left, right] = node.args.map((arg) => linearTerms(g, arg));
  const sign = node.op === "add" ? 1 : -1;
  return left && right && [...left, ...right.map((term) => ({ ...term, coefficient: g.mul(sign, term.coefficient) }))];
}
