// Effects of group levels that a fit never saw: one joint draw for each label, from the block's fitted covariance.
import type { PooledBlock } from "../../compiler/model/model.ts";
import { cholesky, identity } from "../../core/linear-algebra.ts";
import type { Random } from "../../core/random.ts";
import { normalQuantile } from "../normal-scores.ts";
import { shuffle } from "./keyed-random.ts";

/** Keeps a correlation that rounds to ±1 from breaking the factorisation. */
const NUDGE = 1e-12;

/**
 * One standard normal from each of `count` equally likely slices, in random order (McKay et al. 1979). Each is
 * exactly normal, and an average over the draws has far less Monte Carlo error than with independent ones.
 */
export function stratifiedNormals(count: number, random: Random): Float64Array {
  const values = new Float64Array(count);
  for (let slice = 0; slice < count; slice++) {
    values[slice] = normalQuantile(Math.min((slice + random.uniform()) / count, 1 - Number.EPSILON));
  }
  return shuffle(values, random);
}

/** The draws of each entry of the correlation matrix's lower factor. */
function correlationFactor(pairs: readonly Float64Array[], size: number, count: number): Float64Array[][] {
  const matrix = identity(size);
  const entries = matrix.map((_, row) => Array.from({ length: row + 1 }, () => new Float64Array(count)));
  for (let draw = 0; draw < count; draw++) {
    for (let row = 1, pair = 0; row < size; row++) {
      for (let column = 0; column < row; column++) matrix[row][column] = pairs[pair++][draw];
    }
    const factor = cholesky(matrix) ?? cholesky(matrix, NUDGE);
    if (!factor) throw new Error("A draw of a correlation matrix is not positive definite.");
    for (let row = 0; row < size; row++) {
      for (let column = 0; column <= row; column++) entries[row][column][draw] = factor[row][column];
    }
  }
  return entries;
}

/** Gives the draws of all the block's effects at one new level. */
export function newLevelSampler(
  { effects, correlation }: PooledBlock,
  drawsOf: (name: string) => Float64Array,
): (random: Random) => Float64Array[] {
  const sds = effects.map(({ sd }) => drawsOf(sd.name));
  const count = sds[0].length;
  const factor = correlation && correlationFactor(correlation.names.map(drawsOf), effects.length, count);
  return (random) => {
    const normals = effects.map(() => stratifiedNormals(count, random));
    return sds.map((sd, effect) => {
      const values = factor ? new Float64Array(count) : normals[effect];
      factor?.[effect].forEach((weights, column) => {
        for (let draw = 0; draw < count; draw++) values[draw] += weights[draw] * normals[column][draw];
      });
      for (let draw = 0; draw < count; draw++) values[draw] *= sd[draw];
      return values;
    });
  };
}
