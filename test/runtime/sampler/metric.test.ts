// The metric's change of coordinates against finite differences, and the curvature metric on normal targets.
import { LuDecomposition } from "ml-matrix";
import { describe, expect, test } from "vitest";
import { addScaled, dot, scale } from "../../../core/linear-algebra.ts";
import { Random } from "../../../core/random.ts";
import { Arena } from "../../../runtime/sampler/arena.ts";
import { curvatureMetric } from "../../../runtime/sampler/curvature.ts";
import { estimateMarginal } from "../../../runtime/sampler/marginals.ts";
import { type Metric, Whitened } from "../../../runtime/sampler/metric.ts";
import type { Target } from "../../../runtime/sampler/target.ts";
import { sum } from "../../monte-carlo.ts";
import { correlatedNormal, independent, normals } from "../targets.ts";

function whiten(target: Target, metric: Metric) {
  const arena = new Arena();
  const whitened = new Whitened(target, metric, arena);
  const { dimension } = whitened;
  const [y, gradient] = [arena.take(dimension), arena.take(dimension)];
  const point = arena.view(y, dimension);
  const at = (values: Float64Array) => {
    point.set(values);
    const density = whitened.evaluate(y, gradient);
    return { density, gradient: arena.view(gradient, dimension).slice(), position: whitened.positionAt(y).slice() };
  };
  return { whitened, y, point, at };
}

describe.each([
  [3, 3, 2],
  [21, 11, 9],
  [530, 5, 3],
])("%i dimensions, %i dense, with %i directions and a warp", (dimension, scalars, rank) => {
  const random = new Random(1, dimension);
  const directions: Float64Array[] = [];
  while (directions.length < rank) {
    const next = normals(random, dimension);
    for (const known of directions) addScaled(next, -dot(known, next), known);
    directions.push(scale(next, dot(next, next) ** -0.5));
  }
  const target = independent(
    dimension,
    (x) => -Math.log1p(x * x) + x / 3,
    (x) => (-2 * x) / (1 + x * x) + 1 / 3,
  );
  const { whitened, y, point, at } = whiten(target, {
    axes: Array.from({ length: scalars }, () => normals(random, scalars)),
    directions,
    stretches: directions.map(() => Math.expm1(random.normal())),
  });
  const adopt = (): void =>
    whitened.adopt(
      Array.from(point, () => ({ centre: random.normal(), scale: 0.5 + random.uniform(), skew: random.normal() / 2 })),
      y,
    );
  adopt();
  const step = 1e-5;
  const neighbours = (centre: Float64Array) =>
    Array.from(centre, (value, moved) => [step, -step].map((by) => at(centre.with(moved, value + by))));

  test("the gradient is the density's", () => {
    const centre = normals(random, dimension);
    const { gradient } = at(centre);
    for (const [moved, [up, down]] of neighbours(centre).entries()) {
      expect(gradient[moved]).toBeCloseTo((up.density - down.density) / (2 * step), 5);
    }
  });

  test("the density holds the log Jacobian, up to a constant", () => {
    const [first, second] = [0, 1].map(() => {
      const centre = normals(random, dimension);
      const jacobian = neighbours(centre).map(([up, down]) =>
        Array.from(up.position, (value, row) => (value - down.position[row]) / (2 * step)),
      );
      const pivots = new LuDecomposition(jacobian).upperTriangularMatrix.diag();
      return at(centre).density - target.evaluate() - sum(pivots.map((pivot) => Math.log(Math.abs(pivot))));
    });
    expect(first).toBeCloseTo(second, 5);
  });

  test("adopting new marginals leaves the chain where it is", () => {
    const before = normals(random, dimension);
    const { position } = at(before);
    adopt();
    expect(point).not.toEqual(before);
    for (const [row, value] of whitened.positionAt(y).entries()) expect(value).toBeCloseTo(position[row], 9);
  });
});

test.each([
  ["dense axes", [1e-3, 1, 50, 1e3], 0.99, 4],
  ["directions", [1, 1, 0.1, 5, 1, 0.3], 0, 1],
])("the curvature metric makes a normal standard, by %s", (_, sds, rho, scalars) => {
  const target = correlatedNormal(sds, rho);
  const { at } = whiten(target, curvatureMetric(target, scalars, undefined, new Random(1)));
  const point = normals(new Random(2), sds.length);
  for (const [row, value] of at(point).gradient.entries()) expect(value).toBeCloseTo(-point[row], 5);
});

test("a normal marginal is found from draws that miss its bulk, and a stuck one is left alone", () => {
  const positions = normals(new Random(1), 5000).map((value) => 40 + value / 10);
  const gradients = positions.map((x) => (3 - x) / 4);
  const { centre, scale, skew } = estimateMarginal(positions, gradients, true);
  expect(centre).toBeCloseTo(3, 0);
  expect(scale).toBeCloseTo(2, 2);
  expect(skew).toBeCloseTo(0, 6);
  const stuck = new Float64Array(32).fill(1);
  expect(estimateMarginal(stuck, stuck, true)).toEqual({ centre: 0, scale: 1, skew: 0 });
});
