// Local rewrites, applied as each node is made. They save work, and keep densities finite at extreme predictors.
import type { Operation } from "../../core/algebra.ts";
import type { Graph } from "./graph.ts";
import { isConstant, isFixed, type Node, SCALAR } from "./node.ts";

type Rule = (g: Graph, x: Node, y: Node, z: Node) => Node | undefined;

const LARGEST_UNROLLED_POWER = 16;

/** 1 − x, where x is a probability whose complement can be computed without rounding to 0. */
function complement(g: Graph, x: Node): Node | undefined {
  return x.op === "logistic" || x.op === "normalCdf" ? g.apply(x.op, [g.neg(x.args[0])]) : undefined;
}

function power(g: Graph, x: Node, exponent: number): Node | undefined {
  if (exponent === 0) return g.constant(1);
  if (exponent === 0.5) return g.sqrt(x);
  if (!Number.isInteger(exponent) || Math.abs(exponent) > LARGEST_UNROLLED_POWER) return undefined;
  if (exponent < 0) return g.div(1, g.pow(x, -exponent));
  const half = g.pow(x, exponent >> 1);
  return g.mul(g.mul(half, half), exponent % 2 ? x : 1);
}

// Negations move outward, where an addition absorbs them. A commutative operation has its constant on the left.
const RULES: Partial<Record<Operation, Rule>> = {
  add(g, x, y) {
    if (isConstant(x, 0)) return y;
    if (y.op === "neg") return g.sub(x, y.args[0]);
    if (x.op === "neg") return g.sub(y, x.args[0]);
    return isConstant(x, 1) && y.op === "expm1" ? g.exp(y.args[0]) : undefined;
  },
  sub(g, x, y) {
    if (isConstant(y, 0)) return x;
    if (isConstant(x, 0)) return g.neg(y);
    if (x === y) return g.constant(0);
    if (y.op === "neg") return g.add(x, y.args[0]);
    if (x.op === "neg") return g.neg(g.add(x.args[0], y));
    return isConstant(x, 1) ? complement(g, y) : undefined;
  },
  mul(g, x, y) {
    if (isConstant(x, 0)) return x;
    if (isConstant(x, 1)) return y;
    if (isConstant(x, -1)) return g.neg(y);
    if (x.op === "neg") return g.neg(g.mul(x.args[0], y));
    if (y.op === "neg") return g.neg(g.mul(x, y.args[0]));
    const isScaledAgain = x.op === "constant" && y.op === "mul" && y.args[0].op === "constant";
    return isScaledAgain ? g.mul(g.mul(x, y.args[0]), y.args[1]) : undefined;
  },
  div(g, x, y) {
    if (isConstant(x, 0)) return x;
    if (x.op === "neg") return g.neg(g.div(x.args[0], y));
    if (y.op === "neg") return g.neg(g.div(x, y.args[0]));
    const isDivisorHoisted = (y.axis === SCALAR && x.axis !== SCALAR) || (isFixed(y) && !isFixed(x));
    return isDivisorHoisted ? g.mul(x, g.div(1, y)) : undefined;
  },
  neg: (_, x) => (x.op === "neg" ? x.args[0] : undefined),
  abs: (g, x) => (x.op === "neg" ? g.abs(x.args[0]) : undefined),
  pow: (g, x, y) => (y.op === "constant" ? power(g, x, y.value) : undefined),
  log(g, x) {
    if (x.op === "exp") return x.args[0];
    if (x.op === "logistic") return g.neg(g.softplus(g.neg(x.args[0])));
    if (x.op === "normalCdf") return g.logNormalCdf(x.args[0]);
    if (x.op === "sub" && isConstant(x.args[0], 1)) return g.log1p(g.neg(x.args[1]));
    return x.op === "add" && isConstant(x.args[0], 1) ? g.log1p(x.args[1]) : undefined;
  },
  log1p(g, x) {
    if (x.op === "expm1") return x.args[0];
    const rest = x.op === "neg" ? complement(g, x.args[0]) : undefined;
    return rest && g.log(rest);
  },
  select(_, test, yes, no) {
    if (test.op === "constant") return test.value ? yes : no;
    return yes === no ? yes : undefined;
  },
  and: (_, x, y) => (x === y || x.op === "constant" ? (isConstant(x, 0) ? x : y) : undefined),
  or: (_, x, y) => (x === y || x.op === "constant" ? (isConstant(x, 0) ? y : x) : undefined),
  not: (_, x) => (x.op === "not" ? x.args[0] : undefined),
};

/** A better node for this operation, if a rule knows one. */
export function simplify(g: Graph, op: Operation, args: readonly Node[]): Node | undefined {
  return RULES[op]?.(g, args[0], args[1], args[2]);
}
