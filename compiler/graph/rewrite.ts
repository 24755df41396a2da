// Rebuilding a graph from its leaves upward, which every pass does.
import type { Special } from "../../core/algebra.ts";
import { SPECIALS } from "../../core/special.ts";
import type { Graph } from "./graph.ts";
import { ancestry, type Node, type Program, rootsOf } from "./node.ts";

/** Gives a node's replacement from its already rewritten arguments, or nothing to keep its operation. */
export type Replace = (node: Node, args: readonly Node[]) => Node | undefined;

/** Returns the way from each root to its rewritten form. Nodes that `stopsAt` accepts keep their arguments. */
export function rewrite(
  g: Graph,
  roots: Iterable<Node>,
  replace: Replace,
  stopsAt?: (node: Node) => boolean,
): (root: Node) => Node {
  const rewritten = new Map<Node, Node>();
  const lookUp = (node: Node): Node => rewritten.get(node) ?? node;
  for (const node of ancestry(roots, stopsAt)) {
    const args = stopsAt?.(node) ? node.args : node.args.map(lookUp);
    const result = replace(node, args) ?? g.rebuild(node, args);
    if (result !== node) rewritten.set(node, result);
  }
  return lookUp;
}

export function rewritePrograms(g: Graph, programs: readonly Program[], replace: Replace): Program[] {
  const lookUp = rewrite(g, rootsOf(programs), replace);
  return programs.map(({ name, outputs }) => ({
    name,
    outputs: outputs.map(({ axis, node }) => ({ axis, node: lookUp(node) })),
  }));
}

export function substitute(g: Graph, root: Node, replacements: ReadonlyMap<Node, Node>): Node {
  return rewrite(g, [root], (node) => replacements.get(node))(root);
}

export function pairsOf(args: readonly Node[]): [Node, Node][] {
  return Array.from({ length: args.length / 2 }, (_, pair) => [args[2 * pair], args[2 * pair + 1]]);
}

/** Leaves only the primitive operations, which is all that a back end knows. */
export function expandToPrimitives(g: Graph, programs: readonly Program[]): Program[] {
  return rewritePrograms(g, programs, (node, args) => {
    if (node.op === "dot") return g.total(pairsOf(args).map(([a, b]) => g.mul(a, b)));
    return node.op in SPECIALS ? SPECIALS[node.op as Special](g, ...args) : undefined;
  });
}
