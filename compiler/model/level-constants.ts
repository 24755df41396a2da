// Finds the levels of a grouping within which a column never changes.
import type { Grouping } from "./model.ts";

/** Each level's one value, or NaN where it has several. */
export function soleValues(values: Float64Array, { levels, index }: Grouping): Float64Array {
  const sole = new Float64Array(levels.length);
  for (let row = 0; row < values.length; row++) sole[index[row]] = values[row];
  for (let row = 0; row < values.length; row++) if (sole[index[row]] !== values[row]) sole[index[row]] = Number.NaN;
  return sole;
}

export const isConstantWithin = (values: Float64Array, grouping: Grouping): boolean =>
  !soleValues(values, grouping).includes(Number.NaN);
