// Reverse-mode differentiation, from a graph to a graph.
import type { Operation } from "../../core/algebra.ts";
import { HALF_LOG_TWO_PI } from "../../core/special.ts";
import type { Graph, Operand } from "./graph.ts";
import { ancestry, type Node, SCALAR } from "./node.ts";

/** The derivative of `result` in each argument. A rule is only asked for the arguments that need it. */
type Partial = (g: Graph, result: Node, x: Node, y: Node) => Operand;

const logNormalDensity = (g: Graph, x: Node): Node => g.sub(g.mul(-0.5, g.mul(x, x)), HALF_LOG_TWO_PI);
const firstIfLess: readonly Partial[] = [(g, _, x, y) => g.less(x, y), (g, _, x, y) => g.not(g.less(x, y))];

export const PARTIALS: Record<Exclude<Operation, "select">, readonly Partial[]> = {
  add: [() => 1, () => 1],
  sub: [() => 1, () => -1],
  mul: [(_g, _r, _x, y) => y, (_g, _r, x) => x],
  div: [(g, _r, _x, y) => g.div(1, y), (g, r, _x, y) => g.neg(g.mul(r, g.div(1, y)))],
  min: firstIfLess,
  max: firstIfLess.toReversed(),
  neg: [() => -1],
  abs: [(g, _, x) => g.select(g.less(x, 0), -1, 1)],
  floor: [],
  sqrt: [(g, r) => g.mul(0.5, g.div(1, r))],
  exp: [(_, r) => r],
  expm1: [(g, _, x) => g.exp(x)],
  log: [(g, _, x) => g.div(1, x)],
  log1p: [(g, _, x) => g.div(1, g.add(1, x))],
  less: [],
  lessEqual: [],
  equal: [],
  and: [],
  or: [],
  not: [],
  pow: [(g, _, x, y) => g.mul(y, g.pow(x, g.sub(y, 1))), (g, r, x) => g.select(g.equal(x, 0), 0, g.mul(r, g.log(x)))],
  softplus: [(g, _, x) => g.logistic(x)],
  logistic: [(g, r, x) => g.mul(r, g.logistic(g.neg(x)))],
  lgamma: [(g, _, x) => g.digamma(x)],
  digamma: [(g, _, x) => g.trigamma(x)],
  trigamma: [
    () => {
      throw new Error("A third derivative of lgamma was asked for");
    },
  ],
  logRising: [(g, _, x, n) => g.digammaRise(x, n), (g, _, x, n) => g.digamma(g.add(x, n))],
  digammaRise: [(g, _, x, n) => g.sub(g.trigamma(g.add(x, n)), g.trigamma(x)), (g, _, x, n) => g.trigamma(g.add(x, n))],
  normalCdf: [(g, _, x) => g.exp(logNormalDensity(g, x))],
  logNormalCdf: [(g, r, x) => g.exp(g.sub(logNormalDensity(g, x), r))],
};

/**
 * A node's adjoint, as parts that each apply under a condition. A condition stays outside the products, and a scalar
 * takes over whether it holds anywhere, so that a NaN in a branch not taken never reaches the gradient.
 */
type Adjoint = Map<Node, Node>;

/** The derivatives of the scalar `output`. One that is equal all along its input's axis comes back as a scalar. */
export function gradient(g: Graph, output: Node, inputs: readonly Node[]): Node[] {
  const always = g.constant(1);
  const nodes = ancestry([output]);
  const varying = new Set(inputs);
  for (const node of nodes) if (node.type === "real" && node.args.some((arg) => varying.has(arg))) varying.add(node);

  const adjoints = new Map<Node, Adjoint>([[output, new Map([[always, always]])]]);
  const resolve = (node: Node): Node =>
    g.total([...(adjoints.get(node) ?? [])].map(([condition, value]) => g.select(condition, value, 0)));

  function contribute(target: Node, condition: Node, value: Node): void {
    const adjoint = adjoints.get(target) ?? new Map();
    adjoints.set(target, adjoint.set(condition, g.add(adjoint.get(condition) ?? 0, value)));
  }

  // A scalar's contributions from one axis are added before they are summed, which saves an accumulator for each.
  const broadcasts = new Map<Node, Map<Node["axis"], Node>>();
  function pass(node: Node, arg: Node, condition: Node, value: Node): void {
    if (arg.axis === node.axis) {
      contribute(arg, condition, value);
    } else if (condition === always) {
      const byAxis = broadcasts.get(arg) ?? new Map();
      broadcasts.set(arg, byAxis.set(node.axis, g.add(byAxis.get(node.axis) ?? 0, value)));
    } else {
      const isEverTaken = condition.axis === SCALAR ? condition : g.less(0, g.sum(g.real(condition), node.axis));
      contribute(arg, isEverTaken, g.sum(g.select(condition, value, 0), node.axis));
    }
  }

  function propagate(node: Node, position: number, condition: Node, value: Node): void {
    const arg = node.args[position];
    if (node.op === "dot") pass(node, arg, condition, g.mul(value, node.args[position ^ 1]));
    else if (node.op === "select") {
      pass(node, arg, g.and(condition, position === 1 ? node.args[0] : g.not(node.args[0])), value);
    } else {
      const partial = PARTIALS[node.op as keyof typeof PARTIALS][position];
      if (partial) pass(node, arg, condition, g.mul(value, partial(g, node, node.args[0], node.args[1])));
    }
  }

  for (const node of nodes.reverse()) {
    if (node.axis === SCALAR) {
      for (const [axis, value] of broadcasts.get(node) ?? []) contribute(node, always, g.sum(value, axis));
    }
    const adjoint = adjoints.get(node);
    if (!adjoint || !varying.has(node)) continue;
    if (node.op === "sum") contribute(node.args[0], always, resolve(node));
    else if (node.op === "gather") contribute(node.args[0], always, g.scatter(resolve(node), node.index));
    else if (node.op === "scatter") contribute(node.args[0], always, g.gather(resolve(node), node.index));
    else {
      // A node is finite wherever any of its parts applies, so they go on as one. Apart, they would multiply at each branch.
      const conditions = [...adjoint.keys()].sort((a, b) => a.id - b.id);
      const condition = conditions.reduce((any, next) => g.or(any, next));
      const value = conditions.length > 1 ? resolve(node) : (adjoint.get(condition) as Node);
      node.args.forEach((arg, position) => {
        if (varying.has(arg)) propagate(node, position, condition, value);
      });
    }
  }
  return inputs.map(resolve);
}
