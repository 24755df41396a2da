// All that a lock-step sampler sees of its chains. Their numbers lie side by side: `values[entry * chains + chain]`.
import type { Warp } from "./warp.ts";

/** All chains take the same number of steps, each with a size of its own. */
export interface Trajectory {
  readonly steps: number;
  readonly sizes: Float64Array;
}

/** How many of the first coordinates to fetch of each vector. */
export interface Wanted {
  readonly positions?: number;
  readonly points?: number;
  readonly gradients?: number;
}

/** A transition, and where it left each chain. Truth values are 1 and 0. */
export interface Outcome {
  readonly acceptance: Float32Array;
  readonly isDivergent: Float32Array;
  readonly isAccepted: Float32Array;
  readonly energy: Float32Array;
  /** In the target's coordinates. */
  readonly positions: Float32Array;
  /** Both in the metric's. */
  readonly points: Float32Array;
  readonly gradients: Float32Array;
}

export interface Ensemble {
  readonly chains: number;
  readonly dimension: number;
  readonly scalars: number;
  /** Puts the chains at these points, and gives each one's log density less that at position 0, or −∞. */
  place(warp: Warp, points: Float32Array): Promise<Float32Array>;
  advance(trajectories: readonly Trajectory[], wanted?: Wanted): Promise<Outcome[]>;
}

/** Fills `vector` with one chain's. */
export function copyChain(values: Float32Array, chain: number, vector: Float64Array): Float64Array {
  const chains = values.length / vector.length;
  for (let at = 0; at < vector.length; at++) vector[at] = values[at * chains + chain];
  return vector;
}
