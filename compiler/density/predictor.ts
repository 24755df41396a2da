// One linear predictor as nodes, in two steps, so that all scalar coordinates come before those of the levels.
import type { Graph } from "../graph/graph.ts";
import { type Node, SCALAR } from "../graph/node.ts";
import type { Block, DesignColumn, Parameter, PooledBlock, Predictor, Process } from "../model/model.ts";
import { spreadOf } from "../model/spread.ts";
import { declareBasis } from "./bases.ts";
import { looseness } from "./block-order.ts";
import { centredStart, spreadAboutCentre } from "./centred-start.ts";
import {
  type Coefficient,
  coefficientVariance,
  dataVariance,
  interceptLoadings,
  slopeLoadings,
} from "./coefficient-spread.ts";
import type { Coordinates } from "./coordinates.ts";
import { normalStandIn, underPrior } from "./fixed-levels.ts";
import { type MappedBlock, mapBlocks, type Pair, pairsOf, type Quadratic } from "./level-map.ts";
import { looseSlopes, takesUpSlope } from "./loose-slopes.ts";
import { inner, type Matrix, matrix, times, transposed } from "./matrix.ts";
import { Periods } from "./periods.ts";
import type { Reported } from "./reported.ts";
import { areEqual, type RowLayout } from "./rows.ts";

export interface Parts {
  readonly g: Graph;
  readonly rows: RowLayout;
  readonly coordinates: Coordinates;
  readonly reported: Reported;
  readonly response: Float64Array;
}

type VarianceOf = (coefficient: Coefficient & { parameter: Parameter }) => Node | undefined;

