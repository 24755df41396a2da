// A population coefficient is only as certain as the mean of the group effects that can stand in for it, so its spread
// grows with their SDs. Scaling its coordinate by that spread removes the funnel that a few levels would give.

import { DISTRIBUTIONS } from "../families/prior-distributions.ts";
import type { Graph } from "../graph/graph.ts";
import { valuesByLevel } from "../graph/indices.ts";
import { type Index, isConstant, type Node } from "../graph/node.ts";
import type { DesignColumn, Parameter } from "../model/model.ts";
import { spreadOf } from "../model/spread.ts";
import type { Quadratic } from "./level-map.ts";
import { inner, type Matrix, times, transposed } from "./matrix.ts";
import type { Periods } from "./periods.ts";
import { areEqual, type RowLayout } from "./rows.ts";

export interface VaryingBlock {
  readonly index: Index;
  readonly effects: readonly DesignColumn[];
  readonly covarianceFactor: Matrix;
  readonly periods?: Periods;
}

/** How much a unit shift in the mean of each of a block's effects would move a coefficient. */
export type Loadings = (block: VaryingBlock) => number[];

/** The intercept applies at the columns' means. */
export const interceptLoadings: Loadings = ({ effects }) => effects.map(({ values }) => spreadOf(values).mean);

export function slopeLoadings(slope: DesignColumn, column: Node, rows: RowLayout): Loadings {
  return ({ index, effects }) => {
    const isByLevel = column.op === "data" && valuesByLevel(column.values, index) !== undefined;
    return effects.map((effect) => {
      if (areEqual(effect.values, slope.values)) return 1;
      return isByLevel && isConstant(rows.column(effect), 1) ? 1 / (spreadOf(slope.values).sd || Infinity) : 0;
    });
  };
}

function priorPrecision({ prior }: Parameter): number {
  if (prior.kind !== "distribution") return 0;
  const scale = prior.args[DISTRIBUTIONS[prior.name].args.findIndex(([name]) => name === "sigma")];
  return scale === undefined ? 0 : scale ** -2;
}

export interface Coefficient {
  readonly centred: Node;
  readonly loadings: Loadings;
}

function varianceFrom(g: Graph, block: VaryingBlock, { centred, loadings }: Coefficient): Node {
  const { index, covarianceFactor, periods } = block;
  const own = loadings(block);
  if (periods && own[0] !== 0) {
    // Effects that follow each other can stand in for a slow column more easily than for a jumpy one.
    const means =
      centred.op === "constant" ? centred : g.div(g.scatter(centred, index), g.scatter(g.constant(1), index));
    return g.div(1, g.max(periods.product(means, means), 1e-30));
  }
  const shifts = times(
    g,
    transposed(covarianceFactor),
    own.map((loading) => g.constant(loading)),
  );
  return g.mul(inner(g, shifts, shifts), 1 / index.to.size);
}

/** The variance that the rows alone leave a coefficient, given the other scalars. */
export function dataVariance(
  g: Graph,
  rows: RowLayout,
  { weight, scale }: Quadratic,
  blocks: readonly VaryingBlock[],
  coefficient: Coefficient,
): { variance: Node; followsBlocks: boolean } {
  const { centred } = coefficient;
  const fromGroups = g.total(blocks.map((block) => varianceFrom(g, block, coefficient)));
  const information = g.mul(scale, g.max(g.sum(g.mul(weight, g.mul(centred, centred)), rows.axis), 1e-30));
  return { variance: g.add(fromGroups, g.div(1, information)), followsBlocks: fromGroups.op !== "constant" };
}

/** The approximate posterior variance of a coefficient given the other scalars, unless no block affects it. */
export function coefficientVariance(
  g: Graph,
  { variance, followsBlocks }: ReturnType<typeof dataVariance>,
  parameter: Parameter,
): Node | undefined {
  return followsBlocks ? g.div(1, g.add(priorPrecision(parameter), g.div(1, variance))) : undefined;
}
