// Tests that quantile residuals are uniform: as a whole, in their spread and tails, and at every size of prediction.
import { betaTail, gammaTail } from "../../core/incomplete.ts";
import type { Random } from "../../core/random.ts";
import { varianceOf } from "../moments.ts";
import { sampleInOrder } from "./checked-rows.ts";
import { isOutlier, OUTLIER_SHARE, type Residuals, type ResidualTest } from "./checks.ts";
import { kolmogorovDistance, kolmogorovP } from "./kolmogorov.ts";
import { SHAPIRO_SIZES, shapiroP, shapiroW, shapiroWeights } from "./shapiro-wilk.ts";

const LEAST_ROWS_TO_TEST = 8;
/** The residuals are counted between these, in each bin of predictions. The outer classes see a changing spread. */
const CLASS_EDGES = [0.15, 0.5, 0.85];
/** So that every count is expected to be 6 or more. */
const LEAST_ROWS_PER_BIN = 40;
const MOST_BINS = 8;

/** A perfect fit, or one whose parameters overflowed, leaves residuals that are no numbers. */
export const canBeTested = ({ scores }: Residuals): boolean =>
  scores.length >= LEAST_ROWS_TO_TEST && varianceOf(scores) > 0;

export const predictionBinCount = (rows: number): number => Math.min(MOST_BINS, Math.floor(rows / LEAST_ROWS_PER_BIN));

const chiSquaredTail = (value: number, df: number, isUpper: boolean): number => gammaTail(df / 2, value / 2, isUpper);

/** Two-sided, with the observed values counted among the replicated ones, so that it is never 0. */
export function simulatedP(observed: readonly number[], replicated: Float64Array): number {
  let [above, below] = [0, 0];
  for (const value of observed) {
    for (const other of replicated) {
      above += Number(other >= value);
      below += Number(other <= value);
    }
  }
  return Math.min(1, (2 * (1 + Math.min(above, below) / observed.length)) / (1 + replicated.length));
}

export function residualTests(residuals: Residuals, random: Random): ResidualTest[] {
  const { uniforms, scores } = residuals;
  const count = uniforms.length;
  if (!canBeTested(residuals)) return [];
  const distance = kolmogorovDistance(uniforms.toSorted());
  const variance = varianceOf(scores);
  const tails = [true, false].map((isUpper) => chiSquaredTail((count - 1) * variance, count - 1, isUpper));
  const outliers = uniforms.filter(isOutlier).length;
  const outlierP =
    outliers === 0 ? 1 : betaTail(outliers, count - outliers + 1, OUTLIER_SHARE / (1 - OUTLIER_SHARE), false);
  return [
    { name: "uniformity", statistic: distance, p: kolmogorovP(distance, count) },
    normalityTest(residuals, random),
    { name: "dispersion", statistic: variance, expected: 1, p: Math.min(1, 2 * Math.min(...tails)) },
    { name: "outliers", statistic: outliers, expected: count * OUTLIER_SHARE, p: outlierP },
    ...patternTest(residuals),
  ];
}

/**
 * Fitted effects trim the tails of skewed data, and a normal draw of them overshoots: beside 170 effects in 2,808 rows,
 * a right model is rejected in about 15% of panels at the one and 35% at the other. The true scores lie between, so
 * the test takes the most normal of the two and their halfway point in variance.
 */
function normalityTest({ scores, scoresAtDraw }: Residuals, random: Random): ResidualTest {
  const sample = sampleInOrder(scores.length, SHAPIRO_SIZES.most, random);
  const blend = (share: number): Float64Array =>
    Float64Array.from(sample, (at) => (1 - share) * scores[at] + share * (scoresAtDraw?.[at] ?? 0)).sort();
  const weights = shapiroWeights(sample.length);
  const w = Math.max(...(scoresAtDraw ? [0, Math.SQRT1_2, 1] : [0]).map((share) => shapiroW(blend(share), weights)));
  return { name: "normality", statistic: w, p: shapiroP(w, sample.length) };
}

/** Pearson's test that the size of a residual is independent of the size of its prediction. */
function patternTest({ uniforms, ranks }: Residuals): ResidualTest[] {
  const bins = predictionBinCount(uniforms.length);
  if (bins < 2) return [];
  const classes = CLASS_EDGES.length + 1;
  const counts = new Float64Array(bins * classes);
  const [ofBins, ofClasses] = [new Float64Array(bins), new Float64Array(classes)];
  for (let at = 0; at < uniforms.length; at++) {
    const bin = Math.floor(ranks[at] * bins);
    let size = 0;
    while (uniforms[at] > CLASS_EDGES[size]) size++;
    counts[bin * classes + size]++;
    ofBins[bin]++;
    ofClasses[size]++;
  }
  const df = (bins - 1) * (ofClasses.filter(Boolean).length - 1);
  if (df === 0) return [];
  const statistic = counts.reduce((sum, count, cell) => {
    const expected = (ofBins[Math.floor(cell / classes)] * ofClasses[cell % classes]) / uniforms.length;
    return expected > 0 ? sum + (count - expected) ** 2 / expected : sum;
  }, 0);
  return [{ name: "predictions", statistic, expected: df, p: chiSquaredTail(statistic, df, true) }];
}
