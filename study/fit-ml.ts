// A model with `method: ml` in a run: what is refused before any fit, and the fit itself.
import type { Check, FailedFit } from "../analysis/fit.ts";
import { clustersOf } from "../analysis/ml/errors/choose.ts";
import { estimate } from "../analysis/ml/estimate.ts";
import type { MlFit } from "../analysis/ml/fit.ts";
import { verdictOf } from "../analysis/verdict.ts";
import type { Model } from "../compiler/model/model.ts";
import { refuse } from "../core/problem.ts";
import type { ModelSpec } from "../grammar/spec.ts";
import type { ModelOptions } from "./session.ts";

export function checkClusters({ errors, formula }: ModelSpec, model: Model): void {
  if (errors && errors.type !== "cluster") return;
  const single = clustersOf(model).find(({ index }) => index.every((cluster) => cluster === index[0]));
  if (!single) return;
  refuse(
    errors?.span ?? formula.span,
    `${errors ? "The errors are" : "In a panel the errors are by default"} clustered by ${single.name}, but all rows used are in one cluster.`,
    "Cluster by a column with many values, or write `errors: robust`.",
  );
}

const NOT_ON_THE_GPU: Check = {
  name: "Back end",
  severity: "warning",
  finding: "This fit ran on the CPU, because only HMC uses the GPU.",
  advice: "Nothing, as its estimates do not depend on the back end.",
};

export function fitMl(entry: ModelSpec, model: Model, { backend, report = false }: ModelOptions): MlFit | FailedFit {
  const fit = estimate(model, entry.errors, { findsInfluence: report });
  if (fit.kind === "failed" || backend !== "gpu") return fit;
  return { ...fit, verdict: verdictOf([...fit.verdict.checks, NOT_ON_THE_GPU]) };
}
