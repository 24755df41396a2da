// Joins a row's parameters and its data arguments into the values that a distribution reads.
import type { Model } from "../../compiler/model/model.ts";

export interface RowParameters {
  /** The number of draws. */
  readonly count: number;
  /** Parameter by parameter, `count` draws each. Valid until another row is asked for. */
  at(row: number): Float64Array;
  /** Fills `into` with the `values` of a `Distribution`. It is fast while the row stays the same. */
  valuesAt(row: number, draw: number, into: number[] | Float64Array): void;
}

export function withValues(model: Model, count: number, evaluate: (row: number) => Float64Array): RowParameters {
  const data = [...model.data.values()].map(({ values }) => values);
  let loadedRow = -1;
  let parameters: Float64Array = new Float64Array(0);
  function at(row: number): Float64Array {
    if (row !== loadedRow) parameters = evaluate(row);
    loadedRow = row;
    return parameters;
  }
  return {
    count,
    at,
    valuesAt(row, draw, into) {
      const all = at(row);
      let filled = 0;
      for (let place = draw; place < all.length; place += count) into[filled++] = all[place];
      for (let which = 0; which < data.length; which++) into[filled++] = data[which][row];
    },
  };
}
