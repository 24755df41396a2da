// The Shapiro–Wilk test that a sample is normal, with the approximations of Royston (1992).
import { dot } from "../../core/linear-algebra.ts";
import { numbers } from "../../core/numbers.ts";
import { meanOf, squaresAbout } from "../moments.ts";
import { scoreTable } from "../normal-scores.ts";

/** The sizes for which the approximations were made. */
export const SHAPIRO_SIZES = { least: 4, most: 5000 } as const;

/** Corrections to the two outermost weights, in powers of 1/√n. */
const OUTER_CORRECTIONS = [
  [0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056],
  [0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
];

const polynomial = (coefficients: readonly number[], x: number): number =>
  coefficients.reduceRight((value, coefficient) => value * x + coefficient, 0);

export function shapiroWeights(size: number): Float64Array {
  const table = scoreTable(size);
  const scores = Float64Array.from({ length: size }, (_, rank) => table[2 * rank]);
  const squares = dot(scores, scores);
  const outer = OUTER_CORRECTIONS.slice(0, size > 5 ? 2 : 1).map(
    (correction, rank) => polynomial(correction, size ** -0.5) - scores[rank] / Math.sqrt(squares),
  );
  const outerScores = outer.reduce((sum, _, rank) => sum + scores[rank] ** 2, 0);
  const outerWeights = outer.reduce((sum, weight) => sum + weight ** 2, 0);
  const unit = Math.sqrt((squares - 2 * outerScores) / (1 - 2 * outerWeights));
  const weights = scores.map((score) => score / unit);
  for (const [rank, weight] of outer.entries()) {
    weights[rank] = -weight;
    weights[size - 1 - rank] = weight;
  }
  return weights;
}

/** `sorted` is ascending. */
export function shapiroW(sorted: Float64Array, weights = shapiroWeights(sorted.length)): number {
  const size = sorted.length;
  return Math.min(1, dot(weights, sorted) ** 2 / squaresAbout(meanOf(sorted, 0, size), sorted, 0, size));
}

export function shapiroP(w: number, size: number): number {
  const logGap = Math.log1p(-w);
  if (size > 11) {
    const mean = polynomial([-1.5861, -0.31082, -0.083751, 0.0038915], Math.log(size));
    const logSd = polynomial([-0.4803, -0.082676, 0.0030302], Math.log(size));
    return numbers.normalCdf((mean - logGap) / Math.exp(logSd));
  }
  const room = -2.273 + 0.459 * size - logGap;
  if (room <= 0) return 0;
  const mean = polynomial([0.544, -0.39978, 0.025054, -6.714e-4], size);
  const logSd = polynomial([1.3822, -0.77857, 0.062767, -0.0020322], size);
  return numbers.normalCdf((mean + Math.log(room)) / Math.exp(logSd));
}
