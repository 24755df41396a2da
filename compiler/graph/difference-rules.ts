// How much each operation's result changes when its arguments do, written so that a small change keeps all its digits.
import type { Operation, Primitive, Special } from "../../core/algebra.ts";
import { gradient } from "./gradient.ts";
import type { Graph, Operand } from "./graph.ts";
import type { Node } from "./node.ts";
import { substitute } from "./rewrite.ts";

/** A value now, at the reference point, and their difference. */
export interface Moved {
  readonly value: Node;
  readonly reference: Node;
  readonly change: Node;
}

type Result = Omit<Moved, "change">;
type Rule = (g: Graph, result: Result, x: Moved, y: Moved, z: Moved) => Node;

/** Subtraction loses few digits once the change is as large as the values. */
const subtracted = (g: Graph, { value, reference }: Result): Node => g.sub(value, reference);
const isWithin = (g: Graph, { change }: Moved, reach: Operand): Node => g.less(g.abs(change), reach);

/** A rule in terms of expm1 of the argument's change. */
const byGrowth =
  (near: (g: Graph, start: Node, growth: Node) => Node): Rule =>
  (g, result, x) =>
    g.select(isWithin(g, x, 1), near(g, x.reference, g.expm1(x.change)), subtracted(g, result));

function logarithm(g: Graph, result: Result, change: Node, start: Node): Node {
  const share = g.div(change, start);
  return g.select(g.less(-0.5, share), g.log1p(share), subtracted(g, result));
}

/** At the reference point the other branch may have been taken, and this one may have had no value. */
function branch(g: Graph, result: Result, taken: Moved): Node {
  const gap = g.sub(taken.reference, result.reference);
  return g.select(g.lessEqual(g.abs(gap), 1), g.add(taken.change, gap), g.sub(taken.value, result.reference));
}

const exponential = byGrowth((g, start, growth) => g.mul(g.exp(start), growth));

/** These are rewritten as other operations first, or give truth values. */
type Ruleless = "min" | "max" | "abs" | "less" | "lessEqual" | "equal" | "and" | "or" | "not";

const RULES: Record<Exclude<Primitive, Ruleless>, Rule> & Partial<Record<Operation, Rule>> = {
  add: (g, _, x, y) => g.add(x.change, y.change),
  sub: (g, _, x, y) => g.sub(x.change, y.change),
  neg: (g, _, x) => g.neg(x.change),
  mul: (g, _, x, y) => g.add(g.mul(x.change, y.value), g.mul(x.reference, y.change)),
  div: (g, r, x, y) => g.div(g.sub(x.change, g.mul(r.reference, y.change)), y.value),
  floor: subtracted,
  sqrt(g, r, x) {
    const both = g.add(r.value, r.reference);
    return g.select(g.equal(both, 0), 0, g.div(x.change, both));
  },
  exp: exponential,
  expm1: exponential,
  log: (g, r, x) => logarithm(g, r, x.change, x.reference),
  log1p: (g, r, x) => logarithm(g, r, x.change, g.add(1, x.reference)),
  select: (g, r, test, yes, no) => g.select(test.value, branch(g, r, yes), branch(g, r, no)),
  softplus: byGrowth((g, start, growth) => g.log1p(g.mul(g.logistic(start), growth))),
  logistic: byGrowth((g, start, growth) => {
    const grown = g.mul(g.logistic(start), growth);
    return g.div(g.mul(g.logistic(g.neg(start)), grown), g.add(1, grown));
  }),
};

/** Gauss and Legendre's three-point rule on [0, 1]. */
const QUADRATURE = [
  { share: 0.5 - Math.sqrt(0.15), weight: 5 / 18 },
  { share: 0.5, weight: 8 / 18 },
  { share: 0.5 + Math.sqrt(0.15), weight: 5 / 18 },
];

type Reach = (g: Graph, start: Node) => Operand;

/** The change of an argument over which that rule is good to single precision. The gamma functions have a pole at 0. */
const towardZero: Reach = (g, start) => g.mul(0.2, g.abs(start));
const REACHES: Partial<Record<Special, Reach>> = {
  normalCdf: (g, start) => g.div(0.5, g.add(1, g.abs(start))),
  logNormalCdf: () => 0.5,
};

/** Any other special function integrates its own derivative along the change. */
function integrated(g: Graph, op: Special, result: Result, args: readonly Moved[]): Node {
  const vector = g.vector("arguments", "parameter");
  const standIns = args.map(() => g.input(vector, "argument"));
  const moving = [...args.keys()].filter((at) => args[at].value !== args[at].reference);
  const slopes = gradient(
    g,
    g.apply(op, standIns),
    moving.map((at) => standIns[at]),
  );
  const terms = QUADRATURE.flatMap(({ share, weight }) => {
    const point = new Map(args.map((arg, at) => [standIns[at], g.add(arg.reference, g.mul(share, arg.change))]));
    return moving.map((at, nth) => g.mul(g.mul(weight, args[at].change), substitute(g, slopes[nth], point)));
  });
  const isNear = moving
    .map((at) => isWithin(g, args[at], (REACHES[op] ?? towardZero)(g, args[at].reference)))
    .reduce((all, next) => g.and(all, next));
  return g.select(isNear, g.total(terms), subtracted(g, result));
}

export function changeOf(g: Graph, op: Operation, result: Result, args: readonly Moved[]): Node {
  return RULES[op]?.(g, result, args[0], args[1], args[2]) ?? integrated(g, op as Special, result, args);
}
