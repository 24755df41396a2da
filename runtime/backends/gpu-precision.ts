// Measures what single precision does to the differences of log density, which are all that a sampler uses.
import type { Target } from "../sampler/target.ts";
import type { GpuProgram } from "./gpu-program.ts";

/** The largest error, in nats, in the difference between any two positions. It is infinite if one has no value. */
export async function precisionError(
  program: GpuProgram,
  exact: Target,
  positions: readonly Float64Array[],
): Promise<number> {
  let [lowest, highest] = [Infinity, -Infinity];
  for (let first = 0; first < positions.length; first += program.chains) {
    const batch = positions.slice(first, first + program.chains);
    for (const [at, result] of (await program.evaluate(batch)).entries()) {
      exact.position.set(batch[at]);
      const error = result[result.length - 1] - exact.evaluate();
      if (!Number.isFinite(error)) return Infinity;
      lowest = Math.min(lowest, error);
      highest = Math.max(highest, error);
    }
  }
  return Math.max(highest - lowest, 0);
}
