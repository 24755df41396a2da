// The order in which a predictor's blocks are mapped.
import { nesting } from "../graph/indices.ts";
import type { Index } from "../graph/node.ts";
import type { Grouping } from "../model/model.ts";

/** The response's sum of squares between levels, per level: in proportion to the variance of the effects' mean. */
export function looseness({ index, levels }: Grouping, response: Float64Array): number {
  const [sums, counts] = [new Float64Array(levels.length), new Float64Array(levels.length)];
  for (let row = 0; row < response.length; row++) {
    sums[index[row]] += response[row];
    counts[index[row]]++;
  }
  const mean = sums.reduce((total, sum) => total + sum) / response.length;
  return (
    sums.reduce((squares, sum, level) => squares + counts[level] * (sum / counts[level] - mean) ** 2, 0) / levels.length
  );
}

/**
 * The first block takes up every change in the intercept, so it should be the one that does so in the posterior: the
 * loosest. A parent still comes before the blocks nested in it, which it then integrates out.
 */
export function inMappingOrder<Block extends { index: Index; looseness: number }>(blocks: readonly Block[]): Block[] {
  const priority = (parent: Block): number =>
    Math.max(...blocks.filter((child) => nesting(child.index, parent.index)).map((child) => child.looseness));
  return blocks.toSorted(
    (a, b) => priority(b) - priority(a) || a.index.to.size - b.index.to.size || a.looseness - b.looseness,
  );
}
