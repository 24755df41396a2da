// The scores, the baselines and the folds, against their definitions.
import { expect, test } from "vitest";
import { stratifiedNormals } from "../../analysis/prediction/new-levels.ts";
import { makeFolds, ROLE } from "../../analysis/validation/folds.ts";
import { linearForecast } from "../../analysis/validation/linear-baseline.ts";
import { NaiveForecast } from "../../analysis/validation/naive.ts";
import { SortedSample } from "../../analysis/validation/sample-scores.ts";
import { addRow, emptyTally, METRICS, pooled } from "../../analysis/validation/tally.ts";
import { Random } from "../../core/random.ts";
import { grid, sum } from "../monte-carlo.ts";

test("the CRPS of a normal sample has its closed form", () => {
  const sample = new SortedSample().take(stratifiedNormals(20_000, new Random(1)).map((z) => 1e6 + 3 * z));
  // σ [z (2Φ(z) − 1) + 2φ(z) − 1/√π] at z = 0 and z = 1.
  expect(sample.score(1e6, 0).crps).toBeCloseTo(3 * 0.233695, 3);
  expect(sample.score(1e6 + 3, 0).crps).toBeCloseTo(3 * 0.602441, 3);
  expect(sample.score(0, 0).upper - 1e6).toBeCloseTo(3 * 1.959964, 2);
});

test.each([[[0, 0, 3, 1, 0, 7]], [[0, 900, 3, 3, -2]], [[0.5, -1.25, 3, 3]]])(
  "the CRPS of %j sums over its pairs",
  (values) => {
    const count = values.length;
    const apart = sum(values.flatMap((a) => values.map((b) => Math.abs(a - b)))) / (count * (count - 1));
    for (const y of [-5, 0, 3, 1000]) {
      const crps = sum(values.map((value) => Math.abs(value - y))) / count - apart / 2;
      expect(new SortedSample().take(Float64Array.from(values)).score(y, 0).crps).toBeCloseTo(crps, 10);
    }
  },
);

test("a right forecast of counts has its nominal coverage once adjusted", () => {
  const values = Float64Array.from([...Array(70).fill(0), ...Array(20).fill(1), ...Array(10).fill(4)]);
  const [sample, tally] = [new SortedSample().take(values), emptyTally()];
  for (const y of values) addRow(tally, y, 0.6, sample.score(y, 0));
  expect(METRICS.coverage_95(tally)).toBe(1);
  expect([METRICS.adjusted_coverage_50(tally), METRICS.adjusted_coverage_95(tally)]).toEqual([
    expect.closeTo(0.5, 12),
    expect.closeTo(0.95, 12),
  ]);
});

test("r² ignores a bias that 1 − SSE/SST counts, however the rows are pooled", () => {
  const tallies = [emptyTally(), emptyTally()];
  for (const [at, y] of [1, 2, 3, 4, 5].entries()) addRow(tallies[+(at > 1)], 1e8 + y, 1e8 + [3, 3, 6, 5, 8][at]);
  // Sxx = 10, Syy = 18, Sxy = 12, and the errors are 2, 1, 3, 1, 3.
  const exact = { r2: 144 / 180, explained: 1 - 24 / 10, mean_error: 2, mae: 2, rmse: Math.sqrt(24 / 5) };
  for (const [name, value] of Object.entries(exact)) expect(METRICS[name](pooled(tallies)), name).toBeCloseTo(value, 6);
});

test.each([
  ["discrete", [0, 0, 0, 1, 2, 2, 9], Array.from({ length: 2000 }, (_, y) => y), 1, []],
  ["real", [-1, 0.5, 2, 4], grid(-30, 30, 2000), 0.03, []],
  ["positive", [0, 0, 1, 1.5, 2], grid(0, 40, 4000), 0.01, [0]],
  ["unit", [0, 0.3, 0.5, 0.6], grid(0, 1, 2000), 1 / 2000, [0, 1]],
])("the naive %s forecast is a distribution", (measure, training, points, width, atoms) => {
  const naive = new NaiveForecast(Float64Array.from(training), measure);
  const total = (ys) => sum(ys.map((y) => Math.exp(naive.score(y).logScore)));
  expect(width * total(points) + total(atoms)).toBeCloseTo(1, 6);
});

test("the linear baseline recovers a plane, despite a repeated and a constant column", () => {
  const [a, b] = [Float64Array.of(0, 1, 2, 3, 5), Float64Array.of(1, 0, 4, 1, 1)];
  const response = a.map((value, row) => 7 + 2 * value - b[row]);
  const fresh = [10, 10, 3, 1].map((value) => Float64Array.of(value));
  expect(linearForecast(response, [a, a, b, new Float64Array(5).fill(1)], fresh, 1)[0]).toBeCloseTo(24, 6);
});

const KEY = {
  name: "t",
  levels: [..."abcdefghij"],
  index: Int32Array.from({ length: 30 }, (_, row) => (7 * row) % 10),
};
function rolesOf(scheme): Uint8Array[] {
  const { labels, roles } = makeFolds(scheme, 30, () => KEY, "all", 1);
  return labels.map((_, fold) => roles(fold));
}
const levelsWith = (roles: Uint8Array, role: number) =>
  [...new Set(KEY.index.filter((_, row) => roles[row] === role))].sort();

test.each(["kfold", "units", "periods"])("%s holds out each row once", (kind) => {
  const folds = rolesOf({ kind, folds: 4 });
  for (let row = 0; row < 30; row++) expect(folds.filter((roles) => roles[row] === ROLE.heldOut)).toHaveLength(1);
  for (const roles of kind === "kfold" ? [] : folds) {
    expect(levelsWith(roles, ROLE.heldOut).length + levelsWith(roles, ROLE.training).length).toBe(10);
  }
});

test("a forward fold trains on the past alone, and splits differ", () => {
  const [first, second] = rolesOf({ kind: "forward", folds: 2, horizon: 3 });
  expect([ROLE.training, ROLE.heldOut, ROLE.unused].map((role) => levelsWith(first, role))).toEqual([
    [0, 1, 2, 3],
    [4, 5, 6],
    [7, 8, 9],
  ]);
  expect(levelsWith(second, ROLE.heldOut)).toEqual([7, 8, 9]);
  const splits = rolesOf({ kind: "splits", repeats: 20, test: 0.25 });
  expect(new Set(splits.map((roles) => roles.filter((role) => role === ROLE.heldOut).length))).toEqual(new Set([8]));
  expect(new Set(splits.map(String)).size).toBe(20);
});
