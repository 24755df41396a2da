// The draws of an exact process's parameters, in the form that tables, traces and records of any sampled fit take.
import type { BayesFit, Fit } from "../fit.ts";

/** Nothing under `ml`. A process's function is integrated out, so its view can be shown but never predicted from. */
export function sampledView(fit: Fit): BayesFit | undefined {
  if (fit.kind !== "gp") return fit.kind === "bayes" ? fit : undefined;
  const { model, draws, sampling, summaries, verdict, seconds } = fit;
  if (!draws || !sampling) return undefined;
  const posterior = summaries as BayesFit["summaries"];
  return { kind: "bayes", backend: "cpu", model, draws, sampling, summaries: posterior, verdict, seconds };
}
