// Forward-mode differentiation of element-wise nodes. It suits second derivatives in a few inputs: reverse mode splits
// an adjoint by the branches that lead to it, and in a density with many branches those splits multiply.
import { PARTIALS } from "./gradient.ts";
import type { Graph } from "./graph.ts";
import { ancestry, type Node } from "./node.ts";

/** The derivative of each of `outputs` in `input`, position by position. */
export function tangents(g: Graph, outputs: readonly Node[], input: Node): Node[] {
  const zero = g.constant(0);
  const known = new Map([[input, g.constant(1)]]);
  const of = (node: Node): Node => known.get(node) ?? zero;
  for (const node of ancestry(outputs)) {
    const { op, args } = node;
    if (node.type !== "real" || !args.some((arg) => of(arg) !== zero)) continue;
    if (op === "select") {
      known.set(node, g.select(args[0], of(args[1]), of(args[2])));
      continue;
    }
    const partials = PARTIALS[op as keyof typeof PARTIALS];
    if (!partials) throw new TypeError(`${op} is not element-wise`);
    const parts = partials.map((partial, at) =>
      of(args[at]) === zero ? zero : g.mul(of(args[at]), partial(g, node, args[0], args[1])),
    );
    known.set(node, g.total(parts));
  }
  return outputs.map(of);
}
