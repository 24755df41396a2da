// Finds the factors behind a predictor's indicator columns, so that their products can be taken per level.
import type { Index, Node } from "./node.ts";

/** With fewer columns than this, a gather costs as much as the products that it saves. */
const FEWEST_INDICATORS = 5;

/** The larger of a column's two values, if it has just two. */
function upperOf(values: Float64Array): number | undefined {
  const other = values.find((value) => value !== values[0]);
  const isIndicator = other !== undefined && values.every((value) => value === values[0] || value === other);
  return isIndicator ? Math.max(values[0], other) : undefined;
}

/** An index for each long run of neighbouring indicators of which no row has two. Level 0 has none of them. */
export function factorIndices(columns: readonly Node[]): Index[] {
  const runs: { first: Node; codes: Int32Array; count: number }[] = [];
  for (const column of columns) {
    const upper = column.op === "data" ? upperOf(column.values) : undefined;
    if (column.op !== "data" || upper === undefined) continue;
    let run = runs.at(-1);
    if (run?.first.axis !== column.axis || run.codes.some((code, row) => code > 0 && column.values[row] === upper)) {
      run = { first: column, codes: new Int32Array(column.axis.size), count: 0 };
      runs.push(run);
    }
    run.count++;
    for (let row = 0; row < run.codes.length; row++) if (column.values[row] === upper) run.codes[row] = run.count;
  }
  return runs
    .filter(({ count }) => count >= FEWEST_INDICATORS)
    .map(({ first, codes, count }, at) => ({
      from: first.axis,
      to: { name: `factor${at}`, size: count + 1 },
      values: codes,
    }));
}
