// Simulates responses from the posterior, for the predictive check.

import { compilePointwise } from "../compiler/density/pointwise.ts";
import { distributionOf } from "../compiler/families/distribution.ts";
import type { Model } from "../compiler/model/model.ts";
import type { Random } from "../core/random.ts";
import { compileForCpu } from "../runtime/backends/cpu.ts";
import type { Draws, Replicates } from "./fit.ts";
import { drawsByName } from "./named-draws.ts";
import { RowEvaluator } from "./row-evaluator.ts";

const MOST_REPLICATES = 200;
const MOST_ROWS = 10_000;

/** A simple random sample, in order (Knuth's algorithm S). */
function sampleRows(count: number, random: Random): Int32Array {
  const rows = new Int32Array(Math.min(count, MOST_ROWS));
  for (let row = 0, taken = 0; taken < rows.length; row++) {
    if (random.uniform() * (count - row) < rows.length - taken) rows[taken++] = row;
  }
  return rows;
}

export function simulateReplicates(model: Model, draws: Draws, random: Random): Replicates {
  const { family } = model;
  const total = draws.chains * draws.perChain;
  const count = Math.min(total, MOST_REPLICATES);
  const allDrawsOf = drawsByName(draws);
  const thinned = (name: string): Float64Array => {
    const all = allDrawsOf(name);
    return new Float64Array(count).map((_, at) => all[Math.floor((at * total) / count)]);
  };
  const cache = new Map<string, Float64Array>();
  const drawsOf = (name: string): Float64Array =>
    cache.get(name) ?? (cache.set(name, thinned(name)).get(name) as Float64Array);

  const { kernels, inputs } = compilePointwise(model, count, "parameters");
  const evaluator = new RowEvaluator({ compiled: compileForCpu(kernels, 1), inputs }, drawsOf);
  const { draw: drawResponse } = distributionOf(model);

  const rows = sampleRows(model.rows.count, random);
  const simulated = Array.from({ length: count }, () => new Float64Array(rows.length));
  const data = [...model.data.values()];
  rows.forEach((row, at) => {
    const parameters = evaluator.at(row);
    const values = [...family.parameters.map(() => 0), ...data.map((column) => column.values[row])];
    for (let draw = 0; draw < count; draw++) {
      for (let which = 0; which < family.parameters.length; which++) values[which] = parameters[which * count + draw];
      simulated[draw][at] = drawResponse(random, values);
    }
  });
  return { rows, simulated };
}
