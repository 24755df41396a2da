// Maps standard normal coordinates to each group level's effects, through a normal approximation of their conditional
// posterior (Tan 2021; Osmundsen, Kleppe and Liesenfeld 2021). It is a change of variables, so the posterior is exact
// whatever the approximation. With no curvature it is the non-centred form.
import type { Graph } from "../graph/graph.ts";
import { nesting } from "../graph/indices.ts";
import { type Index, isConstant, type Node } from "../graph/node.ts";
import { inMappingOrder } from "./block-order.ts";
import {
  type Cholesky,
  cholesky,
  inner,
  type Matrix,
  matrix,
  solveLower,
  solveUpper,
  times,
  transposed,
} from "./matrix.ts";
import type { Periods } from "./periods.ts";
import { type Partner, withSharedShift } from "./shared-shift.ts";

/** column × coefficient, in a linear predictor. */
export type Pair = readonly [Node, Node];

export interface MappedBlock {
  readonly index: Index;
  readonly looseness: number;
  /** The effects' columns on the rows. */
  readonly columns: readonly Node[];
  /** A square L whose LLᵀ is the effects' covariance. It need not be triangular. */
  readonly covarianceFactor: Matrix;
  readonly coordinates: readonly Node[];
  /** The effects at the reference point. */
  readonly heldEffects: readonly Node[];
  /** For effects that follow each other in time. The factor is then that of independent ones with as loose a mean. */
  readonly periods?: Periods;
  /**
   * For unpooled effects, whose diagonal covariance only stands in for their prior: an effect and its log density, from
   * its value under the stand-in and its conditional SD. All effects are measured from the stand-in's mean.
   */
  readonly underPrior?: (at: number, free: Node, spread: Node) => { value: Node; logDensity: Node };
}

/** Each row's log likelihood as scale·(linear·η − ½·weight·η²). Only the scale moves between steps. */
export interface Quadratic {
  readonly weight: Node;
  readonly linear: Node;
  readonly scale: Node;
}

/** The terms −½uᵀ·curvature·u + slopeᵀu of a log density, on some block's levels. */
interface Information {
  readonly curvature: Matrix;
  readonly slope: readonly Node[];
}

/** Only an uncorrelated block can be this wide. Its effects are mapped one by one, at a cost linear in their number. */
const WIDEST_JOINT_MAP = 20;
/** Longer products of a factor's diagonal could underflow in single precision. */
const FACTORS_PER_LOG = 4;

export const pairsOf = (g: Graph, block: MappedBlock, effects: readonly Node[]): Pair[] =>
  block.columns.map((column, at) => [column, g.gather(effects[at], block.index)]);

const isWide = ({ columns }: MappedBlock): boolean => columns.length > WIDEST_JOINT_MAP;

/**
 * A wide block's intercept overlaps all its other effects, so it is mapped as their parent. For a factor, whose columns
 * do not overlap each other, that is as good as the joint map.
 */
function partsOf(block: MappedBlock): MappedBlock[] {
  if (!isWide(block) || !isConstant(block.columns[0], 1)) return [block];
  const part = (from: number, to?: number): MappedBlock => ({
    ...block,
    columns: block.columns.slice(from, to),
    covarianceFactor: block.covarianceFactor.slice(from, to).map((row) => row.slice(from, to)),
    coordinates: block.coordinates.slice(from, to),
    heldEffects: block.heldEffects.slice(from, to),
  });
  return [part(0, 1), part(1)];
}

/** The block, then later blocks of which each is nested in the one before. Only the last can be wide. */
function nestedChain(block: MappedBlock, later: readonly MappedBlock[]): MappedBlock[] {
  const chain = [block];
  for (const next of later) {
    const last = chain[chain.length - 1];
    if (!isWide(last) && !next.periods && nesting(next.index, last.index)) chain.push(next);
  }
  return chain;
}

/** Between two pooled blocks the trade is about as small as the data's own uncertainty, and is left to the metric. */
function partnersOf(g: Graph, block: MappedBlock, crossed: readonly MappedBlock[]): Partner[] {
  const one = g.constant(1);
  const hasIntercept = ({ columns }: MappedBlock): boolean => isConstant(columns[0], 1);
  return crossed
    .filter(
      (other) => hasIntercept(block) && hasIntercept(other) && (block.underPrior ?? other.underPrior ?? other.periods),
    )
    .map(({ index, covarianceFactor: [first], heldEffects: [held], periods }) => ({
      index,
      variance: inner(g, first, first),
      held: periods ? g.div(periods.product(one, held), periods.product(one, one)) : held,
    }));
}

/** The factor R of I + LᵀHL, and R⁻¹Lᵀ as a function. */
function whitened(
  g: Graph,
  factor: Matrix,
  curvature: Matrix,
): { root: Cholesky; apply(vector: readonly Node[]): Node[] } {
  const columns = transposed(factor);
  const bent = columns.map((column) => times(g, curvature, column));
  const root = cholesky(g, factor.length, (row, column) =>
    g.add(row === column ? 1 : 0, inner(g, columns[row], bent[column])),
  );
  return { root, apply: (vector) => solveLower(g, root, times(g, columns, vector)) };
}

/**
 * What the rows say about the first block of a nested chain, once the others are integrated out from the finest up.
 * `slopeOf(column, index)` gives the slope for one column, before any of that.
 */
