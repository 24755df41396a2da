// What a sampled model takes from its priors alone: the directions of its slopes along which the likelihood is flat.
import { findDependences } from "../compiler/model/collinearity.ts";
import { isFree } from "../compiler/model/identification.ts";
import type { Model, Predictor } from "../compiler/model/model.ts";
import { isConstant, spreadOf } from "../compiler/model/spread.ts";
import { addScaled, cholesky, dot, solveLowerVector, solveTransposed } from "../core/linear-algebra.ts";
import { Random } from "../core/random.ts";
import { zeroLevels } from "./ml/absorb/terms.ts";
import { Within } from "./ml/basis.ts";
import { thresholdsOf } from "./ml/design.ts";
import { rowsMovedBy } from "./ml/identified.ts";

/** As under `ml`: a column is collinear with the effects when under this share of its variance is left. */
const LEAST_SHARE = 1e-12;

type Direction = Map<string, number>;

/** Changes of one predictor's parameters that together move no fitted row, mixed at random so that none cancels. */
function flatChanges({ intercept, slopes, blocks }: Predictor, level: string | undefined, count: number): Direction {
  const fixed = blocks.filter(({ isFixed }) => isFixed);
  const terms = fixed.map(({ grouping: { levels, index }, effects }) => ({
    channel: 0,
    size: levels.length,
    index,
    trend: effects.at(1)?.values,
  }));
  const within = fixed.length > 0 ? new Within(terms, 0, 1) : undefined;
  const hasLevel = within !== undefined || level !== undefined;
  const free = slopes.filter(({ coefficient }) => isFree(coefficient));
  const columns = free.map(({ values }) => {
    const spread = spreadOf(values);
    if (!within) return { values, spread };
    const rest = values.map((value) => value - spread.mean);
    const whole = dot(rest, rest);
    if (isConstant(spread) || within.remove(rest, zeroLevels(terms)) <= LEAST_SHARE * whole) rest.fill(0);
    return { values: rest, spread: spreadOf(rest) };
  });
  const centred = (at: number): Float64Array =>
    columns[at].values.map((value) => value - (hasLevel ? columns[at].spread.mean : 0));

  const random = new Random(0);
  const steps = new Map<number, number>();
  for (const { column, on } of findDependences(columns, hasLevel)) {
    const spread = spreadOf(free[column].values);
    const size = (1 + random.uniform()) / (isConstant(spread) ? Math.abs(spread.mean) || 1 : spread.sd);
    steps.set(column, size);
    const [own, others] = [centred(column), on.map(centred)];
    const factor = cholesky(others.map((one) => Float64Array.from(others, (other) => dot(one, other)))) ?? [];
    const products = others.map((other) => dot(other, own));
    for (const [at, weight] of solveTransposed(factor, solveLowerVector(factor, products)).entries()) {
      steps.set(on[at], (steps.get(on[at]) ?? 0) - size * weight);
    }
  }

  const direction: Direction = new Map([...steps].map(([at, step]) => [free[at].coefficient.name, step]));
  if (steps.size === 0) return direction;
  // The effects, or else the intercept, make up for what the slopes add.
  const toUndo = new Float64Array(count);
  for (const [at, step] of steps) addScaled(toUndo, -step, free[at].values);
  if (within) {
    const levels = zeroLevels(terms);
    within.remove(toUndo, levels);
    const names = fixed.flatMap(({ effects }) => effects.flatMap(({ levelNames }) => levelNames));
    for (const [at, name] of names.entries()) direction.set(name, levels[at]);
  } else if (level) direction.set(level, (intercept ? 1 : -1) * spreadOf(toUndo).mean);
  return direction;
}

const directions = new WeakMap<Model, Direction>();

function flatDirection(model: Model): Direction {
  const direction: Direction =
    directions.get(model) ??
    new Map(
      model.predictors.flatMap((predictor, channel) => {
        const level = predictor.intercept ?? (channel === 0 ? thresholdsOf(model).at(0) : undefined);
        return [...flatChanges(predictor, level?.name, model.rows.count)];
      }),
    );
  directions.set(model, direction);
  return direction;
}

/** The data cannot tell these slopes from other terms. A fit by `ml` has remarks of its own. */
export function priorOnlySlopes(model: Model): string[] {
  if (model.method !== "hmc") return [];
  const names = model.predictors.flatMap(({ slopes }) => slopes.map(({ coefficient }) => coefficient.name));
  return names.filter((name) => flatDirection(model).has(name));
}

/** The positions of the rows of `replay` that part terms which the rows of `fitted` hold together. */
export function priorOnlyRows(fitted: Model, replay: Model): Int32Array {
  const direction = flatDirection(fitted);
  return rowsMovedBy(replay, (name) => direction.get(name) ?? 0);
}
