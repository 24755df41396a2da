import fc from "fast-check";
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { expect, test } from "vitest";
import { absorbedRank } from "../../../analysis/ml/absorb/rank.ts";
import { collect, spread, zeroLevels } from "../../../analysis/ml/absorb/terms.ts";
import { Within } from "../../../analysis/ml/basis.ts";
import { largestMagnitude } from "../../../core/linear-algebra.ts";
import { Random } from "../../../core/random.ts";

const LEVELS = 6;

/** Sparse designs, which fall into pieces and have many redundant levels. Years in twelfths are not exact in binary. */
const designs = fc.integer({ min: 3, max: 30 }).chain((rows) => {
  const column = (most: number) => fc.array(fc.nat(most), { minLength: rows, maxLength: rows });
  return fc
    .tuple(column(5), fc.array(fc.tuple(column(LEVELS - 1), fc.boolean()), { minLength: 1, maxLength: 4 }))
    .map(([months, terms]) =>
      terms.map(([index, hasTrend]) => ({
        channel: 0,
        size: LEVELS,
        index: Int32Array.from(index),
        trend: hasTrend ? Float64Array.from(months, (month) => month / 12) : undefined,
      })),
    );
});

function dummiesOf(terms): Matrix {
  const columns = [...zeroLevels(terms).keys()].map((at) => {
    const column = new Float64Array(terms[0].index.length);
    spread(terms, zeroLevels(terms).fill(1, at, at + 1), 1, [column]);
    return [...column];
  });
  return new Matrix(columns).transpose();
}

test("the rank and the residuals are those of the matrix of dummies", () => {
  const random = new Random(1);
  const property = fc.property(designs, (terms) => {
    const { diagonal, leftSingularVectors } = new SingularValueDecomposition(dummiesOf(terms), { autoTranspose: true });
    const rank = diagonal.filter((value) => value > 1e-9).length;
    expect(absorbedRank(terms)).toBe(rank);
    const values = new Float64Array(terms[0].index.length);
    random.fillNormal(values);
    const span = leftSingularVectors.subMatrix(0, values.length - 1, 0, rank - 1);
    const y = Matrix.columnVector([...values]);
    const wanted = Matrix.sub(y, span.mmul(span.transpose().mmul(y))).to1DArray();
    new Within(terms, 0, 1).remove(values, zeroLevels(terms));
    expect(largestMagnitude(values.map((value, row) => value - wanted[row]))).toBeLessThan(1e-5);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("a long chain of levels, on which alternating projections crawl, is absorbed", () => {
  const rows = 12_000;
  const term = (lead: number) => ({
    channel: 0,
    size: rows / 4 + 1,
    index: Int32Array.from({ length: rows }, (_, row) => (row + lead) >> 2),
  });
  const terms = [term(0), term(2)];
  const values = Float64Array.from({ length: rows }, (_, row) => Math.sqrt(row >> 1) + (row % 2));
  new Within(terms, 0, 1).remove(values, zeroLevels(terms));
  // The levels span every pair of rows, so only the difference within a pair is left.
  expect(largestMagnitude(values.map((value, row) => value - ((row % 2) - 0.5)))).toBeLessThan(1e-6);
  expect(largestMagnitude(collect(terms, [values]))).toBeLessThan(1e-6);
});
