// What only a report needs: leave-one-out cross-validation on the worker threads, and the other checks on this one.
import {
  type CheckSettings,
  checkBayesFit,
  checkGpFit,
  checkMlFit,
  withHonestResiduals,
} from "../analysis/checks/check-fit.ts";
import { sensitivityOf } from "../analysis/checks/sensitivity.ts";
import type { BayesFit, Fit, Loo } from "../analysis/fit.ts";
import { groupEffects } from "../analysis/group-effects.ts";
import { totalLoo } from "../analysis/psis.ts";
import { checkParetoK, verdictOf } from "../analysis/verdict.ts";
import { compilePointwise } from "../compiler/density/pointwise.ts";
import { byKeys, groupingsByWidth } from "../compiler/density/rows.ts";
import { addScaled } from "../core/linear-algebra.ts";
import { compileForCpu } from "../runtime/backends/cpu.ts";
import { sharedNumbers } from "./chains.ts";
import { trackerFor } from "./progress.ts";
import type { Session } from "./session.ts";

type Crew = Pick<Session, "workers" | "onProgress">;

/** PSIS-LOO, and the log likelihood of all rows at each draw. The threads have their work before this first waits. */
export async function crossValidate(
  { model, draws }: BayesFit,
  { workers, onProgress }: Crew,
): Promise<{ loo: Loo; logLikelihood: Float64Array }> {
  const { count } = model.rows;
  const drawCount = draws.chains * draws.perChain;
  const { kernels, inputs } = compilePointwise(model, drawCount, "logLikelihood");
  const keys = [...inputs.observed, ...groupingsByWidth(model).map(({ index }) => index)];
  const order = new Int32Array(Array.from({ length: count }, (_, row) => row).sort(byKeys(keys)));
  const results = { elpd: sharedNumbers(count), lpd: sharedNumbers(count), paretoK: sharedNumbers(count) };
  const [logLikelihood, ...others] = await trackerFor(model.name, onProgress)("cross-validating", count, (claimed) =>
    workers.onEach(workers.ready, "loo", () => {
      const pointwise = { compiled: compileForCpu(kernels, 1), inputs };
      return { pointwise, draws, order, claimed, results };
    }),
  );
  for (const part of others) addScaled(logLikelihood, 1, part);
  return { loo: totalLoo(results.elpd, results.lpd, results.paretoK, drawCount), logLikelihood };
}

export async function assess(fit: Fit, settings: CheckSettings, crew: Crew): Promise<Fit> {
  if (fit.kind === "ml") return { ...fit, ...checkMlFit(fit, settings) };
  if (fit.kind === "gp") return { ...fit, ...checkGpFit(fit, settings) };
  const [{ loo, logLikelihood }, { checks, replicates, groups }] = await Promise.all([
    crossValidate(fit, crew),
    (async () => ({ ...checkBayesFit(fit, settings), groups: groupEffects(fit) }))(),
  ]);
  const sensitivity = sensitivityOf(fit.model, fit.draws, logLikelihood);
  return {
    ...fit,
    loo,
    replicates,
    checks: { ...withHonestResiduals(checks, fit, loo), groups, sensitivity },
    verdict: verdictOf([...fit.verdict.checks, checkParetoK(loo)]),
  };
}
