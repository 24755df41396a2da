// Finds the mistakes in `checks:` and `map:` before anything is fitted.
import { checkStatistic } from "../analysis/checks/user-statistics.ts";
import type { RegionMap } from "../analysis/comparison/region-map.ts";
import { blocksOf } from "../analysis/prediction/draw-source.ts";
import { STATISTIC_NAMES } from "../analysis/predictive-statistics.ts";
import { priorObstacle } from "../analysis/prior-draws.ts";
import type { Model } from "../compiler/model/model.ts";
import { refuse } from "../core/problem.ts";
import type { Table } from "../core/table.ts";
import type { ModelSpec, Spec } from "../grammar/spec.ts";
import type { Session } from "./session.ts";

type Models = readonly { readonly entry: ModelSpec; readonly model: Model }[];

const isSampled = ({ method, predictors }: Model): boolean => method === "hmc" && predictors[0].gps.length === 0;

/** `models` may be only some of the spec's, and then what the others need is not missed. */
export function checkChecks(spec: Spec, table: Table, models: Models): void {
  const { statistics = [], priorPredictive, refits } = spec.checks ?? {};
  for (const definition of statistics) {
    const { value, span } = definition.name;
    if (STATISTIC_NAMES.some((name) => name === value)) {
      refuse(span, `A statistic "${value}" is built in.`, "Remove it, or give yours another name.");
    }
    checkStatistic(definition, { spec, table }, models);
  }
  const sampled = models.map(({ model }) => model).filter(isSampled);
  const request = priorPredictive ?? refits;
  if (request && sampled.length === 0 && models.length === spec.models.length) {
    refuse(request.span, "This check needs a model that is sampled by HMC, and the spec has none.", "Remove it.");
  }
  for (const model of priorPredictive ? sampled : []) {
    const obstacle = priorObstacle(model);
    if (obstacle) refuse(priorPredictive?.span, obstacle.message, obstacle.fix);
  }
}

export async function loadMap(
  spec: Spec,
  models: Models,
  readFile: Session["readFile"],
): Promise<RegionMap | undefined> {
  if (!spec.map) return undefined;
  const grouped = models.map(({ model }) => model).filter((model) => isSampled(model) && blocksOf(model).length > 0);
  const isWhole = models.length === spec.models.length;
  if (grouped.length === 0) {
    if (!isWhole) return undefined;
    refuse(
      spec.map.file.span,
      "A map shows the group effects of sampled models, and the spec has none.",
      "Add a term such as x|region to a model under HMC, or remove the map.",
    );
  }
  const { regionMap } = await import("../analysis/comparison/region-map.ts");
  return regionMap(spec.map, readFile(spec.map.file, "map").bytes, grouped);
}
