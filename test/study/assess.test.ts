// Leave-one-out terms and replicates, against direct computation from the draws.
import { beforeAll, expect, test } from "vitest";
import type { BayesFit } from "../../analysis/fit.ts";
import { drawsByName } from "../../analysis/named-draws.ts";
import { Psis } from "../../analysis/psis.ts";
import { csvOf, modelOf } from "../models.ts";
import { MOST_ERRORS, sum } from "../monte-carlo.ts";
import { fitter } from "./fits.ts";

const fit = fitter();
/** Unsorted, and each row comes twice, so that the sampler merges them. */
const rows = Array.from({ length: 60 }, (_, twice) => {
  const row = (7 * twice) % 30;
  const [g, x, t] = [row % 5, (row % 4) - 1, 1 + 2 * (row % 3)];
  return { g, x, t, y: Math.round(t * Math.exp(0.3 * g + 0.1 * g * x)) + (row % 2) };
});
let fitted: BayesFit;
/** Each row's mean at each draw. */
let means: Float64Array[];

beforeAll(async () => {
  fitted = await fit(modelOf("y ~ poisson(x|g + offset(log(t)))", csvOf(rows)), { forReport: true });
  const draws = drawsByName(fitted.draws);
  means = rows.map(({ g, x, t }) => {
    const [a, b, u, v] = ["b_Intercept", "b_x", `r_g[${g},Intercept]`, `r_g[${g},x]`].map(draws);
    return a.map((_, draw) => t * Math.exp(a[draw] + u[draw] + (b[draw] + v[draw]) * x));
  });
});

test("each row's leave-one-out term comes from its own log likelihood", () => {
  const psis = new Psis(means[0].length);
  expect(fitted.loo.pointwise).toHaveLength(rows.length);
  for (const [row, { y }] of rows.entries()) {
    const logFactorial = sum(Array.from({ length: y }, (_, k) => Math.log(k + 1)));
    const { elpd, paretoK } = psis.row(means[row].map((mean) => y * Math.log(mean) - mean - logFactorial));
    expect(fitted.loo.pointwise[row]).toBeCloseTo(elpd, 7);
    expect(fitted.loo.paretoK[row]).toBeCloseTo(paretoK, 5);
  }
});

test("each replicate is Poisson about its row's mean at its own draw", () => {
  const { rows: chosen, simulated } = fitted.replicates;
  expect([...chosen]).toEqual([...rows.keys()]);
  const spacing = means[0].length / simulated.length;
  const cells = rows.map((_, row) =>
    simulated.map((replicate, at) => {
      const mean = means[row][Math.floor(at * spacing)];
      return { mean, residual: (replicate[row] - mean) / Math.sqrt(mean) };
    }),
  );
  for (const ofRow of cells) {
    expect(Math.abs(sum(ofRow.map(({ residual }) => residual))) / Math.sqrt(ofRow.length)).toBeLessThan(MOST_ERRORS);
  }
  const excess = sum(cells.flat().map(({ residual }) => residual ** 2 - 1));
  expect(Math.abs(excess) / Math.sqrt(sum(cells.flat().map(({ mean }) => 2 + 1 / mean)))).toBeLessThan(MOST_ERRORS);
});
