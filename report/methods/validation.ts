// How the models were refitted and scored, for a methods section.
import { scoredRows, scoresByForecaster } from "../../analysis/validation/summary.ts";
import type { Validation, ValidationRun } from "../../analysis/validation/validation.ts";
import { counted, formatCount, listed, sentences } from "../format.ts";
import { byScheme } from "../validation-text.ts";

const distinct = (items: readonly string[]): string[] => [...new Set(items)];

function designOf(title: string, runs: readonly ValidationRun[]): string {
  const { scheme, folds } = runs.find(({ isWhole }) => isWhole) ?? runs[0];
  const phrase = title[0].toLowerCase() + title.slice(1);
  if (scheme === "kfold" || scheme === "splits") return phrase;
  return `${scheme === "forward" ? `forecasts ${phrase}` : phrase} (${counted(folds.length, "refit")})`;
}

export function validationMethods({ runs: all, subsetFits }: Validation): string {
  const runs = all.filter((run) => scoredRows(run) > 0);
  const subsets = distinct(subsetFits.map(({ subset }) => subset));
  const refitted = distinct(subsetFits.map(({ model }) => model));
  const bySubset =
    subsets.length > 0 && `We fitted ${listed(refitted)} separately to each of the subsets ${listed(subsets)}.`;
  if (runs.length === 0) return sentences(bySubset);

  const models = distinct(runs.map(({ model }) => model));
  const forecasters = new Set(runs.flatMap((run) => scoresByForecaster(run).map(([forecaster]) => forecaster)));
  const baselines = [
    forecasters.has("naive") && "the distribution of the training outcomes",
    forecasters.has("unit") && "that of each unit's own training outcomes",
    forecasters.has("linear") &&
      "a ridge regression on the same standardised predictors, with its penalty chosen by leave-one-out error within the training rows",
  ].filter((baseline) => baseline !== false);
  const folds = all.flatMap((run) => run.folds);
  const failed = folds.filter(({ status }) => status === "failed").length;
  const unscored = all.filter((run) => scoredRows(run) === 0 && run.isWhole);
  return sentences(
    bySubset,
    `We validated ${listed(models)} by refitting, with ${listed(byScheme(runs).map(([title, own]) => designOf(title, own)))}.`,
    "Each refit learned its centres, scales, group statistics and hyperparameters from its training rows alone.",
    runs.some(({ scheme }) => scheme === "forward") && "Forecasts took the predictors of later periods as known.",
    "Held-out rows were scored by the log predictive density, the continuous ranked probability score, the coverage of central 95% intervals, r², 1 − SSE/SST, the mean error and the RMSE.",
    baselines.length > 0 && `The baselines were ${listed(baselines)}.`,
    ...distinct(
      runs.flatMap(({ model, notes }) => notes.map((note) => `For ${model}: ${note[0].toLowerCase()}${note.slice(1)}`)),
    ),
    ...unscored.map(({ model, title }) => `${model} could not be scored under "${title}".`),
    failed > 0 &&
      `${formatCount(failed)} of ${counted(folds.length, "refit")} failed, and those of them that gave estimates were scored.`,
  );
}
