// Each row's log likelihood with its first and second derivatives in the channels, all from the family's one density.
import { logLikelihood } from "../../../compiler/density/log-likelihood.ts";
import { inverseLink } from "../../../compiler/families/links.ts";
import { createGraph, type Graph } from "../../../compiler/graph/graph.ts";
import type { Axis, Program, Vector } from "../../../compiler/graph/node.ts";
import { tangents } from "../../../compiler/graph/tangent.ts";
import type { Design } from "../design.ts";

export interface RowGraph {
  readonly g: Graph;
  /** Each row's weight, response and data arguments, and then its value in each channel. */
  readonly inputs: Vector;
  /** The log likelihood, the score in each channel, and the curvature's lower triangle row by row. */
  readonly program: Program;
}

export function rowGraph({ model, channels, held }: Design, rows: number): RowGraph {
  const g = createGraph();
  const axis: Axis = { name: "row", size: rows };
  const inputs = g.vector("rows", "parameter");
  const weight = g.input(inputs, "weight", axis);
  const bindings = new Map(["y", ...model.data.keys()].map((name) => [name, g.input(inputs, name, axis)]));
  const predictors = channels.map(({ name }) => g.input(inputs, name, axis));
  for (const [at, { name, transform }] of channels.entries()) {
    bindings.set(name, inverseLink(g, transform, predictors[at]));
  }
  for (const [name, value] of held) bindings.set(name, g.constant(value));

  const density = logLikelihood(g, model.family, bindings);
  const scores = predictors.flatMap((predictor) => tangents(g, [density], predictor));
  const bends = predictors.map((predictor, at) => tangents(g, scores.slice(at), predictor));
  const curvature = scores.flatMap((_, row) => bends.slice(0, row + 1).map((own, at) => g.neg(own[row - at])));
  const outputs = [density, ...scores, ...curvature].map((node) => ({ axis, node: g.mul(weight, node) }));
  return { g, inputs, program: { name: "rows", outputs } };
}
