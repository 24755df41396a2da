// A family's log density as a back end computes it, with its slope in each parameter.
import { logLikelihood } from "../../../compiler/density/log-likelihood.ts";
import { valueNames } from "../../../compiler/families/evaluate.ts";
import { gradient } from "../../../compiler/graph/gradient.ts";
import { createGraph } from "../../../compiler/graph/graph.ts";
import { SCALAR } from "../../../compiler/graph/node.ts";
import { expandToPrimitives } from "../../../compiler/graph/rewrite.ts";
import { fuse } from "../../../compiler/kernel/fuse.ts";
import type { FamilySpec } from "../../../grammar/spec.ts";
import { runOnCpu } from "../back-ends.ts";

/** `slopes` are of the sum over `y`. */
export function inGraph(family: FamilySpec, y: readonly number[], values: readonly number[]) {
  const g = createGraph();
  const axis = { name: "row", size: y.length };
  const position = g.vector("position", "parameter");
  const bindings = new Map(valueNames(family).map((name) => [name, g.input(position, name)]));
  const terms = logLikelihood(g, family, bindings.set("y", g.data("y", axis, Float64Array.from(y))));
  const slopes = gradient(g, g.sum(terms, axis), position.inputs.slice(0, family.parameters.length));
  const outputs = [{ axis, node: terms }, ...slopes.map((node) => ({ axis: SCALAR, node }))];
  const kernels = fuse(expandToPrimitives(g, [{ name: "terms", outputs }]), [position]);
  const result = runOnCpu(kernels, "terms", { position: Float64Array.from(values) });
  return { logDensity: result.subarray(0, y.length), slopes: result.subarray(y.length) };
}
