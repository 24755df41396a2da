// Whether residuals are correlated within a unit over time, and between units within a period.
//
// Residuals about fitted effects are correlated even under a right model: those of one period sum to about 0. So they
// are taken at draws of the parameters, which put back what fitting took out. Replicated data, read at the draw that
// made them, have independent scores (Gelman, Meng and Stern 1996). Each replicate here keeps the sizes of the observed
// scores and draws their signs, so that a spread that differs between units does not pass for dependence.
import { mean, range } from "d3-array";
import type { Model } from "../../compiler/model/model.ts";
import { type Panel, takePanelRows } from "../../core/panel.ts";
import type { Random } from "../../core/random.ts";
import { meanOf, squaresAbout } from "../moments.ts";
import type { RowParameters } from "../prediction/row-values.ts";
import { REPLICATE_COUNT } from "../replicates.ts";
import type { Dependence, PairCorrelation, Residuals, ResidualTest } from "./checks.ts";
import { type Neighbours, nearestPairs } from "./neighbours.ts";
import { simulatedP } from "./residual-tests.ts";
import { RowReader, scoreOf } from "./residuals.ts";

export const DEPENDENCE_DRAWS = 20;
export const NEIGHBOURS_TESTED = 4;
const NEIGHBOURS_PLOTTED = 10;
const DISTANCE_BINS = 6;
const MOST_LAGS = 12;
const LEAST_PAIRS = 20;
const SIGNS_PER_DRAW = 24;

interface Pairs {
  readonly count: number;
  /** The mean product of the pairs' values. */
  meanProduct(values: Float64Array): number;
}

/** `ends` holds the two rows of each pair in turn. */
function listedPairs(ends: readonly number[]): Pairs {
  const rows = Int32Array.from(ends);
  return {
    count: rows.length / 2,
    meanProduct(values) {
      let sum = 0;
      for (let at = 0; at < rows.length; at += 2) sum += values[rows[at]] * values[rows[at + 1]];
      return (2 * sum) / rows.length;
    },
  };
}

/** All pairs within a period, which the square of the period's sum gives without listing them. */
function periodPairs({ time }: Panel): Pairs {
  const periods = new Map([...new Set(time)].map((period, at) => [period, at]));
  const index = time.map((period) => periods.get(period) as number);
  const products = (values: Float64Array): number => {
    const sums = new Float64Array(periods.size);
    let total = 0;
    for (let row = 0; row < index.length; row++) {
      total += values[row] * sums[index[row]];
      sums[index[row]] += values[row];
    }
    return total;
  };
  const count = products(new Float64Array(index.length).fill(1));
  return { count, meanProduct: (values) => products(values) / count };
}

/** Each unit's rows by period. */
function rowsByUnit({ unit, time }: Panel): Map<number, number>[] {
  const units = new Map<number, Map<number, number>>();
  for (let row = 0; row < unit.length; row++)
    units.set(unit[row], (units.get(unit[row]) ?? new Map()).set(time[row], row));
  return [...units.values()];
}

function addMatches(ends: number[], first: Map<number, number>, second: Map<number, number>, lag: number): void {
  first.forEach((row, period) => {
    const other = second.get(period + lag);
    if (other !== undefined) ends.push(row, other);
  });
}

function lagPairs(units: readonly Map<number, number>[], lag: number): Pairs {
  const ends: number[] = [];
  for (const rows of units) addMatches(ends, rows, rows, lag);
  return listedPairs(ends);
}

function spacePairs(units: readonly Map<number, number>[], lat: Float64Array, lon: Float64Array) {
  const placed = units.flatMap((rows) => {
    const row = [...rows.values()].find((own) => Number.isFinite(lat[own] + lon[own]));
    return row === undefined ? [] : [{ rows, lat: lat[row], lon: lon[row] }];
  });
  const all = nearestPairs(placed, NEIGHBOURS_PLOTTED).sort((a, b) => a.km - b.km);
  const among = (neighbours: readonly Neighbours[]): Pairs => {
    const ends: number[] = [];
    for (const {
      ends: [first, second],
    } of neighbours)
      addMatches(ends, placed[first].rows, placed[second].rows, 0);
    return listedPairs(ends);
  };
  const perBin = Math.ceil(all.length / DISTANCE_BINS);
  const bins = range(0, all.length, perBin).map((start) => all.slice(start, start + perBin));
  return {
    nearest: among(all.filter(({ rank }) => rank < NEIGHBOURS_TESTED)),
    bins: bins.map((bin) => ({ apart: mean(bin, ({ km }) => km) as number, pairs: among(bin) })),
  };
}

