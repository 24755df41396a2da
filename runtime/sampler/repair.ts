// What the sampler tries, in order, when a run diverges or mixes poorly.
import type { Tuning } from "./chain.ts";

export interface Attempt extends Tuning {
  /** Where the reference point comes from: the approximate mode, or the average over the last attempt's draws. */
  readonly reference: "mode" | "average";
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
];
