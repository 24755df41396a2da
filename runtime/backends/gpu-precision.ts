// Measures what single precision does to the energy errors by which a device accepts or rejects.
import { copyChain } from "../sampler/ensemble.ts";
import type { Target } from "../sampler/target.ts";
import type { Proposals } from "./gpu-chains.ts";

/** In nats. A larger error would distort which points are accepted. */
export const LARGEST_ERROR = 0.1;
/** Beyond this energy error a proposal's fate is certain, so it is enough that both precisions agree on its side. */
const DECISIVE_ENERGY = 20;

/**
 * The error in nats of each of the first `count` chains' energy differences. It is infinite where the device found no
 * value for a proposal that could have been accepted. A trajectory that broke on the way has no energy, and is left out.
 */
export function energyErrors(proposals: Proposals, exact: Target, count: number): number[] {
  const { starts, ends, startChanges, endChanges, otherErrors } = proposals;
  const densityAt = (positions: Float32Array, chain: number): number => {
    copyChain(positions, chain, exact.position);
    return exact.evaluate();
  };
  return [...otherErrors.subarray(0, count)].flatMap((other, chain) => {
    if (!Number.isFinite(other)) return [];
    const errors = [
      other - (endChanges[chain] - startChanges[chain]),
      other - (densityAt(ends, chain) - densityAt(starts, chain)),
    ];
    const isRejected = errors.every((error) => !(error < DECISIVE_ENERGY));
    if (isRejected || errors.every((error) => error < -DECISIVE_ENERGY)) return [];
    return [errors.every(Number.isFinite) ? Math.abs(errors[0] - errors[1]) : Infinity];
  });
}