function marginalInformation(
  g: Graph,
  chain: readonly MappedBlock[],
  { weight, scale }: Quadratic,
  slopeOf: (column: Node, index: Index) => Node,
): Information {
  const columns = chain.flatMap((block) => block.columns);
  const zero = g.constant(0);
  // What the finer blocks have explained already, on the current block's levels.
  let explained: Information = {
    curvature: matrix(columns.length, columns.length, () => zero),
    slope: columns.map(() => zero),
  };
  for (let depth = chain.length - 1, end = columns.length; ; end -= chain[depth--].columns.length) {
    const block = chain[depth];
    const { index, columns: own, covarianceFactor, heldEffects } = block;
    const start = end - own.length;
    const { curvature: lost, slope: lostSlope } = explained;
    const between = (a: number, b: number): Node => {
      if (a !== b && b >= start && isWide(block)) return zero;
      return g.sub(g.mul(scale, g.scatter(g.mul(weight, g.mul(columns[a], columns[b])), index)), lost[a][b]);
    };
    const curvature = matrix(own.length, own.length, (a, b) => between(start + a, start + b));
    // Each effect of a wide block holds the others at the reference point, or all would explain the same residual.
    const held = isWide(block) ? g.dot(pairsOf(g, block, heldEffects)) : undefined;
    const slope = own.map((column, a) => {
      const others = held ? g.sub(held, g.mul(column, g.gather(heldEffects[a], index))) : undefined;
      const taken = others ? g.scatter(g.mul(g.mul(weight, column), others), index) : zero;
      return g.sub(g.mul(scale, g.sub(slopeOf(column, index), taken)), lostSlope[start + a]);
    });
    if (depth === 0) return { curvature, slope };

    const { apply } = whitened(g, covarianceFactor, curvature);
    const links = matrix(start, own.length, (coarse, a) => between(start + a, coarse)).map(apply);
    const pull = apply(slope);
    const up = nesting(index, chain[depth - 1].index) as Index;
    explained = {
      curvature: matrix(start, start, (a, b) => g.scatter(g.add(lost[a][b], inner(g, links[a], links[b])), up)),
      slope: links.map((link, a) => g.scatter(g.add(lostSlope[a], inner(g, link, pull)), up)),
    };
  }
}

/**
 * Each block's effects, and their log density with the map's Jacobian. Each block sees the
 * earlier ones at their current values, integrates out those nested in it, and holds the rest at the reference point.
 */
export function mapBlocks(
  g: Graph,
  blocks: readonly MappedBlock[],
  population: readonly Pair[],
  quadratic: Quadratic,
): { effects: Node[][]; logDensity: Node } {
  const parts = blocks.map(partsOf);
  const order = inMappingOrder(parts.flat());
  const effects = new Map<MappedBlock, Node[]>();
  const known = [...population];
  const logDensities: Node[] = [];
  function settle(block: MappedBlock, own: Node[], logDensity: Node): void {
    effects.set(block, own);
    known.push(...pairsOf(g, block, own));
    logDensities.push(logDensity);
  }
  for (const [rank, block] of order.entries()) {
    const later = order.slice(rank + 1);
    const chain = nestedChain(block, later);
    const crossed = later.filter((other) => !chain.includes(other));
    const held = g.dot(crossed.flatMap((other) => pairsOf(g, other, other.heldEffects)));
    const residual = g.sub(quadratic.linear, g.mul(quadratic.weight, held));
    const current = g.dot(known);
    const { curvature, slope } = marginalInformation(g, chain, quadratic, (column, index) =>
      g.sub(
        g.scatter(g.mul(column, residual), index),
        g.scatter(g.mul(g.mul(column, quadratic.weight), current), index),
      ),
    );

    if (block.periods) {
      const mapped = block.periods.map({ curvature: curvature[0][0], slope: slope[0] }, block.coordinates[0]);
      settle(block, [mapped.effects], mapped.logDensity);
      continue;
    }

    const { root, apply } = whitened(g, block.covarianceFactor, curvature);
    const pull = apply(slope);
    const partners = partnersOf(g, block, crossed);
    const shifted =
      partners.length > 0 &&
      withSharedShift(
        g,
        block.index,
        partners,
        { curvature: curvature[0][0], slope: slope[0], link: apply(curvature[0]), pull },
        block.coordinates,
      );
    if (shifted) logDensities.push(shifted.logJacobian);
    const standard = solveUpper(
      g,
      root,
      shifted ? shifted.whitened : pull.map((mean, at) => g.add(mean, block.coordinates[at])),
    );
    const free = times(g, block.covarianceFactor, standard);
    const { underPrior } = block;
    const unpooled =
      underPrior &&
      free.map((value, at) => underPrior(at, value, g.mul(block.covarianceFactor[at][at], root.reciprocals[at])));
    const perLevel = unpooled?.map(({ logDensity }) => logDensity) ?? [g.mul(-0.5, inner(g, standard, standard))];
    for (let at = 0; at < standard.length; at += FACTORS_PER_LOG) {
      perLevel.push(g.log(root.reciprocals.slice(at, at + FACTORS_PER_LOG).reduce((a, b) => g.mul(a, b))));
    }
    settle(block, unpooled?.map(({ value }) => value) ?? free, g.sum(g.total(perLevel), block.index.to));
  }
  return {
    effects: parts.map((own) => own.flatMap((part) => effects.get(part) as Node[])),
    logDensity: g.total(logDensities),
  };
}
