// Makes sums over rows shorter: over the histogram of what a term depends on, or over a triangular factor.
import type { Graph } from "./graph.ts";
import { distinctTuples } from "./indices.ts";
import { type Axis, ancestry, type Index, isFixed, type Node, type Program, rootsOf, SCALAR } from "./node.ts";
import { rewrite, rewritePrograms } from "./rewrite.ts";
import { shrinkSquares } from "./shrink-squares.ts";

/** One term of a sum, as scalar × fixed column × the factors that vary along the axis. */
interface Product {
  readonly scale: Node;
  readonly weight: Node;
  readonly factors: readonly Node[];
}

/** Below this, a loop's overhead outweighs its length. */
const SHORTEST_SHRUNK_AXIS = 32;

export function shrinkSums(g: Graph, programs: readonly Program[]): Program[] {
  const one = g.constant(1);
  const uses = new Map<Node, number>();
  for (const node of ancestry(rootsOf(programs))) {
    for (const arg of new Set(node.args)) uses.set(arg, (uses.get(arg) ?? 0) + 1);
  }

  function absorb(product: Product, node: Node): Product {
    if (node.axis === SCALAR) return { ...product, scale: g.mul(product.scale, node) };
    if (node.op === "neg") return absorb({ ...product, scale: g.neg(product.scale) }, node.args[0]);
    if (node.op === "mul") return node.args.reduce(absorb, product);
    if (node.stage === "data") return { ...product, weight: g.mul(product.weight, node) };
    return { ...product, factors: [...product.factors, node] };
  }

  function split(outer: Product, node: Node): Product[] {
    const product = absorb({ ...outer, factors: [] }, node);
    const [only] = product.factors;
    // A sum that is needed elsewhere is computed anyway, so splitting it would only add work.
    const isOpen =
      product.factors.length === 1 && (only.op === "add" || only.op === "sub") && (uses.get(only) ?? 1) < 2;
    if (!isOpen) return [product];
    const signed = only.op === "add" ? product : { ...product, scale: g.neg(product.scale) };
    return [...split(product, only.args[0]), ...split(signed, only.args[1])];
  }

  /** Rows that agree in all that `value` reads count once, with their weights added. */
  function overHistogram(weight: Node, value: Node, axis: Axis): Node | undefined {
    const isLeaf = (node: Node): boolean => node.axis !== axis || node.op === "gather" || node.op === "scatter";
    const leaves = ancestry([value], isLeaf).filter(
      (node) => node.axis === axis && (isLeaf(node) || !node.args.length),
    );
    const keys = leaves.map((leaf) => (leaf.op === "data" ? leaf.values : leaf.op === "gather" && leaf.index.values));
    if (!keys.every((key) => key !== false)) return undefined;
    const { index, moved } = histogram([...new Set(keys)], axis) ?? {};
    if (!index || !moved) return undefined;
    const shrunk = rewrite(g, [value], (node) => (leaves.includes(node) ? moved(node) : undefined), isLeaf)(value);
    return g.sum(g.mul(g.scatter(weight, index), shrunk), index.to);
  }

  type Histogram = { index: Index; moved: (leaf: Node) => Node };
  const histograms: { keys: readonly ArrayLike<number>[]; found?: Histogram }[] = [];
  function histogram(keys: readonly ArrayLike<number>[], axis: Axis): Histogram | undefined {
    const known = histograms.find(
      (old) => old.keys.length === keys.length && keys.every((key) => old.keys.includes(key)),
    );
    if (known) return known.found;
    const tuples = distinctTuples(keys, axis.size, axis.size / 2);
    const found = tuples && movedTo({ name: `distinct${histograms.length}`, size: tuples.firsts.length }, axis, tuples);
    histograms.push({ keys, found });
    return found;
  }

  function movedTo(to: Axis, from: Axis, { codes, firsts }: { codes: Int32Array; firsts: number[] }): Histogram {
    const data = new Map<Node, Node>();
    const indices = new Map<Index, Index>();
    const moved = (leaf: Node): Node => {
      if (leaf.op === "data" && !data.has(leaf)) {
        data.set(
          leaf,
          g.data(
            leaf.name,
            to,
            Float64Array.from(firsts, (row) => leaf.values[row]),
          ),
        );
      }
      if (leaf.op !== "gather") return data.get(leaf) as Node;
      if (!indices.has(leaf.index)) {
        indices.set(leaf.index, {
          from: to,
          to: leaf.index.to,
          values: Int32Array.from(firsts, (row) => leaf.index.values[row]),
        });
      }
      return g.gather(leaf.args[0], indices.get(leaf.index) as Index);
    };
    return { index: { from, to, values: codes }, moved };
  }

  function shrunk({ weight, factors }: Product, axis: Axis): Node | undefined {
    if (factors.length === 0) return g.sum(weight, axis);
    const isSquare = factors.length === 2 && factors[0] === factors[1];
    const squares = isSquare ? shrinkSquares(g, weight, factors[0]) : undefined;
    const value = factors.reduce((left, right) => g.mul(left, right));
    return squares ?? (isFixed(value) ? g.sum(g.mul(weight, value), axis) : overHistogram(weight, value, axis));
  }

  return rewritePrograms(g, programs, (node, [summand]) => {
    if (node.op !== "sum" || isFixed(node) || summand.axis.size < SHORTEST_SHRUNK_AXIS) return undefined;
    const short: Node[] = [];
    const longByScale = new Map<Node, Node>();
    for (const product of split({ scale: one, weight: one, factors: [] }, summand)) {
      const sum = shrunk(product, summand.axis);
      if (sum) short.push(g.mul(product.scale, sum));
      else {
        // Constant scales stay inside, so that their terms share one accumulator.
        const [inner, outer] = product.scale.op === "constant" ? [product.scale, one] : [one, product.scale];
        const term = g.mul(
          inner,
          product.factors.reduce((left, right) => g.mul(left, right), product.weight),
        );
        longByScale.set(outer, g.add(longByScale.get(outer) ?? 0, term));
      }
    }
    return g.total([...short, ...[...longByScale].map(([scale, terms]) => g.mul(scale, g.sum(terms, summand.axis)))]);
  });
}
