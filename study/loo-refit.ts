// Exact leave-one-out terms for the rows at which importance sampling fails, by fitting the model without each.
import type { RefittedLoo } from "../analysis/checks/checks.ts";
import type { Loo } from "../analysis/fit.ts";
import { sumOf, varianceOf } from "../analysis/moments.ts";
import { blocksOf } from "../analysis/prediction/draw-source.ts";
import { rowParameters } from "../analysis/prediction/row-parameters.ts";
import { emptyValues } from "../analysis/replicates.ts";
import { distributionOf } from "../compiler/families/distribution.ts";
import type { Model } from "../compiler/model/model.ts";
import { takeModelRows } from "../compiler/model/take-rows.ts";
import { rowsWhere } from "../data/columns.ts";
import type { ModelSpec } from "../grammar/spec.ts";
import type { Session } from "./session.ts";

/** Without such a row, its level of the fe() would have no estimate. A pooled level is drawn from its population. */
const isAloneInLevel = (model: Model, row: number): boolean =>
  blocksOf(model).some(
    ({ isFixed, grouping: { index } }) => isFixed && index.indexOf(index[row]) === index.lastIndexOf(index[row]),
  );

/** NaN if the refit fails. The priors and encodings stay as they were, so this is the very quantity that PSIS estimates. */
async function exactTerm(session: Session, entry: ModelSpec, model: Model, row: number): Promise<number> {
  const others = rowsWhere(model.rows.count, (other) => other !== row);
  const refit = await session.refit(entry, takeModelRows(model, others));
  if (refit.kind !== "bayes" || refit.verdict.severity === "failure") return Number.NaN;
  const alone = takeModelRows(model, Int32Array.of(row));
  const parameters = rowParameters(refit, alone, { draws: Infinity, seed: session.seed });
  const { logDensity } = distributionOf(model);
  const values = emptyValues(model);
  const terms = new Float64Array(parameters.count).map((_, draw) => {
    parameters.valuesAt(0, draw, values);
    return (model.weights?.values[row] ?? 1) * logDensity(model.response.values[row], values);
  });
  const most = terms.reduce((a, b) => Math.max(a, b));
  return most + Math.log(terms.reduce((sum, term) => sum + Math.exp(term - most), 0) / terms.length);
}

/** Refits at most `most` rows, from the highest Pareto k down. */
export async function refitLoo(
  session: Session,
  entry: ModelSpec,
  model: Model,
  loo: Loo,
  most: number,
): Promise<RefittedLoo> {
  const badness = (row: number): number => (loo.paretoK[row] < Infinity ? loo.paretoK[row] : Number.MAX_VALUE);
  const unreliable = [...rowsWhere(model.rows.count, (row) => badness(row) > loo.paretoLimit)];
  const possible = unreliable.filter((row) => !isAloneInLevel(model, row)).sort((a, b) => badness(b) - badness(a));
  const chosen = possible.slice(0, most);
  const terms = await session.remember("loo refits", [entry, model, chosen], async () => {
    const exact: number[] = [];
    for (const row of chosen) {
      session.onProgress?.({ model: model.name, phase: "refitting", done: exact.length, total: chosen.length });
      exact.push(await exactTerm(session, entry, model, row));
    }
    return exact;
  });

  const pointwise = Float64Array.from(loo.pointwise);
  for (const [at, term] of terms.entries()) if (Number.isFinite(term)) pointwise[chosen[at]] = term;
  const rows = chosen.filter((_, at) => Number.isFinite(terms[at]));
  return {
    elpd: sumOf(pointwise, pointwise.length),
    elpdSe: Math.sqrt(pointwise.length * varianceOf(pointwise)),
    pointwise,
    rows,
    remaining: {
      beyondLimit: possible.length - chosen.length,
      failed: chosen.length - rows.length,
      aloneInLevel: unreliable.length - possible.length,
    },
  };
}
