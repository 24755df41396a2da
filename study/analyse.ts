// What follows the fits. An analysis that cannot finish is reported, and costs neither the fits nor the other analyses.
import type { ResponseCurve } from "../analysis/effect-curves.ts";
import type { Analyses, Fit, Unfinished } from "../analysis/fit.ts";
import { checkFits } from "./check-fits.ts";
import { studyDrivers } from "./drivers.ts";
import type { Session } from "./session.ts";
import { setbackOf } from "./setback.ts";

export async function analyse(session: Session, fitted: readonly Fit[]): Promise<Analyses> {
  const forReport = session.report;
  const unfinished: Unfinished[] = [];
  async function attempt<T>(part: string, work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      unfinished.push({ part, ...setbackOf(error) });
      return undefined;
    }
  }

  const { fits, elpd } = forReport ? await checkFits(session, fitted, attempt) : { fits: fitted, elpd: undefined };
  const curves = new Map<string, ResponseCurve[]>();
  for (const fit of forReport ? fitted : []) {
    const { model } = fit;
    if (fit.kind === "gp" || model.predictors.every((predictor) => predictor.curves.length === 0)) continue;
    const { responseCurves } = await import("../analysis/effect-curves.ts");
    await attempt(`The effect plots of ${model.name}`, () =>
      curves.set(model.name, responseCurves(fit, model, session.seed)),
    );
  }
  const asked = session.spec.validation;
  const validation = asked && (await (await import("./validate.ts")).validate(session, asked, fitted, attempt));
  const processes = fits.filter((fit) => fit.kind === "gp");
  const wantsDrivers = processes.length > 0 && (forReport || session.spec.drivers || validation);
  const drivers = wantsDrivers
    ? await attempt("The drivers", () => studyDrivers(session, processes, validation))
    : undefined;
  const plans = session.scenarioPlans;
  const scenarios =
    plans.length > 0 ? await (await import("./scenarios.ts")).runScenarios(session, fitted, attempt) : undefined;
  return { fits, elpd, curves, validation, drivers, scenarios, unfinished };
}
