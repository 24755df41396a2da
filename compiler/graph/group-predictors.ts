// Moves the work of linear predictors from rows to group levels.
import { factorIndices } from "./factor-indices.ts";
import type { Graph } from "./graph.ts";
import { nesting, valuesByLevel } from "./indices.ts";
import { type LinearTerm, linearTerms } from "./linear-terms.ts";
import { ancestry, type Index, isFixed, type Node, type Program, rootsOf, SCALAR } from "./node.ts";
import { pairsOf, rewritePrograms } from "./rewrite.ts";

/**
 * A column that is constant within a group costs one product per level, and a population slope joins its group's
 * deviations. A weighted scatter of a predictor becomes products with scatters of fixed columns, which are hoisted.
 */
export function groupPredictors(g: Graph, programs: readonly Program[]): Program[] {
  const nodes = ancestry(rootsOf(programs));
  const gathers = nodes.flatMap((node) => (node.op === "gather" ? [node.index] : []));
  const populationColumns = nodes.flatMap((node) =>
    node.op === "dot" ? pairsOf(node.args).flatMap(([column, { axis }]) => (axis === SCALAR ? [column] : [])) : [],
  );
  const indices = [...new Set(gathers), ...factorIndices([...new Set(populationColumns)])].sort(
    (a, b) => a.to.size - b.to.size,
  );
  const one = g.constant(1);
  const levelColumns = new Map<Node, { column: Node; index: Index } | undefined>();
  // A rewritten predictor is no longer a dot, but the scatters above it still need its terms.
  const termsOfPredictor = new Map<Node, LinearTerm[]>();

  function levelColumn(column: Node): { column: Node; index: Index } | undefined {
    if (column.op !== "data" || levelColumns.has(column)) return levelColumns.get(column);
    for (const index of indices.filter(({ from, to }) => from === column.axis && 2 * to.size <= from.size)) {
      const values = valuesByLevel(column.values, index);
      if (values) return levelColumns.set(column, { column: g.data(column.name, index.to, values), index }).get(column);
    }
    levelColumns.set(column, undefined);
    return undefined;
  }

  function toLevels(term: LinearTerm, terms: readonly LinearTerm[]): LinearTerm {
    if (term.index) return term;
    const hosts = terms.flatMap((other) => (other.index && other.column === term.column ? [other.index] : []));
    if (hosts.length > 0) return { ...term, index: indices.find((index) => hosts.includes(index)) };
    const level = levelColumn(term.column);
    return level ? { column: one, coefficient: g.mul(level.column, term.coefficient), index: level.index } : term;
  }

  /** The order is always the same, so that predictors with the same first blocks share those partial sums. */
  function onRows(terms: readonly LinearTerm[]): Node {
    const products = [undefined, ...indices].flatMap((index) => {
      const byColumn = new Map<Node, Node>();
      for (const { column, coefficient } of terms.filter((term) => term.index === index)) {
        byColumn.set(column, g.add(byColumn.get(column) ?? 0, coefficient));
      }
      return [...byColumn].map(([column, sum]) => g.mul(column, index ? g.gather(sum, index) : sum));
    });
    return g.total(products);
  }

  function scattered(weight: Node, terms: readonly LinearTerm[], target: Index): Node {
    const hoisted = ({ column, coefficient, index }: LinearTerm): Node => {
      const levels = index ? g.gather(coefficient, nesting(target, index) as Index) : coefficient;
      return g.mul(levels, g.scatter(g.mul(weight, column), target));
    };
    if (terms.every(({ index }) => !index || nesting(target, index))) return g.total(terms.map(hoisted));
    const moved = terms.map((term) => toLevels(term, terms));
    const crossed = g.scatter(g.mul(weight, onRows(moved.filter(({ index }) => index !== target))), target);
    return g.total([crossed, ...moved.filter(({ index }) => index === target).map(hoisted)]);
  }

  return rewritePrograms(g, programs, (node, args) => {
    if (node.op === "dot") {
      const terms = node.axis === SCALAR ? undefined : linearTerms(g, g.rebuild(node, args));
      if (!terms) return undefined;
      const result = onRows(terms.map((term) => toLevels(term, terms)));
      termsOfPredictor.set(result, terms);
      return result;
    }
    if (node.op !== "scatter" || args[0].op !== "mul" || isFixed(node)) return undefined;
    const [weight, predictor] = isFixed(args[0].args[0]) ? args[0].args : args[0].args.toReversed();
    if (!isFixed(weight)) return undefined;
    const terms = predictor.axis === SCALAR ? linearTerms(g, predictor) : termsOfPredictor.get(predictor);
    return terms && scattered(weight, terms, node.index);
  });
}
