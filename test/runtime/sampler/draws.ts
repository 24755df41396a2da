// Runs chains on this thread.
import { Random } from "../../../core/random.ts";
import { Chain } from "../../../runtime/sampler/chain.ts";
import { curvatureMetric } from "../../../runtime/sampler/curvature.ts";
import { ATTEMPTS } from "../../../runtime/sampler/repair.ts";
import type { Target } from "../../../runtime/sampler/target.ts";
import { CHAINS } from "../../monte-carlo.ts";

export interface Plan {
  readonly perChain: number;
  readonly scalars?: number;
  readonly tuning?: (typeof ATTEMPTS)[number];
  /** In place of warm-up's. */
  readonly stepSize?: number;
  readonly seed?: number;
  readonly report?: (position: Float64Array) => Float64Array;
}

/** `series` holds each coordinate's draws, or each reported number's, chain after chain. */
export function drawsFrom(target: Target, plan: Plan): { series: Float64Array[]; divergences: number } {
  const { perChain, scalars = target.position.length, tuning = ATTEMPTS[0], seed = 1, report = (x) => x } = plan;
  const metric = curvatureMetric(target, scalars, undefined, new Random(seed));
  const series: Float64Array[] = [];
  let divergences = 0;
  for (let number = 0; number < CHAINS; number++) {
    const chain = new Chain(target, metric, new Random(seed, number));
    chain.warmUp(tuning, () => {});
    chain.stepSize = plan.stepSize ?? chain.stepSize;
    for (let draw = 0; draw < perChain; draw++) {
      divergences += +chain.draw().isDivergent;
      report(chain.position).forEach((value, at) => {
        series[at] ??= new Float64Array(CHAINS * perChain);
        series[at][number * perChain + draw] = value;
      });
    }
  }
  return { series, divergences };
}
