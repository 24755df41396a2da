// From a model to its graph: the log posterior, the reported parameters, and the next reference point.
import { hasMovingLimits } from "../families/layers.ts";
import { inverseLink } from "../families/links.ts";
import { gradient } from "../graph/gradient.ts";
import { createGraph, type Graph } from "../graph/graph.ts";
import { ancestry, type Node, type Program, SCALAR, type Vector } from "../graph/node.ts";
import { substitute } from "../graph/rewrite.ts";
import type { Model } from "../model/model.ts";
import { Coordinates } from "./coordinates.ts";
import { declareFamily } from "./family-scalars.ts";
import type { Quadratic } from "./level-map.ts";
import { logLikelihood } from "./log-likelihood.ts";
import { declarePredictor, type Parts } from "./predictor.ts";
import { Reported } from "./reported.ts";
import { RowLayout } from "./rows.ts";

/** What a sampler needs to know of a posterior, besides its kernels. */
export interface PosteriorShape {
  readonly dimension: number;
  /** The first coordinates are those of the scalars. The rest belong to group levels, and are near standard normal. */
  readonly scalars: number;
  readonly startingReference: Float64Array;
  /** A start near another mode, if the model may have one. */
  readonly secondReference?: Float64Array;
  /** The ranges of the reference that hold the levels' normal approximation. With zeros there, they are non-centred. */
  readonly approximation: readonly (readonly [from: number, to: number])[];
  /** Of the reported parameters. */
  readonly names: readonly string[];
  readonly heldConstant: ReadonlySet<string>;
}

export interface Posterior {
  readonly g: Graph;
  readonly shape: PosteriorShape;
  readonly position: Vector;
  readonly reference: Vector;
  /** One number: the share of each row's score that `refresh` keeps. At 1, position 0 is then a full Newton step. */
  readonly trust: Vector;
  /** The log density, up to a constant. */
  readonly density: Program;
  readonly report: Program;
  /** The reference vector for which the current position becomes position 0. */
  readonly refresh: Program;
}

/** The step, in a family parameter's coordinate, over which its effect on the curvature is measured. */
const ELASTICITY_STEP = 0.5;
/** The usual step could carry a limit of the support onto some row, where the curvature is unbounded. */
const CAUTIOUS_STEP = 0.01;

/**
 * Holds a quadratic approximation of the rows' likelihood in one predictor. Its scale follows the family's scalar
 * parameters at their measured elasticities, which is exact for a normal likelihood's σ⁻².
 */
function holdQuadratic(
  { g, rows, coordinates }: Parts,
  name: string,
  familyCoordinates: readonly Node[],
  step: number,
) {
  const weight = coordinates.hold(`curvature in ${name}`, rows.axis);
  const linear = coordinates.hold(`linear term in ${name}`, rows.axis);
  const elasticities = familyCoordinates.map(() => coordinates.hold(`elasticity in ${name}`, SCALAR));
  const scale = g.exp(g.total(elasticities.map(({ node }, at) => g.mul(node, familyCoordinates[at]))));

  /** `total` is the log likelihood in terms of the stand-in `eta`, and `actual` puts the predictors in its place. */
  function follow(total: Node, eta: Node, actual: (node: Node) => Node, trust: Node): void {
    const [score] = gradient(g, total, [eta]);
    const [bend] = gradient(g, g.sum(score, rows.axis), [eta]);
    const curvature = g.max(g.neg(bend), 0);
    weight.follow(actual(curvature));
    linear.follow(actual(g.add(g.mul(curvature, eta), g.mul(trust, score))));
    const logSum = (node: Node): Node => g.log(g.max(g.sum(actual(node), rows.axis), 1e-300));
    familyCoordinates.forEach((coordinate, at) => {
      const stepped = substitute(g, curvature, new Map([[coordinate, g.add(coordinate, step)]]));
      elasticities[at].follow(g.div(g.sub(logSum(stepped), logSum(curvature)), step));
    });
  }
  return { quadratic: { weight: weight.node, linear: linear.node, scale } satisfies Quadratic, follow };
}

export function buildPosterior(model: Model): Posterior {
  const g = createGraph();
  const parts = {
    g,
    rows: new RowLayout(g, model),
    coordinates: new Coordinates(g),
    reported: new Reported(),
    response: model.response.values,
  };
  const { rows, coordinates, reported } = parts;

  const family = declareFamily(parts, model);
  const step = hasMovingLimits(model.family) ? CAUTIOUS_STEP : ELASTICITY_STEP;
  const familyCoordinates = ancestry(family.values).filter((node) => node.op === "input" && node.stage === "parameter");
  const quadratics = model.predictors.map(({ parameter, blocks, bases }) =>
    blocks.length + bases.length > 0 ? holdQuadratic(parts, parameter, familyCoordinates, step) : undefined,
  );
  const declared = family.predictors.map((predictor, at) =>
    declarePredictor(parts, predictor, quadratics[at]?.quadratic),
  );
  family.finish();
  const scalars = coordinates.position.length;
  const predictors = declared.map((finish) => finish());

  const totalOver = (etas: readonly Node[]): Node => {
    const bindings = new Map([
      ["y", rows.column(model.response)],
      ...[...model.data].map(([name, column]) => [name, rows.column(column)] as const),
      ...model.scalars.map(({ name }, at) => [name, family.values[at]] as const),
      ...model.predictors.map((predictor, at) => [predictor.parameter, inverseLink(g, predictor, etas[at])] as const),
    ]);
    return g.sum(g.mul(rows.weight, logLikelihood(g, model.family, bindings)), rows.axis);
  };

  // Differentiating in stand-ins for the predictors gives each row's own score and curvature.
  const standInVector = g.vector("predictors", "parameter");
  const standIns = model.predictors.map(({ parameter }) => g.input(standInVector, parameter, rows.axis));
  const actual = (node: Node): Node =>
    substitute(g, node, new Map(standIns.map((standIn, at) => [standIn, predictors[at]])));
  const trust = g.vector("trust", "parameter");
  const trustInput = g.input(trust, "trust");
  for (const [at, held] of quadratics.entries()) held?.follow(totalOver(standIns), standIns[at], actual, trustInput);

  const { position, reference } = coordinates;
  const { names, outputs, heldConstant } = reported.finish();
  return {
    g,
    shape: {
      dimension: position.length,
      scalars,
      startingReference: coordinates.startingReference(),
      secondReference: coordinates.secondReference(),
      approximation: reference.inputs.flatMap((node) =>
        node.op === "input" && node.axis !== SCALAR ? [[node.offset, node.offset + node.axis.size] as const] : [],
      ),
      names,
      heldConstant,
    },
    position,
    reference,
    trust,
    density: {
      name: "density",
      outputs: [{ axis: SCALAR, node: g.total([...coordinates.logPrior, totalOver(predictors)]) }],
    },
    report: { name: "report", outputs },
    refresh: { name: "refresh", outputs: coordinates.refreshed },
  };
}
