// R-hat for many short chains, which come in groups that shared a start (Margossian et al. 2024).
import { meanOf, squaresAbout, varianceOf } from "./moments.ts";

const MOST_SUPERCHAINS = 8;
const FEWEST_SUPERCHAINS = 4;
export const FEWEST_NESTED_CHAINS = 16;

/** Into how many equal groups to put the chains, unless they are too few or do not divide. */
export function superchainsFor(chains: number): number | undefined {
  for (let count = MOST_SUPERCHAINS; count >= FEWEST_SUPERCHAINS && chains >= FEWEST_NESTED_CHAINS; count--) {
    if (chains % count === 0) return count;
  }
  return undefined;
}

/** `draws` holds chain after chain, and each superchain is a run of two or more neighbouring chains. */
export function nestedRhat(draws: Float64Array, chains: number, superchains: number): number {
  const length = draws.length / chains;
  const size = chains / superchains;
  const chainMeans = new Float64Array(chains).map((_, chain) => meanOf(draws, chain * length, length));
  const means = new Float64Array(superchains).map((_, group) => meanOf(chainMeans, group * size, size));
  let within = 0;
  for (const [chain, mean] of chainMeans.entries()) {
    within += squaresAbout(mean, draws, chain * length, length) / (length - 1) / chains;
    within += (mean - means[Math.floor(chain / size)]) ** 2 / (size - 1) / superchains;
  }
  return Math.sqrt(1 + varianceOf(means) / within);
}
