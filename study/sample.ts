// Samples a posterior until its draws can be trusted: it draws more, or adapts again and restarts, within a budget.
import type { SamplingRecord } from "../analysis/fit.ts";
import {
  BULK_ESS_FAILURE,
  DIVERGENT_SHARE_FAILURE,
  RHAT_FAILURE,
  RHAT_WARNING,
  TAIL_ESS_WARNING,
} from "../analysis/verdict.ts";
import type { PosteriorShape } from "../compiler/density/posterior.ts";
import { withCommas } from "../core/digits.ts";
import { Random } from "../core/random.ts";
import type { SamplerSettings } from "../grammar/spec.ts";
import { curvatureMetric } from "../runtime/sampler/curvature.ts";
import { findHeaviestMode } from "../runtime/sampler/modes.ts";
import { moveToAverage } from "../runtime/sampler/reference.ts";
import { ATTEMPTS } from "../runtime/sampler/repair.ts";
import { type Engine, MOST_NUMBERS_KEPT, type Run } from "./chains.ts";
import { STREAMS } from "./streams.ts";

export const USUAL_DRAWS = 1000;
const WANTED_ESS = 800;
const MOST_LENGTHENING = 5;
/** Chains worth a few independent draws each have not begun to mix. */
const STUCK_ESS = 20;
/** Past this many gradients per draw, smaller steps would mostly meet the limit on a trajectory's length. */
const MOST_STEPS_FOR_REPAIR = 300;

export interface Subject {
  readonly shape: PosteriorShape;
  readonly settings: SamplerSettings;
  readonly seed: number;
}

interface Health {
  readonly draws: number;
  readonly divergences: number;
  readonly stuckChains: number;
  readonly ess: number;
  readonly tailEss: number;
  readonly rhat: number;
}

const totalOf = ({ chains }: Run, key: "divergences" | "gradients" | "gradientsSampling"): number =>
  chains.reduce((sum, chain) => sum + chain[key], 0);

function healthOf(run: Run, { heldConstant }: PosteriorShape): Health {
  let [ess, tailEss, rhat] = [Infinity, Infinity, 0];
  for (const [name, summary] of run.summaries) {
    if (heldConstant.has(name)) continue;
    ess = Math.min(ess, summary.ess_bulk || 0);
    tailEss = Math.min(tailEss, summary.ess_tail || 0);
    rhat = Math.max(rhat, summary.rhat || Infinity);
  }
  const draws = run.draws.chains * run.draws.perChain;
  const stuckChains = run.lockStep?.stuckChains ?? 0;
  return { draws, divergences: totalOf(run, "divergences"), stuckChains, ess, tailEss, rhat };
}

/** How far a run is from failing its checks, where 1 is the edge. */
const shortfallOf = ({ draws, divergences, stuckChains, ess, rhat }: Health): number =>
  Math.max(
    2 * stuckChains,
    divergences / draws / DIVERGENT_SHARE_FAILURE,
    BULK_ESS_FAILURE / ess,
    (rhat - 1) / (RHAT_FAILURE - 1),
  );

/** What a fresh start might cure and a longer run would not. */
function faultOf({ draws, divergences, stuckChains, ess }: Health): string | undefined {
  if (divergences > 0) return `${withCommas(divergences)} of ${withCommas(draws)} draws diverged`;
  if (stuckChains > 0) return `${stuckChains} of the chains stuck`;
  const isSlow = ess / draws < WANTED_ESS / (4 * USUAL_DRAWS * MOST_LENGTHENING) && draws >= BULK_ESS_FAILURE;
  return isSlow ? `The chains mixed slowly, with a smallest bulk ESS of ${Math.floor(ess)}` : undefined;
}

/** `room` is how many times longer the run may get. A stuck run is left to fail, since it would only fail later. */
function isWorthLengthening({ ess, tailEss, rhat }: Health, room: number): boolean {
  return room > 1 && ess >= STUCK_ESS && (ess < WANTED_ESS || tailEss < TAIL_ESS_WARNING || rhat > RHAT_WARNING);
}

