// Random features (Rahimi and Recht 2007): functions whose average product at two rows is the rows' covariance.
import type { Covariance, Factor } from "../../compiler/gp/covariance.ts";
import { STATIONARY } from "../../compiler/gp/kernels.ts";
import type { GpRows } from "../../compiler/gp/rows.ts";
import { dot } from "../../core/linear-algebra.ts";
import { Random } from "../../core/random.ts";

/** Multiplies each of the values by a feature of its own, at a row. */
type FactorFeatures = (values: Float64Array, rows: GpRows, row: number) => void;

function factorFeatures(factor: Factor, variances: Float64Array, count: number, random: Random): FactorFeatures {
  const { kernel, inputs, relevances } = factor;
  if (kernel === "same") {
    const seed = Math.floor(random.uniform() * 2 ** 32);
    return (values, rows, row) => {
      const own = new Random(seed, rows.inputs[inputs[0]].values[row]);
      for (let at = 0; at < count; at++) values[at] *= own.normal();
    };
  }
  const directions = Array.from({ length: count }, () => {
    if (kernel === "inner") return Float64Array.from(inputs, () => random.normal());
    const { freedom, squaredScale } = STATIONARY[kernel].spectrum;
    let squares = freedom === Infinity ? 1 : 0;
    for (let at = 0; freedom < Infinity && at < freedom; at++) squares += random.normal() ** 2 / freedom;
    return Float64Array.from(relevances, (at) => random.normal() * Math.sqrt((squaredScale * variances[at]) / squares));
  });
  const phases = Float64Array.from(directions, () => 2 * Math.PI * random.uniform());
  const point = new Float64Array(inputs.length);
  return (values, rows, row) => {
    for (let at = 0; at < point.length; at++) point[at] = rows.inputs[inputs[at]].values[row];
    for (let at = 0; at < count; at++) {
      const along = dot(directions[at], point);
      values[at] *= kernel === "inner" ? along : Math.SQRT2 * Math.cos(along + phases[at]);
    }
  };
}

/** `count` features for each product. With standard normal weights their sum is a draw from the prior. */
export function randomFeatures(
  { factors, products }: Covariance,
  variances: Float64Array,
  count: number,
  random: Random,
) {
  const values = new Float64Array(products.length * count);
  const parts = products.map(({ amplitude, factors: own }, at) => ({
    values: values.subarray(at * count, (at + 1) * count),
    height: Math.sqrt((amplitude === undefined ? 1 : variances[amplitude]) / count),
    factors: own.map((factor) => factorFeatures(factors[factor], variances, count, random)),
  }));
  return {
    length: values.length,
    /** Valid until the next call. */
    at(rows: GpRows, row: number): Float64Array {
      for (const part of parts) {
        part.values.fill(part.height);
        for (const multiply of part.factors) multiply(part.values, rows, row);
      }
      return values;
    },
  };
}
