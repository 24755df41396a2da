// The linear baseline: least squares of the response on a model's columns, with no groups and no link.
import { addScaled, cholesky, dot, solveLower } from "../../core/linear-algebra.ts";
import { meanOf } from "../moments.ts";

/** Against columns of length 1. It leaves a full-rank fit as it is, and otherwise picks the shortest solution. */
const RIDGE = 1e-10;

/** `training` and `heldOut` hold the same columns. */
export function linearForecast(
  response: Float64Array,
  training: readonly Float64Array[],
  heldOut: readonly Float64Array[],
  heldOutCount: number,
): Float64Array {
  const count = response.length;
  const mean = meanOf(response, 0, count);
  const columns = training.flatMap((values, at) => {
    const centre = meanOf(values, 0, count);
    const centred = values.map((value) => value - centre);
    const length = Math.sqrt(dot(centred, centred));
    if (!(length > 0)) return [];
    const fresh = heldOut[at].map((value) => (value - centre) / length);
    return [{ fitted: centred.map((value) => value / length), fresh }];
  });
  const gram = columns.map(({ fitted }, row) =>
    Float64Array.from(columns, (other, column) => (column <= row ? dot(fitted, other.fitted) : 0)),
  );
  const factor = cholesky(gram, RIDGE);
  if (!factor) return new Float64Array(heldOutCount).fill(NaN);
  // With G = LLᵀ, the forecast xᵀG⁻¹Xᵀy is (L⁻¹x)ᵀ(L⁻¹Xᵀy).
  const deviations = response.map((value) => value - mean);
  const moments = columns.map(({ fitted }) => Float64Array.of(dot(fitted, deviations)));
  const weights = solveLower(factor, moments);
  const forecast = new Float64Array(heldOutCount).fill(mean);
  const fresh = columns.map((column) => column.fresh);
  for (const [at, values] of solveLower(factor, fresh).entries()) addScaled(forecast, weights[at][0], values);
  return forecast;
}
