// Why a fit may have nothing to say about a row whose values are all there.
import type { Model } from "../../compiler/model/model.ts";
import type { Estimated } from "../fit.ts";
import { unidentifiedRows } from "../ml/identified.ts";
import { blocksOf, type DrawSource } from "./draw-source.ts";
import { unseenLevels, unseenReason } from "./unseen.ts";

const UNDETERMINED =
  "the fitted rows do not determine it: it parts terms that were collinear, or joins levels that no fitted row links";

/** The reason why a row cannot be predicted, if there is one. */
export function obstaclesOf(fit: Estimated, model: Model, source?: DrawSource): (row: number) => string | undefined {
  const unseenAt = source && unseenLevels(model, source.has);
  const undetermined = new Set(fit.kind === "ml" ? unidentifiedRows(fit, model) : []);
  return (row) => {
    const unseen = unseenAt?.(row);
    if (unseen) return unseenReason(unseen);
    return undetermined.has(row) ? UNDETERMINED : undefined;
  };
}

/** Whether a row lies in a level whose maximum likelihood effect is infinite. */
export function limitRows(fit: Estimated, model: Model): (row: number) => boolean {
  const names = new Set(fit.kind === "ml" ? fit.separated?.levels.flatMap(({ names }) => names) : []);
  const blocks = names.size === 0 ? [] : blocksOf(model);
  return (row) => blocks.some(({ grouping, effects }) => names.has(effects[0].levelNames[grouping.index[row]]));
}

/** The pooled groupings in which a row's level is new to the fit. */
export function newGroupings(model: Model, source?: DrawSource): (row: number) => string[] {
  const blocks = source ? blocksOf(model).filter(({ isFixed }) => !isFixed) : [];
  return (row) => {
    const fresh = blocks.filter(({ grouping, effects }) => !source?.has(effects[0].levelNames[grouping.index[row]]));
    return [...new Set(fresh.map(({ grouping }) => grouping.name))];
  };
}
