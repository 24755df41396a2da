import { expect, test } from "vitest";
import { splitDrivers, subsetDrivers } from "../../../analysis/gp/drivers.ts";
import { meanPredictions, rankDrivers } from "../../../analysis/gp/ranking.ts";
import { fitGp, simulate } from "./fits.ts";

const INPUTS = ["straight", "bent", "idle"];

const table = (rows: number, seed: number): string =>
  simulate(
    rows,
    (normal) => {
      const [straight, bent, idle] = [10 + 2 * normal(), normal(), normal()];
      return { straight, bent, idle, y: straight + Math.sin(2 * bent) + 0.2 * normal() };
    },
    seed,
  );

const fitted = fitGp("y ~ normal(gp(straight, bent, idle))", table(120, 1));

test("a strong straight driver has almost no relevance, and leads by importance", async () => {
  const { fit, on } = await fitted;
  const split = splitDrivers(fit, on(table(400, 2), { needsResponse: true }), 1);
  const [straight, bent, idle] = rankDrivers(INPUTS, subsetDrivers(fit), [split], 2);
  expect([straight.input, bent.input, idle.input]).toEqual(INPUTS);
  expect(straight.relevance).toBeLessThan(bent.relevance / 100);
  // Shuffling adds twice the variance of the input's effect to the squared error of about 0.04.
  expect(Math.abs(straight.importance.mean - (Math.sqrt(8.04) - 0.2))).toBeLessThan(0.35);
  expect(Math.abs(bent.importance.mean - (Math.sqrt(1.04) - 0.2))).toBeLessThan(0.15);
  expect(Math.abs(idle.importance.mean)).toBeLessThan(0.02);
  expect(idle.curve).toBeUndefined();
});

test("an effect curve is in the input's own units, and its band holds the truth", async () => {
  const { fit } = await fitted;
  const [straight, bent] = fit.model.predictors[0].gps[0].inputs;
  const truths = [(x: number) => x + Math.sin(2 * bent.mean), (x: number) => straight.mean + Math.sin(2 * x)];
  const { curves } = subsetDrivers(fit);
  for (const [at, truth] of truths.entries()) {
    const { points, mean, lower, upper } = curves[at];
    const scores = [...points].map(
      (x, point) => (3.92 * Math.abs(mean[point] - truth(x))) / (upper[point] - lower[point]),
    );
    expect(Math.max(...scores)).toBeLessThan(4);
    expect(upper[20] - lower[20]).toBeLessThan(0.4);
  }
});

test("stability is the share of refits in which an input is among the five most relevant", () => {
  const splits = [
    [6, 5, 4, 3, 2, 1],
    [1, 2, 3, 4, 5, 6],
    [3, 0, 0, 0, 0, 0],
  ].map((own) => ({ relevance: Float64Array.from(own) }));
  const drivers = rankDrivers([..."abcdef"], undefined, splits, 0);
  expect(drivers.map(({ stability }) => 3 * stability.leading)).toEqual([2, 2, 2, 2, 2, 1]);
  expect(drivers[0].stability.median).toBe(3);
});

test("a row's prediction is the mean over the refits that held it out", () => {
  const fold = (numbers, observed, expected) => ({ numbers: Int32Array.from(numbers), observed, expected });
  const { observed, predicted } = meanPredictions([fold([2, 5], [10, 20], [9, 18]), fold([5], [20], [24])]);
  expect([...observed, ...predicted]).toEqual([10, 20, 9, 21]);
});
