// The methods paragraph on a study's scenarios.
import { NO_ADAPTATION, type Scenarios } from "../../analysis/scenarios/scenario.ts";
import { formatCount, listed, sentences } from "../format.ts";

export function scenarioMethods(scenarios: Scenarios): string | undefined {
  const done = Object.entries(scenarios).filter(([, { models }]) => Object.keys(models).length > 0);
  if (done.length === 0) return undefined;
  const projections = done.flatMap(([, { models }]) => Object.values(models));
  const hasClimateModels = projections.some(({ climate_models }) => Object.keys(climate_models).length > 0);
  const draws = [...new Set(projections.map(({ draws }) => formatCount(draws)))].join(" or ");
  return sentences(
    ...done.map(
      ([name, { models, description }]) =>
        `We projected ${listed(Object.keys(models))} under the scenario "${name}". ${description}`,
    ),
    "Derived variables were computed again from each scenario's values, with every statistic that is not taken within a period held as fitted.",
    `For each of ${draws} draws of the parameters, we added up the expected outcomes, and outcomes simulated independently for scenario and baseline.`,
    `The variance of the simulated change was split into ${hasClimateModels ? "parameters, climate model (all weighted equally) and noise" : "parameters and noise"} by the law of total variance.`,
    NO_ADAPTATION,
  );
}
