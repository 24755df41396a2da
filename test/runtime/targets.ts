// Densities with known properties, for samplers and optimisers.
import type { Random } from "../../core/random.ts";
import type { Target } from "../../runtime/sampler/target.ts";

/** `density` returns the log density and writes the gradient. */
export function targetOf(dimension: number, density: (x: Float64Array, gradient: Float64Array) => number): Target {
  const [position, gradient] = [new Float64Array(dimension), new Float64Array(dimension)];
  return { position, gradient, evaluate: () => density(position, gradient) };
}

/** Independent coordinates, each with this log density and derivative. */
export const independent = (dimension: number, density: (x: number) => number, slope: (x: number) => number): Target =>
  targetOf(dimension, (position, gradient) => {
    let total = 0;
    for (let at = 0; at < dimension; at++) {
      total += density(position[at]);
      gradient[at] = slope(position[at]);
    }
    return total;
  });

/** An autoregression: normal with these SDs, and correlation `rho` between neighbours. */
export const correlatedNormal = (sds: readonly number[], rho: number): Target =>
  targetOf(sds.length, (x, gradient) => {
    let total = -0.5 * (x[0] / sds[0]) ** 2;
    gradient[0] = -x[0] / sds[0] ** 2;
    for (let at = 1; at < sds.length; at++) {
      const shock = x[at] / sds[at] - (rho * x[at - 1]) / sds[at - 1];
      const pull = shock / (1 - rho * rho);
      total -= 0.5 * shock * pull;
      gradient[at] = -pull / sds[at];
      gradient[at - 1] += (rho * pull) / sds[at - 1];
    }
    return total;
  });

export const normals = (random: Random, length: number): Float64Array =>
  Float64Array.from({ length }, () => random.normal());
