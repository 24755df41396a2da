// Refuses, before any fit, the keys that a Gaussian process would ignore, or that need one.
import { totalsOf } from "../analysis/gp/totals.ts";
import type { Model } from "../compiler/model/model.ts";
import { refuse } from "../core/problem.ts";
import type { Table } from "../core/table.ts";
import type { ModelSpec, Spec } from "../grammar/spec.ts";

export const hasExactGp = ({ predictors }: Model): boolean => predictors[0].gps.length > 0;

export function checkGp(spec: Spec, models: readonly { entry: ModelSpec; model: Model }[], table: Table): void {
  for (const { entry, model } of models) {
    if (entry.search && !(hasExactGp(model) && model.method === "ml")) {
      refuse(entry.search.span, '"search" applies only to gp() under method: ml.', "Remove it, or set method: ml.");
    }
    if (entry.errors && hasExactGp(model)) {
      refuse(entry.errors.span, "A Gaussian process models the errors' dependence itself.", 'Remove "errors".');
    }
  }
  const { drivers } = spec;
  const first = models.find(({ model }) => hasExactGp(model));
  if (drivers && !first && models.length === spec.models.length) {
    refuse(
      drivers.span,
      '"drivers" ranks the inputs of an exact Gaussian process, and no model has one.',
      "Remove it, or add a model such as y ~ normal(gp(a, b, c)) with method: ml.",
    );
  }
  if (drivers?.totals && first) totalsOf(drivers.totals.of ?? first.entry.formula.response, drivers.totals.by, table);
}
