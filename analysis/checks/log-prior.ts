// The log density of a model's priors at each posterior draw, up to a constant.
import { DISTRIBUTIONS, type Distribution } from "../../compiler/families/prior-distributions.ts";
import type { Model, Parameter, PooledBlock, Predictor } from "../../compiler/model/model.ts";
import { addScaled, cholesky } from "../../core/linear-algebra.ts";
import { numbers } from "../../core/numbers.ts";
import type { Draws } from "../fit.ts";
import { drawsByName } from "../named-draws.ts";

type DrawsOf = (name: string) => Float64Array;

/** The spread of pooled effects about their population is part of the model, and is not counted as a prior. */
export function logPriorOf(model: Model, draws: Draws): Float64Array {
  const drawsOf = drawsByName(draws);
  const total = new Float64Array(draws.chains * draws.perChain);
  function add({ name, prior }: Parameter, values = drawsOf(name)): void {
    if (prior.kind !== "distribution") return;
    const { logKernel }: Distribution = DISTRIBUTIONS[prior.name];
    const [first, second, third] = prior.args;
    for (let draw = 0; draw < total.length; draw++)
      total[draw] += logKernel(numbers, values[draw], first, second, third);
  }
  /** An intercept's prior holds at the columns' centres. A threshold's does too, and it enters with the other sign. */
  function atCentres({ name }: Parameter, { slopes }: Predictor, sign: number): Float64Array {
    const values = drawsOf(name).slice();
    for (const { centre, coefficient } of slopes) addScaled(values, sign * centre, drawsOf(coefficient.name));
    return values;
  }

  const thresholds = model.family.vectors?.find(({ isThresholds }) => isThresholds)?.elements ?? [];
  for (const scalar of model.scalars) {
    add(scalar, thresholds.includes(scalar.name) ? atCentres(scalar, model.predictors[0], -1) : undefined);
  }
  for (const predictor of model.predictors) {
    const { intercept, slopes, bases, blocks } = predictor;
    if (intercept) add(intercept, atCentres(intercept, predictor, 1));
    for (const { coefficient } of slopes) add(coefficient);
    for (const { parameter } of bases.flatMap(({ hyperparameters }) => hyperparameters)) add(parameter);
    for (const block of blocks) {
      if (block.isFixed) {
        for (const { each, levelNames } of block.effects) for (const name of levelNames) add(each, drawsOf(name));
        continue;
      }
      const { firstSd, logDeterminant } = centredBlock(block, drawsOf);
      // The weights of a curve share one SD.
      const spreads = block.isCurve ? block.effects.slice(0, 1) : block.effects;
      for (const [at, { sd }] of spreads.entries()) add(sd, at === 0 ? firstSd : undefined);
      if (block.correlation) addScaled(total, block.correlation.eta - 1, logDeterminant);
      if (block.process?.correlation) add(block.process.correlation);
    }
  }
  return total;
}

/** The first effect's SD and the log determinant of the correlations, with the columns at the centres where the priors hold. */
function centredBlock({ effects, correlation }: PooledBlock, drawsOf: DrawsOf) {
  const sds = effects.map(({ sd }) => drawsOf(sd.name));
  const logDeterminant = new Float64Array(sds[0].length);
  if (!correlation) return { firstSd: sds[0], logDeterminant };
  const pairs = correlation.names.map(drawsOf);
  const weights = effects.map(({ centre = 0 }, at) => (at === 0 ? 1 : centre));
  const matrix = effects.map(() => new Float64Array(effects.length).fill(1));
  const firstSd = sds[0].map((uncentred, draw) => {
    let variance = 0;
    for (let row = 0, pair = 0; row < effects.length; row++) {
      const own = weights[row] * sds[row][draw];
      variance += own * own;
      for (let column = 0; column < row; column++) {
        matrix[row][column] = pairs[pair++][draw];
        variance += 2 * own * weights[column] * sds[column][draw] * matrix[row][column];
      }
    }
    // Moving the intercept leaves the covariance's determinant as it was. The shift is for correlations rounded to ±1.
    const root = (cholesky(matrix, 1e-12) as Float64Array[]).reduce((product, row, at) => product * row[at], 1);
    logDeterminant[draw] = Math.log((root * uncentred) ** 2 / variance);
    return Math.sqrt(variance);
  });
  return { firstSd, logDeterminant };
}
