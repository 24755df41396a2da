// How the regressors go together: as they are, after the fixed effects, and within each unit.
import { isLevel } from "../../compiler/model/design.ts";
import type { Grouping, Model } from "../../compiler/model/model.ts";
import { cholesky, dot, identity, solveLower } from "../../core/linear-algebra.ts";
import { termsOf, zeroLevels } from "../ml/absorb/terms.ts";
import { Within } from "../ml/basis.ts";
import { addProductToLevels, addToLevels } from "../ml/row-loops.ts";
import { meanOf } from "../moments.ts";
import type { RegressorPair, Regressors } from "./checks.ts";

/** From here on, two regressors' slopes are hard to tell apart. */
export const STRONG_CORRELATION = 0.7;
const MOST_COLUMNS = 12;
/** In fewer rows a correlation is mostly chance. */
const LEAST_ROWS_PER_LEVEL = 10;
/** A smaller share of a column's variance is rounding error. */
const NOTHING_LEFT = 1e-10;

function centred(values: Float64Array): Float64Array {
  const [copy, mean] = [values.slice(), meanOf(values, 0, values.length)];
  for (let row = 0; row < copy.length; row++) copy[row] -= mean;
  return copy;
}

/** The panel's units, or else the first grouping whose levels have enough rows. */
function unitsOf({ panel, predictors, rows }: Model): Grouping | undefined {
  const groupings = predictors[0].blocks.map(({ grouping }) => grouping);
  const candidates = panel ? [{ name: panel.unitName, levels: panel.units, index: panel.unit }] : groupings;
  return candidates.find(({ levels }) => levels.length > 1 && rows.count >= LEAST_ROWS_PER_LEVEL * levels.length);
}

/** A function that correlates two of the centred columns within each level. */
function correlatorBy({ levels, index }: Grouping, columns: readonly Float64Array[]) {
  const counts = new Float64Array(levels.length);
  for (let row = 0; row < index.length; row++) counts[index[row]]++;
  const sums = columns.map((values) => {
    const totals = new Float64Array(levels.length);
    addToLevels(totals, index, values);
    return totals;
  });
  const products = (a: number, b: number): Float64Array => {
    const totals = new Float64Array(levels.length);
    addProductToLevels(totals, index, columns[a], columns[b]);
    return totals.map((total, level) => {
      const about = total - (sums[a][level] * sums[b][level]) / counts[level];
      return counts[level] < LEAST_ROWS_PER_LEVEL || (a === b && about <= NOTHING_LEFT * total) ? Number.NaN : about;
    });
  };
  const squares = columns.map((_, at) => products(at, at));
  return (a: number, b: number): Float64Array =>
    products(a, b).map((product, level) => product / Math.sqrt(squares[a][level] * squares[b][level]));
}

function correlations(columns: readonly Float64Array[]): Float64Array[] {
  const products = columns.map((values, a) => columns.slice(0, a + 1).map((other) => dot(values, other)));
  return products.map((_, a) =>
    Float64Array.from(
      columns,
      (_, b) => products[Math.max(a, b)][Math.min(a, b)] / Math.sqrt(products[a][a] * products[b][b]),
    ),
  );
}

/** The diagonal of the inverse. */
function inflationFactors(matrix: readonly Float64Array[]): number[] {
  const factor = cholesky(matrix, NOTHING_LEFT);
  const inverse = factor && solveLower(factor, identity(matrix.length));
  return matrix.map((_, at) => inverse?.reduce((sum, row) => sum + row[at] ** 2, 0) ?? Infinity);
}

/** Of the first predictor's columns, apart from a factor's levels and any that the fixed effects absorb whole. */
export function regressorsOf(model: Model): Regressors | undefined {
  const numeric = model.predictors[0].slopes.filter(({ term }) => !term?.parts.some(isLevel));
  if (numeric.length < 2) return undefined;
  const terms = termsOf(model).filter(({ block, channel }) => block.isFixed && channel === 0);
  const within = new Within(terms, 0, 1);
  const columns = numeric.slice(0, MOST_COLUMNS).flatMap(({ label, values }) => {
    const raw = centred(values);
    const left = terms.length > 0 ? raw.slice() : raw;
    const shareLeft = within.remove(left, zeroLevels(terms)) / dot(raw, raw);
    return shareLeft > NOTHING_LEFT ? [{ label, raw, left, shareLeft }] : [];
  });
  if (columns.length < 2) return undefined;

  const raws = columns.map(({ raw }) => raw);
  const before = correlations(raws);
  const after = terms.length > 0 ? correlations(columns.map(({ left }) => left)) : before;
  const grouping = unitsOf(model);
  const correlate = grouping && correlatorBy(grouping, raws);
  const pairs = columns.flatMap((second, b) =>
    columns.slice(0, b).map(
      (first, a): RegressorPair => ({
        labels: [first.label, second.label],
        raw: before[a][b],
        within: after[a][b],
        byLevel: correlate?.(a, b) ?? new Float64Array(0),
      }),
    ),
  );
  const inflations = inflationFactors(after);
  return {
    columns: columns.map(({ label, shareLeft }, at) => ({ label, shareLeft, inflation: inflations[at] })),
    lost: numeric
      .slice(0, MOST_COLUMNS)
      .map(({ label }) => label)
      .filter((label) => !columns.some((kept) => kept.label === label)),
    leftOut: Math.max(0, numeric.length - MOST_COLUMNS),
    absorbed: terms.map(({ label }) => label),
    grouping: grouping && { name: grouping.name, levels: grouping.levels },
    pairs: pairs.sort((x, y) => Math.abs(y.within) - Math.abs(x.within)),
  };
}
