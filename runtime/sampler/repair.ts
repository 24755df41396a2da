// What the sampler tries, in order, when a run diverges or mixes poorly.
import type { Tuning } from "./chain.ts";

export interface Attempt extends Tuning {
  /**
   * Where the reference point comes from: the approximate mode, or the average over the last attempt's draws. `plain` is
   * that average without the levels' curvature, which is the non-centred form, and is tried only when all else has failed.
   */
  readonly reference: "mode" | "average" | "plain";
  /** What a report says that the sampler did. */
  readonly action: string;
}

export const ATTEMPTS: readonly Attempt[] = [
  { reference: "mode", warmup: 150, targetAcceptance: 0.8, action: "" },
  {
    reference: "average",
    warmup: 300,
    targetAcceptance: 0.93,
    action: "adapted again to what it had seen, and started afresh with smaller steps",
  },
  {
    reference: "average",
    warmup: 1000,
    targetAcceptance: 0.99,
    action: "adapted again, and started afresh with a long warm-up and very small steps",
  },
  {
    reference: "plain",
    warmup: 1000,
    targetAcceptance: 0.9,
    action: "fell back to non-centred group effects, and started afresh",
  },
];
