// Sentences for a methods section on how a posterior was sampled, and how well.
import { max, min, sum } from "d3-array";
import type { Draws, SamplingRecord, Summary } from "../../analysis/fit.ts";
import type { Model } from "../../compiler/model/model.ts";
import { counted, formatCount, formatRoundedUp, sentences } from "../format.ts";
import { priorOnlyText } from "../prior-only-text.ts";

export function samplingMethods(
  model: Model,
  draws: Draws,
  sampling: SamplingRecord,
  summaries: Iterable<Partial<Summary>>,
): string {
  const { lockStep, warmup, chains, repairs } = sampling;
  const all = [...summaries];
  const sampler = lockStep
    ? `Hamiltonian Monte Carlo with trajectories of jittered length, in single precision on the WebGPU adapter ${lockStep.adapter}`
    : "the no-U-turn sampler";
  const rhat = formatRoundedUp(max(all, ({ rhat }) => rhat) ?? Number.NaN, -3);
  const ess = formatCount(Math.floor(min(all, ({ ess_bulk }) => ess_bulk) ?? Number.NaN));
  const divergences = sum(chains, ({ divergences }) => divergences);
  return sentences(
    model.weights && `Each row's log likelihood was multiplied by ${model.weights.label}.`,
    `The posterior given ${counted(model.rows.count, "row")} was sampled by ${sampler}, in ${counted(draws.chains, "chain")} of ${counted(draws.perChain, "draw")} after ${counted(warmup, "warm-up iteration")}.`,
    ...repairs,
    `The largest ${lockStep?.superchains ? "nested" : "rank-normalised"} R-hat was ${rhat}, the smallest bulk effective sample size was ${ess}, and ${divergences === 0 ? "no draw" : counted(divergences, "draw")} diverged.`,
    "Estimates are posterior means, with central 95% intervals.",
    priorOnlyText(model),
  );
}
