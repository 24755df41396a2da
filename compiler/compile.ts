// The compiler's pipeline, from a model to kernels, with every stage kept for `check --dump`.
import { buildPosterior, type Posterior } from "./density/posterior.ts";
import { gradient } from "./graph/gradient.ts";
import { groupPredictors } from "./graph/group-predictors.ts";
import type { Program } from "./graph/node.ts";
import { expandToPrimitives } from "./graph/rewrite.ts";
import { shrinkSums } from "./graph/shrink-sums.ts";
import { fuse } from "./kernel/fuse.ts";
import type { Kernels } from "./kernel/kernel.ts";
import type { Model } from "./model/model.ts";

export interface Compiled {
  /** The graph as first built. */
  readonly posterior: Posterior;
  /** Its log density, after the passes that move work off the rows. */
  readonly simplified: Program;
  /** The program `gradient`: the derivative in each coordinate, then the log density. */
  readonly gradient: Program;
  /** The programs `gradient`, `report` and `refresh`, of the vectors `position`, `reference` and `trust`. */
  readonly kernels: Kernels;
}

export function compile(model: Model): Compiled {
  const posterior = buildPosterior(model);
  const { g, position, reference, trust, density, report, refresh } = posterior;

  // The passes come before differentiation, so that the gradient inherits what they save.
  const [simplified, ...others] = groupPredictors(g, [...shrinkSums(g, [density]), report, refresh]);
  const [logDensity] = simplified.outputs;
  const derivatives = gradient(g, logDensity.node, position.inputs);
  const withGradient = {
    name: "gradient",
    outputs: [...derivatives.map((node, at) => ({ axis: position.inputs[at].axis, node })), logDensity],
  };

  const kernels = fuse(expandToPrimitives(g, [withGradient, ...others]), [position, reference, trust]);
  return { posterior, simplified, gradient: withGradient, kernels };
}
