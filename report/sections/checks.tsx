// The sections on a model's assumptions, for any fit that was checked.
import type { ComponentChildren } from "preact";
import type { Fit } from "../../analysis/fit.ts";
import { LeaveOneOut } from "./loo.tsx";
import { PredictiveCheck } from "./predictive.tsx";
import { PriorChecks } from "./prior-checks.tsx";
import { RegressorCheck } from "./regressors.tsx";
import { InfluentialRows, ResidualChecks } from "./residuals.tsx";

export function checkSections(fit: Fit): (readonly [heading: string, content: ComponentChildren])[] {
  const { checks, model } = fit;
  if (!checks) return [];
  const loo = fit.kind === "bayes" ? fit.loo : undefined;
  return [
    ["Residuals", <ResidualChecks fit={fit} checks={checks} />],
    ["Influential rows", fit.kind === "ml" && fit.influential.length > 0 && <InfluentialRows fit={fit} />],
    ["Regressors", checks.regressors && <RegressorCheck regressors={checks.regressors} />],
    ["Predictive check", <PredictiveCheck fit={fit} checks={checks} />],
    ["Leave-one-out accuracy", loo && <LeaveOneOut model={model} loo={loo} checks={checks} />],
    ["Prior checks", checks.sensitivity && <PriorChecks model={model} checks={checks} />],
  ];
}
