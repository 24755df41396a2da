// A compiled posterior as functions of the position, for checks of its density and of its level map.
import { determinant, Matrix } from "ml-matrix";
import { expect } from "vitest";
import { interpret } from "../../../compiler/graph/interpret.ts";
import type { Model } from "../../../compiler/model/model.ts";
import { derivative } from "../back-ends.ts";
import { compiledAndRefreshed, randomPosition } from "./panel.ts";

export type Values = Record<string, number>;

export function fitted(model: Model) {
  const { posterior, vectors } = compiledAndRefreshed(model);
  const { names, dimension, scalars } = posterior.shape;
  const report = (position: Float64Array): Float64Array => interpret(posterior.report, { ...vectors, position });
  return {
    names,
    dimension,
    scalars,
    density: (position: Float64Array): number => interpret(posterior.density, { ...vectors, position })[0],
    valuesAt: (position: Float64Array): Values =>
      Object.fromEntries([...report(position)].map((x, at) => [names[at], x])),
    /** A row for each reported parameter, and a column for each coordinate. */
    jacobian(position: Float64Array): Matrix {
      const columns = [...position].map((value, moved) => {
        const reports = new Map([-2e-3, -1e-3, 1e-3, 2e-3].map((by) => [by, report(position.with(moved, value + by))]));
        return names.map((_, at) => derivative((by) => reports.get(by)[at], 1e-3));
      });
      return new Matrix(columns).transpose();
    },
  };
}

/** The density must be `logJoint` of the reported parameters times their Jacobian, up to a constant. */
export function expectJointDensity(model: Model, logJoint: (values: Values) => number): void {
  const { dimension, density, valuesAt, jacobian } = fitted(model);
  const [first, ...others] = [1, 2, 3].map((stream) => {
    const position = randomPosition(dimension, stream).map((x) => 3 * x);
    return density(position) - logJoint(valuesAt(position)) - Math.log(Math.abs(determinant(jacobian(position))));
  });
  for (const constant of others) expect(constant).toBeCloseTo(first, 6);
}

/** Of a normal response, summed over the rows from the reported parameters alone. */
export function normalLogLikelihood({ predictors: [predictor], response, weights }: Model, values: Values): number {
  const { intercept, slopes, blocks, bases } = predictor;
  return response.values.reduce((total, y, row) => {
    let mean = intercept ? values[intercept.name] : 0;
    for (const slope of slopes) mean += slope.values[row] * values[slope.coefficient.name];
    for (const column of bases.flatMap(({ columns }) => columns)) mean += column.values[row] * values[column.name];
    for (const { grouping, effects } of blocks) {
      for (const effect of effects) mean += effect.values[row] * values[effect.levelNames[grouping.index[row]]];
    }
    return total - (weights?.values[row] ?? 1) * (0.5 * ((y - mean) / values.sigma) ** 2 + Math.log(values.sigma));
  }, 0);
}
