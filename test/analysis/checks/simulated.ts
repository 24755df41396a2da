// Simulated panels with known faults or none, and how often each residual test rejects the model fitted to them.
import { checkBayesFit, checkMlFit, rowsToCheck } from "../../../analysis/checks/check-fit.ts";
import { rejects } from "../../../analysis/checks/checks.ts";
import { estimate } from "../../../analysis/ml/estimate.ts";
import { Random } from "../../../core/random.ts";
import { VARIATES } from "../../../core/variates.ts";
import { csvOf, modelOf } from "../../models.ts";

export const poisson = (random, mean) => VARIATES.get("poisson_rng").draw(random, mean);
export const gamma = (random, shape, rate) => VARIATES.get("gamma_rng").draw(random, shape, rate);
export const normals = (random, count) => Array.from({ length: count }, () => random.normal());

/** Units on a grid. The response is a placeholder. */
export function panelModel(entry, units, periods) {
  const random = new Random(0);
  const rows = Array.from({ length: units * periods }, (_, row) => {
    const unit = Math.floor(row / periods);
    return { unit, period: row % periods, lat: unit % 4, lon: 1.1 * (unit >> 2), x: random.normal(), y: row % 3 };
  });
  return modelOf(entry, csvOf(rows), { panel: { unit: "unit", time: "period", lat: "lat", lon: "lon" } });
}

/** `simulate` gives a function from a row to its response. Without `posterior`, which gives draws, the fit is by ml. */
export function rejections(model, runs, simulate, posterior) {
  const counts = {};
  const { unit, time } = model.panel;
  for (let seed = 1; seed <= runs; seed++) {
    const random = new Random(seed);
    const responseOf = simulate(random);
    const x = model.predictors[0].slopes[0]?.values;
    const values = model.response.values.map((_, row) =>
      responseOf({ unit: unit[row], period: time[row], x: x?.[row] }),
    );
    const own = { ...model, response: { ...model.response, values } };
    const settings = { seed, rows: rowsToCheck(own, seed), statistics: [] };
    const { checks } = posterior
      ? checkBayesFit({ kind: "bayes", model: own, draws: posterior(own, random) }, settings)
      : checkMlFit(estimate(own), settings);
    for (const test of checks.tests) counts[test.name] = (counts[test.name] ?? 0) + Number(rejects(test));
  }
  return counts;
}
