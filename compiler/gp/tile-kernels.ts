// A covariance as kernels over one tile of pairs of rows: its values, and their derivatives by the usual route.
import { gradient } from "../graph/gradient.ts";
import { createGraph } from "../graph/graph.ts";
import { SCALAR } from "../graph/node.ts";
import { expandToPrimitives } from "../graph/rewrite.ts";
import { fuse } from "../kernel/fuse.ts";
import type { Kernels } from "../kernel/kernel.ts";
import { TILE_SIZE } from "../wasm/tile-routines.ts";
import type { Covariance } from "./covariance.ts";
import { isStationary, STATIONARY } from "./kernels.ts";

/**
 * The vectors are `statistics` (a tile per factor), `amplitudes` (one per product) and `weights` (a tile). The program
 * `values` gives the covariances. `slopes` gives the derivatives of their weighted sum: a tile for each stationary
 * factor's squared distances, then a number for each amplitude.
 */
export function tileKernels({ factors, products }: Covariance): Kernels {
  const g = createGraph();
  const axis = { name: "pair", size: TILE_SIZE };
  const vectors = ["statistics", "amplitudes", "weights"].map((name) => g.vector(name, "parameter"));
  const statistics = factors.map(({ kernel }) => g.input(vectors[0], kernel, axis));
  const amplitudes = products.map(() => g.input(vectors[1], "amplitude"));
  const weights = g.input(vectors[2], "weight", axis);

  const values = factors.map(({ kernel }, at) =>
    isStationary(kernel) ? STATIONARY[kernel].correlation(g, statistics[at]) : statistics[at],
  );
  const covariance = g.total(
    products.map((product, at) => product.factors.reduce((so, factor) => g.mul(so, values[factor]), amplitudes[at])),
  );
  const distances = statistics.filter((_, at) => isStationary(factors[at].kernel));
  const slopes = gradient(g, g.sum(g.mul(weights, covariance), axis), [...distances, ...amplitudes]);
  const programs = [
    { name: "values", outputs: [{ axis, node: covariance }] },
    { name: "slopes", outputs: slopes.map((node, at) => ({ axis: at < distances.length ? axis : SCALAR, node })) },
  ];
  return fuse(expandToPrimitives(g, programs), vectors);
}
