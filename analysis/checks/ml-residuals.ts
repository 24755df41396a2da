// Quantile residuals at the point estimates, with the spread restored that fitting took from them.
import { isDiscrete } from "../../compiler/families/support.ts";
import type { Model } from "../../compiler/model/model.ts";
import { numbers } from "../../core/numbers.ts";
import type { Random } from "../../core/random.ts";
import { rowsByLevel } from "../ml/absorb/terms.ts";
import type { MlFit } from "../ml/fit.ts";
import { meanOf, varianceOf } from "../moments.ts";
import type { RowParameters } from "../prediction/row-values.ts";
import type { Residuals } from "./checks.ts";
import { residualsAtDraw } from "./residuals.ts";

/** About 1 − leverage, from the fixed effects alone. It is exact for one term, and for two in a balanced panel. */
function sharesKept({ predictors }: Model, rows: Int32Array): Float64Array {
  const shares = new Float64Array(rows.length).fill(1);
  for (const { grouping, effects } of predictors[0].blocks) {
    const { index, levels } = grouping;
    const counts = rowsByLevel({ size: levels.length, index });
    for (let at = 0; at < rows.length; at++) shares[at] *= Math.max(0, 1 - effects.length / counts[index[rows[at]]]);
  }
  return shares;
}

/** A row that is separated, or alone in a level of an fe(), is fitted exactly, and has no residual. */
function rowsWithResiduals({ model, separated }: MlFit, candidates: Int32Array): Int32Array {
  const certain = new Set(separated.rows);
  const shares = sharesKept(model, candidates);
  return candidates.filter((row, at) => shares[at] > 0 && !certain.has(row));
}

export function mlResiduals(fit: MlFit, estimates: RowParameters, candidates: Int32Array, random: Random): Residuals {
  const { model, stats } = fit;
  const { family, response } = model;
  const rows = rowsWithResiduals(fit, candidates);
  const plain = residualsAtDraw(model, estimates, rows, random);
  // These need no distribution function, and so keep their size however far out they lie.
  const isNormal = family.isBuiltIn === true && family.name.value === "normal";
  let scores = plain.scores.map((score, at) => {
    if (!isNormal) return score;
    const [mu, sigma] = estimates.at(rows[at]);
    return (response.values[rows[at]] - mu) / sigma;
  });
  if (!isDiscrete(family.support)) {
    const shares = sharesKept(model, rows);
    const usual = meanOf(shares, 0, shares.length);
    scores = scores.map((score, at) => score * Math.sqrt(usual / shares[at]));
  }
  // Fitting K coefficients leaves a right model's residuals between 1 − K/n and all of their variance: the less, the
  // more a residual says about its mean, and the more if a fitted spread makes up for it. Within that range it is restored.
  const stretch = Math.sqrt(Math.min(stats.n / stats.df_residual, Math.max(1, 1 / varianceOf(scores))));
  scores = scores.map((score) => score * stretch);
  return { ...plain, kind: "estimates", scores, uniforms: scores.map((score) => numbers.normalCdf(score)) };
}
