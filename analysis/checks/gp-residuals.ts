// An exact Gaussian process's leave-one-out residuals, which have a closed form. Its fitted ones would be far too small.
import { gather } from "../../core/gather.ts";
import { numbers } from "../../core/numbers.ts";
import type { Random } from "../../core/random.ts";
import type { GpFit } from "../gp/fit.ts";
import { gpLeaveOneOut } from "../gp/moments.ts";
import type { Residuals } from "./checks.ts";
import { drawJitters, ranksOf } from "./residuals.ts";

/** A row that alone determines a coefficient cannot be predicted without it, and has no residual. */
export function gpResiduals(fit: GpFit, candidates: Int32Array, random: Random): Residuals {
  const { mean, sd } = gpLeaveOneOut(fit);
  const all = fit.model.response.values.map((y, row) => (y - mean[row]) / sd[row]);
  const rows = candidates.filter((row) => Number.isFinite(all[row]));
  const scores = gather(all, rows);
  const uniforms = scores.map((score) => numbers.normalCdf(score));
  return {
    kind: "loo",
    rows,
    scores,
    uniforms,
    jitters: drawJitters(rows, random),
    ranks: ranksOf(gather(mean, rows), random),
  };
}
