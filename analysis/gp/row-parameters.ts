// The draws of mu and sigma at each row. Rows share their draws of the function, so that totals and differences are right.
import { rowsOf } from "../../compiler/gp/rows.ts";
import type { Model } from "../../compiler/model/model.ts";
import { SIDE } from "../../compiler/wasm/tile-routines.ts";
import { meanOf, varianceOf } from "../moments.ts";
import { keyedRandom } from "../prediction/keyed-random.ts";
import { type RowParameters, withValues } from "../prediction/row-values.ts";
import type { EstimatedGp } from "./fit.ts";
import { momentsAt } from "./moments.ts";
import { Paths } from "./paths.ts";

export function gpRowParameters(
  fit: EstimatedGp,
  model: Model,
  options: { draws: number; seed: number },
): RowParameters {
  const count = options.draws;
  const rows = rowsOf(model);
  const { mean, latentSd } = momentsAt(fit, rows);
  const paths = new Paths(fit, count, keyedRandom(options.seed, "gp paths"));
  const block = new Float64Array(SIDE * count);
  const values = new Float64Array(2 * count);
  values.set(paths.sigmas, count);
  let first = -1;
  return withValues(model, count, (row) => {
    if (row - (row % SIDE) !== first) {
      first = row - (row % SIDE);
      paths.writeBlock(block, rows, first);
    }
    const own = block.subarray((row - first) * count, (row - first + 1) * count);
    // Finitely many features leave a small error in each row's mean and SD, which are known exactly.
    const [centre, stretch] = [meanOf(own, 0, count), latentSd[row] / Math.sqrt(varianceOf(own))];
    for (let draw = 0; draw < count; draw++) values[draw] = mean[row] + ((own[draw] - centre) * stretch || 0);
    return values;
  });
}
