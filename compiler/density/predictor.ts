// One linear predictor as nodes, in two steps, so that all scalar coordinates come before those of the levels.
import type { Graph } from "../graph/graph.ts";
import { type Node, SCALAR } from "../graph/node.ts";
import type { Block, Predictor } from "../model/model.ts";
import { spreadOf } from "../model/spread.ts";
import type { Coordinates } from "./coordinates.ts";
import { type MappedBlock, mapBlocks, type Pair, pairsOf, type Quadratic } from "./level-map.ts";
import { inner, type Matrix, matrix } from "./matrix.ts";
import type { Reported } from "./reported.ts";
import { areEqual, type RowLayout } from "./rows.ts";

export interface Parts {
  readonly g: Graph;
  readonly rows: RowLayout;
  readonly coordinates: Coordinates;
  readonly reported: Reported;
}

function populationPairs({ g, rows, coordinates, reported }: Parts, predictor: Predictor): Pair[] {
  const { intercept, slopes, offset, blocks, scale } = predictor;
  const varying = blocks.flatMap(({ effects }) => effects);
  const atCentres = intercept && coordinates.scalar(intercept, scale.location, scale.unit);
  const terms = slopes.map((slope) => {
    const { mean, sd } = spreadOf(slope.values);
    const coefficient = coordinates.scalar(
      slope.coefficient,
      0,
      scale.unit / (Math.hypot(sd, mean - slope.centre) || 1),
    );
    // A column that also varies by group stays uncentred, so that both effects share one product per row.
    const isCentred = !varying.some(({ values }) => areEqual(values, slope.values));
    return { slope, coefficient, isCentred, shift: g.mul(slope.centre, coefficient) };
  });

  const pairs = terms.map(
    ({ slope, coefficient, isCentred }): Pair => [rows.column(slope, isCentred ? slope.centre : 0), coefficient],
  );
  if (intercept && atCentres) {
    reported.scalar("population", intercept, g.sub(atCentres, g.total(terms.map(({ shift }) => shift))));
    pairs.unshift([
      g.constant(1),
      g.sub(atCentres, g.total(terms.flatMap(({ shift, isCentred }) => (isCentred ? [] : [shift])))),
    ]);
  }
  for (const { slope, coefficient } of terms) reported.scalar("population", slope.coefficient, coefficient);
  return offset ? [...pairs, [rows.column(offset), g.constant(1)]] : pairs;
}

function covarianceFactor(
  { g, coordinates, reported }: Parts,
  { grouping, effects, correlation }: Block,
  unit: number,
): Matrix {
  const size = effects.length;
  const sds = effects.map(({ sd, values }) => {
    const spread = spreadOf(values);
    const value = coordinates.groupSd(
      sd,
      (0.5 * unit) / (Math.hypot(spread.mean, spread.sd) || 1),
      grouping.levels.length,
    );
    reported.scalar("sd", sd, value);
    return value;
  });
  if (!correlation) return matrix(size, size, (row, column) => (row === column ? sds[row] : g.constant(0)));

  const factor = coordinates.correlationFactor(correlation.names, size, correlation.eta);
  const correlations = factor.flatMap((row, at) => factor.slice(0, at).map((earlier) => inner(g, earlier, row)));
  for (const [pair, node] of correlations.entries())
    reported.add("correlation", [correlation.names[pair]], { axis: SCALAR, node });
  return matrix(size, size, (row, column) => g.mul(sds[row], factor[row][column]));
}

/** Declares the predictor's scalars. The function that it returns declares the levels, and gives the predictor. */
export function declarePredictor(parts: Parts, predictor: Predictor): (quadratic: () => Quadratic) => Node {
  const { g, rows, coordinates, reported } = parts;
  const population = populationPairs(parts, predictor);
  const factors = predictor.blocks.map((block) => covarianceFactor(parts, block, predictor.scale.unit));

  return (quadratic) => {
    if (predictor.blocks.length === 0) return g.dot(population);
    const held = predictor.blocks.map(({ grouping, effects }) =>
      effects.map(({ sd }) => coordinates.hold(`effects of ${sd.name}`, rows.index(grouping).to)),
    );
    const blocks = predictor.blocks.map(({ grouping, effects }, at): MappedBlock => {
      const index = rows.index(grouping);
      return {
        index,
        columns: effects.map((effect) => rows.column(effect)),
        covarianceFactor: factors[at],
        coordinates: effects.map(({ sd }) => g.input(coordinates.position, `levels of ${sd.name}`, index.to)),
        heldEffects: held[at].map(({ node }) => node),
      };
    });
    const { effects, logDensity } = mapBlocks(g, blocks, population, quadratic());
    coordinates.logPrior.push(logDensity);
    for (const [at, block] of predictor.blocks.entries()) {
      for (const [which, node] of effects[at].entries()) {
        held[at][which].follow(node);
        reported.add("level", block.effects[which].levelNames, { axis: blocks[at].index.to, node });
      }
    }
    return g.dot([...population, ...blocks.flatMap((block, at) => pairsOf(g, block, effects[at]))]);
  };
}