/** Nothing, if the density is not finite where the search starts. */
export async function samplePosterior(
  engine: Engine,
  subject: Subject,
): Promise<{ run: Run; record: SamplingRecord } | undefined> {
  const { shape, settings, seed } = subject;
  const { crew, usualDraws } = engine;
  const firstLength = settings.draws ?? usualDraws;
  const room = Math.floor(MOST_NUMBERS_KEPT / (engine.chains * crew.names.length));
  const longest = settings.draws ?? Math.min(MOST_LENGTHENING * usualDraws, room);
  const starts = [shape.startingReference, ...(shape.secondReference ? [shape.secondReference] : [])];
  const mode = await crew.assisted((target) => findHeaviestMode(target, starts, shape.scalars));
  if (!mode) return undefined;

  let axes: Float64Array[] | undefined = mode.axes;
  const repairs: string[] = [];
  const attempts = ATTEMPTS.filter(({ reference }) => reference !== "plain" || shape.approximation.length > 0);
  let gradients = 0;
  let best: { run: Run; warmup: number; attempt: number; shortfall: number } | undefined;
  for (let attempt = 0; ; attempt++) {
    const tuning = { ...attempts[attempt], warmup: settings.warmup ?? attempts[attempt].warmup };
    const metric = await crew.assisted((target) =>
      curvatureMetric(target, shape.scalars, axes, new Random(seed, STREAMS.metric, attempt)),
    );
    const course = { metric, tuning, seed, attempt };
    let run = await engine.run(course, firstLength);
    let health = healthOf(run, shape);
    const isAffordable = totalOf(run, "gradientsSampling") < MOST_STEPS_FOR_REPAIR * health.draws;
    const next = isAffordable ? attempts.at(attempt + 1) : undefined;
    const isLastResort = next?.reference === "plain";
    const repairable = (): string | undefined => (next && !isLastResort ? faultOf(health) : undefined);

    while (!repairable() && isWorthLengthening(health, longest / run.draws.perChain)) {
      const growth = Math.max(1.25, 1.15 * Math.max(WANTED_ESS / health.ess, TAIL_ESS_WARNING / health.tailEss));
      run = await engine.run(course, Math.min(longest, 50 * Math.ceil((growth * run.draws.perChain) / 50)), run);
      health = healthOf(run, shape);
    }
    gradients += totalOf(run, "gradients");
    const fault = isLastResort && shortfallOf(health) > 1 ? faultOf(health) : repairable();
    // A run with no fault always wins, so a lucky earlier run with a divergence is never preferred to it.
    const shortfall = Math.max(shortfallOf(health), faultOf(health) ? 1 : 0);
    if (!best || shortfall <= best.shortfall) best = { run, warmup: tuning.warmup, attempt, shortfall };

    if (!fault) {
      if (best.attempt < attempt)
        repairs.push(`That did no better, so the draws kept are those of run ${best.attempt + 1}.`);
      break;
    }
    repairs.push(`${fault}, so the sampler ${attempts[attempt + 1].action}.`);
    moveToAverage(
      crew.target,
      run.chains.flatMap(({ positions }) => positions),
      isLastResort ? shape.approximation : [],
    );
    axes = undefined;
  }

  const { run, warmup } = best;
  if (run.draws.perChain > firstLength) {
    repairs.push(
      `The chains ran on to ${withCommas(run.draws.perChain)} draws each, toward a bulk ESS of ${WANTED_ESS}, a tail ESS of ${TAIL_ESS_WARNING} and an R-hat of ${RHAT_WARNING}.`,
    );
  }
  const chains = run.chains.map(({ stepSize, divergences, maxDepthHits, ebfmi }) => ({
    stepSize,
    divergences,
    maxDepthHits,
    ebfmi,
  }));
  const gradientsSampling = totalOf(run, "gradientsSampling");
  return {
    run,
    record: {
      chains,
      warmup,
      gradients: gradients + crew.target.evaluations,
      gradientsSampling,
      repairs,
      hasRivalMode: mode.hasRival,
      ...(run.lockStep && { lockStep: run.lockStep }),
    },
  };
}
