// The priors and coordinates of an exact process as kernels. Its likelihood needs matrices, and is added from outside.
import { Coordinates } from "../density/coordinates.ts";
import type { PosteriorShape } from "../density/posterior.ts";
import { gradient } from "../graph/gradient.ts";
import { createGraph } from "../graph/graph.ts";
import { type Node, type Program, SCALAR } from "../graph/node.ts";
import { expandToPrimitives } from "../graph/rewrite.ts";
import { fuse } from "../kernel/fuse.ts";
import type { Kernels } from "../kernel/kernel.ts";
import type { Total } from "../model/model.ts";
import { type Covariance, isSd, reportedMixes } from "./covariance.ts";

/** A rough guess at a parameter's value, and at a large change in it. */
export interface Guess {
  readonly start: number;
  readonly scale: number;
}

const programOf = (name: string, nodes: readonly Node[]): Program => ({
  name,
  outputs: nodes.map((node) => ({ axis: SCALAR, node })),
});

/**
 * Beside the usual programs, `arguments` gives the variances and coefficients that the likelihood takes. The vector
 * `slopes` takes its derivatives in them, which `gradient` carries back to the coordinates and adds to the prior's.
 */
export function compileGpPosterior(
  covariance: Covariance,
  totals: readonly Total[],
  guesses: readonly Guess[],
): { shape: PosteriorShape; kernels: Kernels } {
  const { parameters, coefficients } = covariance;
  const g = createGraph();
  const coordinates = new Coordinates(g);
  const all = [...parameters, ...coefficients];
  const values = all.map((parameter, at) => coordinates.scalar(parameter, guesses[at].start, guesses[at].scale));
  const [hyper, slopesAndIntercept] = [values.slice(0, parameters.length), values.slice(parameters.length)];
  const args = [
    ...hyper.map((value, at) => (isSd(parameters[at]) ? g.mul(value, value) : value)),
    ...slopesAndIntercept,
  ];

  const mixes = reportedMixes(covariance, totals);
  const mixed = (mix: Float64Array): Node =>
    g.total(slopesAndIntercept.flatMap((value, at) => (mix[at] === 0 ? [] : g.mul(mix[at], value))));
  const reported = [...Array.from(mixes.values(), mixed), ...hyper];
  const names = [...mixes.keys(), ...parameters.map(({ name }) => name)];

  const { position, reference } = coordinates;
  const [slopes, trust] = ["slopes", "trust"].map((name) => g.vector(name, "parameter"));
  g.input(trust, "trust");
  const logPrior = g.total(coordinates.logPrior);
  const tangent = g.total(args.map((value, at) => g.mul(g.input(slopes, all[at].name), value)));
  const programs = [
    programOf("gradient", [...gradient(g, g.add(logPrior, tangent), position.inputs), logPrior]),
    programOf("arguments", args),
    programOf("report", reported),
    { name: "refresh", outputs: coordinates.refreshed },
  ];
  return {
    shape: {
      dimension: position.length,
      scalars: position.length,
      startingReference: coordinates.startingReference(),
      approximation: [],
      names,
      heldConstant: new Set(names.filter((_, at) => reported[at].op === "constant")),
    },
    kernels: fuse(expandToPrimitives(g, programs), [position, reference, trust, slopes]),
  };
}
