// Checks each fit, by default and as the spec asks, and then compares them.
import { type CheckSettings, rowsToCheck } from "../analysis/checks/check-fit.ts";
import { priorStatistics } from "../analysis/checks/prior-predictive.ts";
import { userStatistics } from "../analysis/checks/user-statistics.ts";
import { compareElpd } from "../analysis/comparison/elpd.ts";
import type { Analyses, Fit } from "../analysis/fit.ts";
import type { ModelSpec } from "../grammar/spec.ts";
import { assess } from "./assess.ts";
import { refitLoo } from "./loo-refit.ts";
import type { Attempt, Session } from "./session.ts";

export async function checkFits(
  session: Session,
  fitted: readonly Fit[],
  attempt: Attempt,
): Promise<Pick<Analyses, "fits" | "elpd">> {
  const fits: Fit[] = [];
  for (const fit of fitted) {
    fits.push((await attempt(`The checks of ${fit.model.name}`, () => checkFit(session, fit, attempt))) ?? fit);
  }
  return { fits, elpd: await attempt("The comparison of ELPDs", () => compareElpd(fits, session.spec, session.table)) };
}

async function checkFit(session: Session, fitted: Fit, attempt: Attempt): Promise<Fit> {
  const { spec, seed } = session;
  const { model } = fitted;
  const entry = spec.models.find(({ name }) => name.value === model.name) as ModelSpec;
  const rows = rowsToCheck(model, seed, spec.checks?.rows);
  const settings: CheckSettings = { seed, rows, statistics: userStatistics(session, entry, model, rows) };
  const fit = await assess(fitted, settings, session);
  if (fit.kind !== "bayes" || !fit.checks || !fit.loo) return fit;

  const { loo } = fit;
  const { priorPredictive, refits } = spec.checks ?? {};
  const requested = {
    priorStatistics:
      priorPredictive &&
      (await attempt(`The prior predictive check of ${model.name}`, () => priorStatistics(fit, settings))),
    refitted:
      refits && fit.verdict.severity !== "failure"
        ? await attempt(`The refits of ${model.name}`, () => refitLoo(session, entry, model, loo, refits.value))
        : undefined,
  };
  return { ...fit, checks: { ...fit.checks, ...requested } };
}