function standardise(values: Float64Array): Float64Array {
  const centre = meanOf(values, 0, values.length);
  const sd = Math.sqrt(squaresAbout(centre, values, 0, values.length) / values.length);
  for (let at = 0; at < values.length; at++) values[at] = (values[at] - centre) / sd;
  return values;
}

function flipSigns(values: Float64Array, into: Float64Array, random: Random): void {
  for (let at = 0, bits = 0; at < values.length; at++, bits >>= 1) {
    if (at % SIGNS_PER_DRAW === 0) bits = Math.floor(random.uniform() * 2 ** SIGNS_PER_DRAW);
    into[at] = (2 * (bits & 1) - 1) * values[at];
  }
}

function scoresByDraw(model: Model, parameters: RowParameters, { rows, jitters }: Residuals): Float64Array[] {
  const reader = new RowReader(model);
  const count = Math.min(DEPENDENCE_DRAWS, parameters.count);
  const scores = range(count).map(() => new Float64Array(rows.length));
  for (let at = 0; at < rows.length; at++) {
    for (let taken = 0; taken < count; taken++) {
      reader.load(parameters, rows[at], Math.floor((taken * parameters.count) / count));
      scores[taken][at] = scoreOf(reader.uniform(jitters[at]));
    }
  }
  return scores.map(standardise);
}

/** With an effect for each period, the mean correlation within periods is fitted, and could never be found wrong. */
export const hasPeriodEffects = ({ predictors, panel }: Model): boolean =>
  predictors[0].blocks.some(({ grouping }) => grouping.name === panel?.timeName);

export function dependenceOf(
  model: Model,
  whole: Panel,
  parameters: RowParameters,
  residuals: Residuals,
  random: Random,
): Dependence {
  const panel = takePanelRows(whole, residuals.rows);
  const units = rowsByUnit(panel);
  const lags = range(1, MOST_LAGS + 1).map((apart) => ({ apart, pairs: lagPairs(units, apart) }));
  const space = panel.lat && panel.lon && spacePairs(units, panel.lat, panel.lon);
  const across = space ? space.nearest : hasPeriodEffects(model) ? undefined : periodPairs(panel);
  const tested = (
    [
      ["time", lags[0].pairs],
      ["space", across],
    ] as const
  ).flatMap(([name, pairs]) =>
    pairs && pairs.count >= LEAST_PAIRS ? [{ name, pairs, replicated: new Float64Array(REPLICATE_COUNT) }] : [],
  );

  const scores = scoresByDraw(model, parameters, residuals);
  const flipped = new Float64Array(residuals.rows.length);
  for (let replicate = 0; replicate < REPLICATE_COUNT; replicate++) {
    flipSigns(scores[replicate % scores.length], flipped, random);
    for (const { pairs, replicated } of tested) replicated[replicate] = pairs.meanProduct(flipped);
  }
  const squares = scores[0].map((score) => score * score);
  const atDraws = (pairs: Pairs): number[] => scores.map((values) => pairs.meanProduct(values));
  const curve = (points: readonly { apart: number; pairs: Pairs }[] = []): PairCorrelation[] =>
    points
      .filter(({ pairs }) => pairs.count >= LEAST_PAIRS)
      .map(({ apart, pairs }) => ({
        apart,
        pairs: pairs.count,
        correlation: mean(atDraws(pairs)) ?? Number.NaN,
        se: Math.sqrt(pairs.meanProduct(squares) / pairs.count),
      }));
  const tests = tested.map(({ name, pairs, replicated }): ResidualTest => {
    const observed = atDraws(pairs);
    return { name, statistic: mean(observed) ?? Number.NaN, expected: 0, p: simulatedP(observed, replicated) };
  });
  return { tests, byLag: curve(lags), byDistance: curve(space?.bins) };
}
