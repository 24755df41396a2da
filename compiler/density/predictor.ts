// One linear predictor as nodes, in two steps, so that all scalar coordinates come before those of the levels.
import type { Graph } from "../graph/graph.ts";
import { type Node, SCALAR } from "../graph/node.ts";
import type { Block, Parameter, Predictor } from "../model/model.ts";
import { spreadOf } from "../model/spread.ts";
import { looseness } from "./block-order.ts";
import { centredStart, spreadAboutCentre } from "./centred-start.ts";
import { coefficientVariance, interceptLoadings, type Loadings, slopeLoadings } from "./coefficient-spread.ts";
import type { Coordinates } from "./coordinates.ts";
import { type MappedBlock, mapBlocks, type Pair, pairsOf, type Quadratic } from "./level-map.ts";
import { inner, type Matrix, matrix, times, transposed } from "./matrix.ts";
import type { Reported } from "./reported.ts";
import { areEqual, type RowLayout } from "./rows.ts";

export interface Parts {
  readonly g: Graph;
  readonly rows: RowLayout;
  readonly coordinates: Coordinates;
  readonly reported: Reported;
  readonly response: Float64Array;
}

type VarianceOf = (coefficient: { parameter: Parameter; centred: Node; loadings: Loadings }) => Node | undefined;

function populationPairs(
  { g, rows, coordinates, reported }: Parts,
  predictor: Predictor,
  varianceOf?: VarianceOf,
): Pair[] {
  const { intercept, slopes, offset, blocks, scale } = predictor;
  const varying = blocks.flatMap(({ effects }) => effects);
  const atCentres =
    intercept &&
    coordinates.scalar(
      intercept,
      scale.location,
      scale.unit,
      varianceOf?.({ parameter: intercept, centred: g.constant(1), loadings: interceptLoadings }),
    );
  const terms = slopes.map((slope) => {
    const { mean, sd } = spreadOf(slope.values);
    // A column that also varies by group stays uncentred, so that both effects share one product per row.
    const isCentred = !varying.some(({ values }) => areEqual(values, slope.values));
    const column = rows.column(slope, isCentred ? slope.centre : 0);
    const centred = isCentred ? column : g.sub(column, slope.centre);
    const variance = varianceOf?.({
      parameter: slope.coefficient,
      centred,
      loadings: slopeLoadings(slope, column, rows),
    });
    const unit = scale.unit / (Math.hypot(sd, mean - slope.centre) || 1);
    const coefficient = coordinates.scalar(slope.coefficient, 0, unit, variance);
    return { slope, column, coefficient, isCentred, shift: g.mul(slope.centre, coefficient) };
  });

  const pairs = terms.map(({ column, coefficient }): Pair => [column, coefficient]);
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
  const second = correlation && centredStart(effects, 0.5 * unit);
  const sds = effects.map((effect, at) => {
    const { mean, sd } = spreadAboutCentre(effect);
    return coordinates.groupSd(
      effect.sd,
      (0.5 * unit) / (Math.hypot(mean, sd) || 1),
      grouping.levels.length,
      second?.sds[at],
    );
  });
  const directions = correlation
    ? coordinates.correlationFactor(correlation.names, size, correlation.eta, second?.partials)
    : matrix(size, size, (row, column) => g.constant(row === column ? 1 : 0));
  const factor = matrix(size, size, (row, column) => g.mul(sds[row], directions[row][column]));

  if (effects.some(({ centre }) => centre)) {
    // The priors are on the intercept at the centres, while the predictor and the report use the one at 0.
    const toZero = effects.map(({ centre = 0 }, at) => g.constant(at === 0 ? 1 : -centre));
    factor[0] = times(g, transposed(factor), toZero);
    sds[0] = g.sqrt(inner(g, factor[0], factor[0]));
    directions[0] = factor[0].map((entry) => g.div(entry, sds[0]));
  }

  for (const [at, { sd }] of effects.entries()) reported.scalar("sd", sd, sds[at]);
  if (correlation) {
    const pairs = directions.flatMap((row, at) => directions.slice(0, at).map((earlier) => inner(g, earlier, row)));
    for (const [at, node] of pairs.entries())
      reported.add("correlation", [correlation.names[at]], { axis: SCALAR, node });
  }
  return factor;
}

/** Declares the scalars, and returns a function that declares the levels and gives the predictor. Blocks need a quadratic. */
export function declarePredictor(parts: Parts, predictor: Predictor, quadratic: Quadratic | undefined): () => Node {
  const { g, rows, coordinates, reported } = parts;
  const varying = predictor.blocks.map((block) => ({
    index: rows.index(block.grouping),
    effects: block.effects,
    covarianceFactor: covarianceFactor(parts, block, predictor.scale.unit),
  }));
  const population = populationPairs(
    parts,
    predictor,
    quadratic && ((coefficient) => coefficientVariance(g, rows, quadratic, varying, coefficient)),
  );

  return () => {
    if (!quadratic) return g.dot(population);
    const held = predictor.blocks.map(({ grouping, effects }) =>
      effects.map(({ sd }) => coordinates.hold(`effects of ${sd.name}`, rows.index(grouping).to)),
    );
    const blocks = predictor.blocks.map(({ grouping, effects }, at): MappedBlock => {
      const index = rows.index(grouping);
      return {
        index,
        looseness: looseness(grouping, parts.response),
        columns: effects.map((effect) => rows.column(effect)),
        covarianceFactor: varying[at].covarianceFactor,
        coordinates: effects.map(({ sd }) => g.input(coordinates.position, `levels of ${sd.name}`, index.to)),
        heldEffects: held[at].map(({ node }) => node),
      };
    });
    const { effects, logDensity } = mapBlocks(g, blocks, population, quadratic);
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
