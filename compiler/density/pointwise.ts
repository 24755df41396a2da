// The graph of one row over all posterior draws. Going row by row, no draws × rows matrix is ever held.
import { inverseLink } from "../families/links.ts";
import { createGraph } from "../graph/graph.ts";
import type { Axis, Node, Output } from "../graph/node.ts";
import { expandToPrimitives } from "../graph/rewrite.ts";
import { fuse } from "../kernel/fuse.ts";
import type { Kernels } from "../kernel/kernel.ts";
import type { DesignColumn, Model } from "../model/model.ts";
import { logLikelihood } from "./log-likelihood.ts";

/** What fills each input vector, in order. */
export interface PointwiseInputs {
  /** The reference vector `draws`: all draws of each of these parameters. */
  readonly draws: readonly string[];
  /** The reference vector `observed`: the row's value in each of these columns. Work on these alone is hoisted. */
  readonly observed: readonly Float64Array[];
  /** The vector `columns`: likewise. */
  readonly columns: readonly Float64Array[];
  /** The vector `effects`: all draws of each effect at the row's level. */
  readonly effects: readonly { readonly index: Int32Array; readonly levelNames: readonly string[] }[];
}

/** The program `row` gives the log likelihood times its weight, or each of the family's parameters in turn, at every draw. */
export function compilePointwise(
  model: Model,
  drawCount: number,
  wanted: "logLikelihood" | "parameters",
): { kernels: Kernels; inputs: PointwiseInputs } {
  const g = createGraph();
  const axis: Axis = { name: "draw", size: drawCount };
  const vectors = {
    draws: g.vector("draws", "reference"),
    observed: g.vector("observed", "reference"),
    columns: g.vector("columns", "parameter"),
    effects: g.vector("effects", "parameter"),
  };
  const inputs = {
    draws: [] as string[],
    observed: [] as Float64Array[],
    columns: [] as Float64Array[],
    effects: [] as PointwiseInputs["effects"][number][],
  };
  const drawsOf = ({ name }: { name: string }): Node => {
    inputs.draws.push(name);
    return g.input(vectors.draws, name, axis);
  };
  const cell = (kind: "observed" | "columns", { label, values }: DesignColumn): Node => {
    inputs[kind].push(values);
    return g.input(vectors[kind], label);
  };

  const bindings = new Map([
    ["y", cell("observed", model.response)],
    ...[...model.data].map(([name, column]) => [name, cell("observed", column)] as const),
    ...model.scalars.map((parameter) => [parameter.name, drawsOf(parameter)] as const),
  ]);
  for (const { parameter, link, bounds, intercept, slopes, offset, blocks, bases } of model.predictors) {
    const terms = [
      intercept ? drawsOf(intercept) : 0,
      offset ? cell("columns", offset) : 0,
      ...slopes.map((slope) => g.mul(cell("columns", slope), drawsOf(slope.coefficient))),
      ...bases.flatMap(({ columns }) => columns.map((column) => g.mul(cell("columns", column), drawsOf(column)))),
      ...blocks.flatMap(({ grouping, effects }) =>
        effects.map((effect) => {
          inputs.effects.push({ index: grouping.index, levelNames: effect.levelNames });
          return g.mul(cell("columns", effect), g.input(vectors.effects, effect.label, axis));
        }),
      ),
    ];
    bindings.set(parameter, inverseLink(g, { link, bounds }, g.total(terms)));
  }

  const nodes =
    wanted === "logLikelihood"
      ? [g.mul(model.weights ? cell("columns", model.weights) : 1, logLikelihood(g, model.family, bindings))]
      : model.family.parameters.map(({ name }) => bindings.get(name.value) as Node);
  const outputs = nodes.map((node): Output => ({ axis, node }));
  return { kernels: fuse(expandToPrimitives(g, [{ name: "row", outputs }]), Object.values(vectors)), inputs };
}
