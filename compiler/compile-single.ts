// The kernels that a device runs in single precision: a posterior's gradient, and its change in log density.
import type { Compiled } from "./compile.ts";
import { differences } from "./graph/difference.ts";
import type { Moved } from "./graph/difference-rules.ts";
import type { Graph } from "./graph/graph.ts";
import { isFixed, type Node, type Program, SCALAR } from "./graph/node.ts";
import { expandToPrimitives, rewritePrograms } from "./graph/rewrite.ts";
import { fuse } from "./kernel/fuse.ts";
import type { Kernels } from "./kernel/kernel.ts";

/** Only numbers are hoisted. As one, a test of fixed values is decided before they are rounded. */
function withTestsHoisted(g: Graph, programs: readonly Program[]): Program[] {
  const hoisted = (arg: Node): Node => (arg.type === "boolean" && isFixed(arg) ? g.less(0, g.real(arg)) : arg);
  return rewritePrograms(g, programs, (node, args) => (isFixed(node) ? undefined : g.rebuild(node, args.map(hoisted))));
}

/**
 * The program `gradient` has no log density, since a trajectory needs that only at its end. The program `change` gives
 * the log density less that at position 0.
 */
export function compileSingle({ posterior, simplified, gradient }: Compiled): Kernels {
  const { g, position, reference } = posterior;
  const logDensity = simplified.outputs[0].node;
  const moved = differences(g, logDensity);
  const slopes = { name: "gradient", outputs: gradient.outputs.slice(0, -1) };
  const programs = [
    ...rewritePrograms(g, [slopes], (node) => moved.get(node)?.value),
    { name: "change", outputs: [{ axis: SCALAR, node: (moved.get(logDensity) as Moved).change }] },
  ];
  const keptAxes = new Set([SCALAR, ...position.inputs.map(({ axis }) => axis)]);
  // A number for each row and chain would cost more to store than to work out again.
  return fuse(withTestsHoisted(g, expandToPrimitives(g, programs)), [position, reference], (axis) =>
    keptAxes.has(axis),
  );
}
