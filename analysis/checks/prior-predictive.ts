// What the priors alone say about the response.
import type { BayesFit } from "../fit.ts";
import { keyedRandom } from "../prediction/keyed-random.ts";
import { rowParameters } from "../prediction/row-parameters.ts";
import { observedResponse, type PredictiveStatistic, predictiveStatistics } from "../predictive-statistics.ts";
import { priorDraws } from "../prior-draws.ts";
import { REPLICATE_COUNT, simulateReplicates } from "../replicates.ts";
import type { CheckSettings } from "./check-fit.ts";

export function priorStatistics(fit: BayesFit, { seed, rows, statistics }: CheckSettings): PredictiveStatistic[] {
  const random = keyedRandom(seed, "prior predictive");
  const { model } = fit;
  const beforeData = { ...fit, draws: priorDraws(model, REPLICATE_COUNT, seed) };
  const parameters = rowParameters(beforeData, model, { draws: REPLICATE_COUNT, seed });
  const { simulated } = simulateReplicates(model, parameters, rows, random);
  return predictiveStatistics(observedResponse(model, { rows }), simulated, model.family.support, statistics);
}