function populationPairs(
  { g, rows, coordinates, reported }: Parts,
  predictor: Predictor,
  levelOfBases: Node,
  varianceOf?: VarianceOf,
): Pair[] {
  const { intercept, slopes, offset, blocks, scale } = predictor;
  const varying = blocks.flatMap<DesignColumn>(({ effects }) => effects);
  const loose = looseSlopes(predictor);
  const atCentres =
    intercept &&
    coordinates.scalar(
      intercept,
      scale.location,
      scale.unit,
      varianceOf?.({ parameter: intercept, centred: g.constant(1), loadings: interceptLoadings }),
      levelOfBases,
    );
  const terms = slopes.map((slope) => {
    const { mean, sd } = spreadOf(slope.values);
    // A column that also varies by group stays uncentred, so that both effects share one product per row.
    const isCentred = !varying.some(({ values }) => areEqual(values, slope.values));
    const column = rows.column(slope, isCentred ? slope.centre : 0);
    const centred = isCentred ? column : g.sub(column, slope.centre);
    const variance = loose.has(slope)
      ? undefined
      : varianceOf?.({ parameter: slope.coefficient, centred, loadings: slopeLoadings(slope, column, rows) });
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
  const coefficients = new Map(terms.map(({ slope, coefficient }) => [slope.coefficient.name, coefficient]));
  for (const total of predictor.totals) {
    reported.scalar("population", total, g.total(total.of.map((name) => coefficients.get(name) as Node)));
  }
  return offset ? [...pairs, [rows.column(offset), g.constant(1)]] : pairs;
}

function covarianceFactor(
  { g, coordinates, reported }: Parts,
  { grouping, effects, correlation }: PooledBlock,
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

/** A block's prior as the level map takes it, with the point from which each effect is measured. */
type LevelPrior = Pick<MappedBlock, "covarianceFactor" | "underPrior" | "periods"> & {
  readonly locations: readonly number[];
};

const diagonal = (g: Graph, entries: readonly Node[]): Matrix =>
  matrix(entries.length, entries.length, (row, column) => (row === column ? entries[row] : g.constant(0)));

function periodPrior(parts: Parts, block: PooledBlock, { correlation, times }: Process, unit: number): LevelPrior {
  const { g, rows, coordinates, reported } = parts;
  const [{ sd: parameter }] = block.effects;
  const start = correlation ? 0.5 * unit : (0.5 * unit) / Math.sqrt(times.length);
  const sd = coordinates.groupSd(parameter, start, correlation ? 0 : times.length);
  reported.scalar("sd", parameter, sd);
  const kept = correlation && coordinates.scalar(correlation, 0, 1);
  if (correlation && kept) reported.scalar("correlation", correlation, kept);
  const periods = new Periods(g, rows.index(block.grouping).to, times, sd, kept);
  const ofMean = periods.product(g.constant(1), g.constant(1));
  return { covarianceFactor: [[g.sqrt(g.div(times.length, ofMean))]], locations: [0], periods };
}

function levelPrior(parts: Parts, block: Block, unit: number): LevelPrior {
  const { g, coordinates, reported } = parts;
  if (block.process) return periodPrior(parts, block, block.process, unit);
  if (block.isCurve) {
    const { effects, grouping } = block;
    const sd = coordinates.groupSd(effects[0].sd, 0.5 * unit, grouping.levels.length);
    reported.scalar("sd", effects[0].sd, sd);
    return {
      covarianceFactor: diagonal(
        g,
        effects.map(() => sd),
      ),
      locations: effects.map(() => 0),
    };
  }
  if (!block.isFixed) {
    return { covarianceFactor: covarianceFactor(parts, block, unit), locations: block.effects.map(() => 0) };
  }
  const standIns = block.effects.map((effect) => normalStandIn(effect, unit));
  return {
    covarianceFactor: diagonal(
      g,
      standIns.map(({ scale }) => g.constant(scale)),
    ),
    locations: standIns.map(({ location }) => location),
    underPrior(at, free, spread) {
      const { location } = standIns[at];
      const { value, logDensity } = underPrior(g, block.effects[at].each, g.add(free, location), spread);
      return { value: block.effects[at].each.lower === -Infinity ? free : g.sub(value, location), logDensity };
    },
  };
}

const effectNames = (block: Block): string[] =>
  block.isFixed ? block.effects.map(({ each }) => each.name) : block.effects.map(({ sd }) => sd.name);

/** Declares the scalars, and returns a function that declares the levels and gives the predictor. Blocks and bases need a quadratic. */
export function declarePredictor(parts: Parts, predictor: Predictor, quadratic: Quadratic | undefined): () => Node {
  const { g, rows, coordinates, reported } = parts;
  const varying = predictor.blocks.map((block) => ({
    index: rows.index(block.grouping),
    effects: block.effects,
    ...levelPrior(parts, block, predictor.scale.unit),
  }));
  const bases = quadratic ? predictor.bases.map((basis) => declareBasis(parts, basis, quadratic, varying)) : [];
  const population = populationPairs(
    parts,
    predictor,
    g.total(bases.map(({ level }) => level)),
    quadratic && ((one) => coefficientVariance(g, dataVariance(g, rows, quadratic, varying, one), one.parameter)),
  );
  population.push(...bases.flatMap(({ pairs }) => pairs));
  for (const { effects, locations } of varying) {
    for (const [at, location] of locations.entries()) {
      if (location !== 0) population.push([rows.column(effects[at]), g.constant(location)]);
    }
  }

  return () => {
    if (!quadratic) return g.dot(population);
    const held = predictor.blocks.map((block, at) =>
      effectNames(block).map((name) => coordinates.hold(`effects of ${name}`, varying[at].index.to)),
    );
    const blocks = predictor.blocks.map((block, at): MappedBlock => {
      const { index, effects, covarianceFactor, underPrior, periods } = varying[at];
      return {
        index,
        // Periods cannot be integrated out, so they come after all blocks but those nested in them.
        looseness: periods ? -1 : takesUpSlope(block, predictor) ? Infinity : looseness(block.grouping, parts.response),
        periods,
        columns: effects.map((effect) => rows.column(effect)),
        covarianceFactor,
        underPrior,
        coordinates: effectNames(block).map((name) => g.input(coordinates.position, `levels of ${name}`, index.to)),
        heldEffects: held[at].map(({ node }) => node),
      };
    });
    const { effects, logDensity } = mapBlocks(g, blocks, population, quadratic);
    coordinates.logPrior.push(logDensity);
    for (const [at, { index, effects: described, locations }] of varying.entries()) {
      for (const [which, node] of effects[at].entries()) {
        held[at][which].follow(node);
        reported.add("level", described[which].levelNames, { axis: index.to, node: g.add(node, locations[which]) });
      }
    }
    return g.dot([...population, ...blocks.flatMap((block, at) => pairsOf(g, block, effects[at]))]);
  };
}
