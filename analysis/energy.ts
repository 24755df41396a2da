// How well a chain's momentum resampling explores its energy levels.
import { varianceOf } from "./moments.ts";

/** The estimated Bayesian fraction of missing information (Betancourt 2016) of one chain. NaN if its energy is constant. */
export function ebfmi(energies: Float64Array): number {
  let squaredJumps = 0;
  for (let draw = 1; draw < energies.length; draw++) squaredJumps += (energies[draw] - energies[draw - 1]) ** 2;
  return squaredJumps / ((energies.length - 1) * varianceOf(energies));
}
