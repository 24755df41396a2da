// The drivers of each exact Gaussian process, in every subset that it was fitted to.
import { inputsOf, subsetDrivers } from "../analysis/gp/drivers.ts";
import type { GpFit } from "../analysis/gp/fit.ts";
import { gpLeaveOneOut } from "../analysis/gp/moments.ts";
import { type Drivers, meanPredictions, type Ranking, rankDrivers, USUAL_CURVES } from "../analysis/gp/ranking.ts";
import { totalsOf } from "../analysis/gp/totals.ts";
import { ALL_ROWS } from "../analysis/validation/folds.ts";
import type { Validation } from "../analysis/validation/validation.ts";
import type { Session } from "./session.ts";

/** Shuffling within one held-out group or period could not disturb an input that is constant there. */
const BEST_SCHEME_FIRST = ["splits", "kfold", "periods", "forward", "units"];

function rankingsOf(fit: GpFit, validation: Validation | undefined, curves: number): Ranking[] {
  const model = fit.model.name;
  const inputs = inputsOf(fit.model).map(({ label }) => label);
  const runs = (validation?.runs ?? [])
    .filter((run) => run.model === model)
    .sort((a, b) => BEST_SCHEME_FIRST.indexOf(a.scheme) - BEST_SCHEME_FIRST.indexOf(b.scheme));
  const named = (validation?.subsetFits ?? []).filter((subset) => subset.model === model && subset.drivers);
  const wholeName = runs.find(({ isWhole }) => isWhole)?.subset ?? ALL_ROWS;
  const whole = { subset: wholeName, rows: fit.model.rows.count, drivers: subsetDrivers(fit) };
  return [whole, ...named].map(({ subset, rows, drivers }) => {
    const run = runs.find((candidate) => candidate.subset === subset);
    const splits = run?.folds.flatMap((fold) => fold.drivers ?? []) ?? [];
    const isUntested = runs.length === 0 && subset === wholeName;
    return {
      model,
      response: fit.model.response.label,
      subset,
      rows,
      heldOut: run && splits.length > 0 ? { title: run.title, refits: splits.length } : undefined,
      drivers: rankDrivers(inputs, drivers, splits, curves),
      predictions: isUntested
        ? { observed: fit.problem.response, predicted: gpLeaveOneOut(fit).mean }
        : meanPredictions(run?.folds.flatMap((fold) => fold.rows ?? []) ?? []),
    };
  });
}

export function studyDrivers({ spec, table }: Session, fits: readonly GpFit[], validation?: Validation): Drivers {
  const { curves = USUAL_CURVES, totals } = spec.drivers ?? {};
  const first = spec.models.find(({ name }) => name.value === fits[0].model.name) ?? spec.models[0];
  return {
    rankings: fits.flatMap((fit) => rankingsOf(fit, validation, curves)),
    totals: totals && totalsOf(totals.of ?? first.formula.response, totals.by, table),
  };
}
