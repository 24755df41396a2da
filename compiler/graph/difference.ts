// Rewrites a value as its change since position 0. The values there are hoisted, so the host works them out in double
// precision, and single precision is then enough for the rest.
import { changeOf, type Moved } from "./difference-rules.ts";
import type { Graph } from "./graph.ts";
import { ancestry, isFixed, type Node } from "./node.ts";
import { pairsOf } from "./rewrite.ts";

const ALWAYS_POSITIVE = new Set<Node["op"]>(["exp", "sqrt", "softplus", "logistic", "normalCdf"]);
const KEEPS_SIGN = new Set<Node["op"]>(["add", "mul", "div", "gather", "scatter", "sum"]);
const CAN_CANCEL = new Set<Node["op"]>(["add", "sub", "scatter", "sum"]);

/** The same value from operations that have a difference rule, if its own has none. */
function spelledOut(g: Graph, { op, args }: Node): Node | undefined {
  const [x, y] = args;
  if (op === "dot") return g.total(pairsOf(args).map(([a, b]) => g.mul(a, b)));
  if (op === "pow") return g.exp(g.mul(y, g.log(x)));
  if (op === "abs") return g.select(g.less(x, 0), g.neg(x), x);
  if (op === "min") return g.select(g.less(x, y), x, y);
  return op === "max" ? g.select(g.less(x, y), y, x) : undefined;
}

/** What `root` needs wherever the position is. All else may have no value at the reference point. */
function alwaysNeeded(root: Node): Set<Node> {
  const found = new Set([root]);
  for (const { op, args } of found)
    for (const arg of op === "select" && !isFixed(args[0]) ? [args[0]] : args) found.add(arg);
  return found;
}

/** The moved form of `root` and of each real value below it that depends on the position. */
export function differences(g: Graph, root: Node): ReadonlyMap<Node, Moved> {
  const zero = g.constant(0);
  const needed = alwaysNeeded(root);
  const moved = new Map<Node, Moved>();
  const signs = new Map<Node, boolean>();

  function isNeverNegative(node: Node): boolean {
    if (node.op === "constant") return node.value >= 0;
    if (!signs.has(node)) {
      const { op, args } = node;
      const isEven = ALWAYS_POSITIVE.has(op) || (op === "mul" && args[0] === args[1]);
      const holds = node.op === "data" ? node.values.every((value) => value >= 0) : isEven;
      signs.set(node, holds || (KEEPS_SIGN.has(op) && args.every(isNeverNegative)));
    }
    return signs.get(node) as boolean;
  }

  function changeAcrossAxes(node: Node, change: Node): Node | undefined {
    if (node.op === "gather") return g.gather(change, node.index);
    if (node.op === "scatter") return g.scatter(change, node.index);
    return node.op === "sum" ? g.sum(change, node.args[0].axis) : undefined;
  }

  function move(node: Node, isNeeded: boolean): Moved {
    if (node.op === "input") return { value: node, reference: zero, change: node };
    const other = spelledOut(g, node);
    if (other) return movedOf(other, isNeeded && node.op === "dot");
    const args = node.args.map((arg) => movedOf(arg, false));
    const [value, reference] = (["value", "reference"] as const).map((key) =>
      g.rebuild(
        node,
        args.map((arg) => arg[key]),
      ),
    );
    if (node.type === "boolean") return { value, reference, change: zero };
    const change = changeAcrossAxes(node, args[0].change) ?? changeOf(g, node.op as "add", { value, reference }, args);
    // A residual or a predictor can be far smaller than its terms, whose rounding errors it would inherit.
    const isRebuilt = isNeeded && CAN_CANCEL.has(node.op) && !isNeverNegative(node);
    return { value: isRebuilt ? g.add(reference, change) : value, reference, change };
  }

  function movedOf(node: Node, isNeeded: boolean): Moved {
    if (isFixed(node)) return { value: node, reference: node, change: zero };
    if (!moved.has(node)) moved.set(node, move(node, isNeeded));
    return moved.get(node) as Moved;
  }

  // In this order the recursion stays shallow.
  const own = ancestry([root]).map((node) => [node, movedOf(node, needed.has(node))] as const);
  return new Map(own.filter(([node]) => node === root || (node.type === "real" && !isFixed(node))));
}
