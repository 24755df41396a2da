// The coordinates of a family's parameters that have no predictor: plain ones, ordered vectors, and thresholds.
import type { FamilyVector } from "../../grammar/sections/family.ts";
import { DISTRIBUTIONS, type Distribution } from "../families/prior-distributions.ts";
import { thresholdsOf } from "../families/sized.ts";
import { familyStarts } from "../families/starts.ts";
import type { Node } from "../graph/node.ts";
import { LEVEL_OF_THRESHOLDS } from "../model/family-scalars.ts";
import type { Model, Parameter, Predictor } from "../model/model.ts";
import { spreadOf } from "../model/spread.ts";
import type { Parts } from "./predictor.ts";

export interface DeclaredFamily {
  /** What the likelihood takes for each of the model's scalars. */
  readonly values: readonly Node[];
  /** The model's own, each with its start. Under thresholds, the first has an intercept that carries their level. */
  readonly predictors: readonly Predictor[];
  /** Called once those are declared. */
  finish(): void;
}

const unweighted = (name: string, lower: number, upper: number): Parameter => ({
  name,
  prior: { kind: "flat", isDefault: true },
  lower,
  upper,
});

/** A parameter that is itself a limit of the response cannot pass any row. As a bound, that is no wall to run into. */
function withinResponse(parameter: Parameter, { family, response }: Model): Parameter {
  const [isLower, isUpper] = [family.lower, family.upper].map(
    (end) => end?.kind === "name" && end.name === parameter.name,
  );
  if (!isLower && !isUpper) return parameter;
  const { least, greatest } = spreadOf(response.values);
  const lower = isUpper ? Math.max(parameter.lower, greatest) : parameter.lower;
  const upper = isLower ? Math.min(parameter.upper, least) : parameter.upper;
  return lower < upper ? { ...parameter, lower, upper } : parameter;
}

export function declareFamily({ g, coordinates, reported }: Parts, model: Model): DeclaredFamily {
  const { family, scalars } = model;
  const starts = familyStarts(model);
  const startOf = ({ name }: Parameter): number => starts.get(name) as number;
  const membersOf = ({ elements }: FamilyVector): Parameter[] => scalars.filter(({ name }) => elements.includes(name));
  const { unit } = model.predictors[0].scale;

  function addPrior({ prior }: Parameter, value: Node): void {
    if (prior.kind !== "distribution") return;
    const { logKernel }: Distribution = DISTRIBUTIONS[prior.name];
    coordinates.logPrior.push(logKernel(g, value, ...prior.args));
  }

  /** An element from its neighbour: a gap further on, or a share of the way to a finite bound. */
  function beyond(neighbour: Node, from: Parameter, element: Parameter): Node {
    const gap = startOf(element) - startOf(from);
    const { name, upper } = element;
    if (upper === Infinity) {
      return g.add(
        neighbour,
        g.mul(Math.sign(gap), coordinates.scalar(unweighted(name, 0, Infinity), Math.abs(gap), 1)),
      );
    }
    const room = g.sub(upper, neighbour);
    coordinates.logPrior.push(g.log(room));
    return g.add(neighbour, g.mul(room, coordinates.scalar(unweighted(name, 0, 1), gap / (upper - startOf(from)), 1)));
  }

  const nodes = new Map<Parameter, Node>();
  function chain(members: readonly Parameter[]): void {
    for (let at = 1; at < members.length; at++) {
      nodes.set(members[at], beyond(nodes.get(members[at - 1]) as Node, members[at - 1], members[at]));
    }
  }

  // The likelihood takes thresholds as measured from the middle one. Their level is then an intercept like any other,
  // which the group effects' coordinates take into account.
  const vector = thresholdsOf(family);
  const thresholds = vector ? membersOf(vector) : [];
  const middle = thresholds.length >> 1;
  if (vector) {
    nodes.set(thresholds[middle], g.constant(0));
    chain(thresholds.slice(middle));
    chain(thresholds.slice(0, middle + 1).reverse());
  }
  for (const parameter of scalars.filter((scalar) => !thresholds.includes(scalar))) {
    if (nodes.has(parameter)) addPrior(parameter, nodes.get(parameter) as Node);
    else {
      const start = starts.get(parameter.name) ?? (parameter.lower < 0 ? 0 : parameter.lower + unit);
      nodes.set(parameter, coordinates.scalar(withinResponse(parameter, model), start, unit));
      const ordered = family.vectors?.find(({ elements, isOrdered }) => isOrdered && elements[0] === parameter.name);
      if (ordered) chain(membersOf(ordered));
    }
    reported.scalar("family", parameter, nodes.get(parameter) as Node);
  }

  const predictors = model.predictors.map((predictor, at) => {
    const isLevelled = vector !== undefined && at === 0;
    const start = starts.get(predictor.parameter) ?? predictor.scale.location;
    const scale = { ...predictor.scale, location: isLevelled ? start - startOf(thresholds[middle]) : start };
    return { ...predictor, scale, ...(isLevelled && { intercept: LEVEL_OF_THRESHOLDS }) };
  });

  function finish(): void {
    if (!vector) return;
    const level = reported.nodeOf(LEVEL_OF_THRESHOLDS.name);
    const uncentred = thresholds.map((threshold) => g.sub(nodes.get(threshold) as Node, level));
    const shift = g.total(
      predictors[0].slopes.map(({ centre, coefficient }) => g.mul(centre, reported.nodeOf(coefficient.name))),
    );
    for (const [at, threshold] of thresholds.entries()) addPrior(threshold, g.sub(uncentred[at], shift));
    reported.replace(LEVEL_OF_THRESHOLDS.name, vector.elements, uncentred);
  }

  return { values: scalars.map((scalar) => nodes.get(scalar) as Node), predictors, finish };
}
